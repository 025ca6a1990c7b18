"""`pitchwise bench` of release 0.1.0. Usage: benchmark.py PITCHWISE MOCK_DRIVER REPORT_SCRIPT."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from support import PITCHED, STRIDED, CommandTest

MOCK_DRIVER, REPORT_SCRIPT = sys.argv[2:4]

HEAD = {"version": int, "pitchwise": str, "rounds": int}
CASE = {"group": str, "name": str, "bytes": int}
TIMING = {"name": str, "seconds": float, "gb_per_s": float}
CPU_CASE = {
    **CASE,
    "verified": bool,
    "timings": [{**TIMING, "threads": int}],
    "ratios": [{"name": str, "threads": int, "peer": str, "peer_threads": int, "ratio": float}],
}
CPU = {**HEAD, "simd_target": str, "cases": [CPU_CASE]}
GPU = {
    **HEAD,
    "device": str,
    "model": str,
    "software": bool,
    "cases": [{**CASE, "verified": [str]}],
}
OWN_GPU_TIMING = {"ratios": {"contiguous": float, "driver": float}, "goals": [str]}


class Benchmark(CommandTest):
    def only_case(self, form, *arguments, **settings):
        report = json.loads(self.pitchwise(*arguments, **settings)[0])
        self.assert_form(report, form)
        self.assertEqual(report["version"], 1)
        [case] = report["cases"]
        return report, case

    def test_help(self):
        for flag in ("-h", "--help"):
            self.assertIn("Usage: pitchwise bench", self.pitchwise(f"bench {flag}")[0])

    def test_cpu(self):
        report, case = self.only_case(CPU, f"bench --quick --json --cached --threads 2 {PITCHED}")
        self.assertEqual((report["rounds"], case["bytes"], case["verified"]), (3, 96, True))
        [ratio] = case["ratios"]
        self.assertEqual(
            (ratio["name"], ratio["peer"], ratio["threads"]), ("Pitchwise", "row loop", 2)
        )
        for timing in case["timings"]:
            self.assertAlmostEqual(timing["gb_per_s"], 96 / timing["seconds"] / 1e9)
        report, case = self.only_case(CPU, f"bench --json --cached --device cpu {STRIDED}")
        self.assertEqual((report["rounds"], case["bytes"]), (11, 140))

    def test_filter(self):
        _, case = self.only_case(CPU, "bench --quick --json --filter", "none,16 x 16")
        self.assertEqual((case["group"], case["name"]), ("cached", "cached 16 x 16 B"))

    def test_drop_in(self):
        flags = f"bench --json --device --from pageable --to pinned --count 3 {STRIDED}"
        report, case = self.only_case(GPU, "run", sys.argv[1], *flags.split())
        self.assertEqual((report["device"], report["software"]), ("cuda:0", True))
        self.assertEqual((case["bytes"], case["verified"]), (420, ["Pitchwise", "Pitchwise plan"]))
        self.assertNotIn("timings", case)

    def test_gpu(self):
        flags = f"bench --quick --json --device cuda:0 --engine driver --sms 2 {PITCHED}"
        report, case = self.only_case(GPU, flags, PITCHWISE_CUDA_DRIVER=MOCK_DRIVER)
        self.assertEqual((report["rounds"], report["software"]), (3, False))
        self.assert_form(case["timings"], [TIMING])
        timings = {timing["name"]: timing for timing in case["timings"]}
        self.assertEqual(set(timings), {"Pitchwise", "driver batch", "driver loop", "contiguous"})
        own = timings["Pitchwise"]
        self.assert_form(own, OWN_GPU_TIMING)
        outcome = "met" if own["ratios"]["driver"] >= 0.95 else "MISSED"
        self.assertEqual(own["goals"], [f"0.95x driver {outcome}"])

    def test_report_reads_stored_results(self):
        """The file only shows the format: its timings were taken on a busy machine."""
        stored = Path(__file__).with_name("bench_results.json")
        tables = subprocess.check_output([sys.executable, REPORT_SCRIPT, stored], text=True)
        for case in json.loads(stored.read_text())["cases"]:
            [row] = (row for row in tables.splitlines() if row.startswith(f"| {case['name']} |"))
            for ratio in case["ratios"]:
                self.assertIn(f"{ratio['ratio']:.2f}", row)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
