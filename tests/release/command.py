"""The flags, settings and files of release 0.1.0. Usage: command.py PITCHWISE RACE CPP_API."""

import json
import sys
import tempfile
import unittest
from pathlib import Path

from support import PITCHED, STRIDED, CommandTest

RACE, CPP_API = sys.argv[2:4]
DEVICES = "--devices 3 --memory 64M --rocm 6 --verbose"

FRAME = {"function": str, "file": str, "line": int, "binary": str}
PARTY = {
    **dict.fromkeys(("role", "call", "kernel", "instruction", "stream", "function", "file"), str),
    "line": int,
    "stack": [FRAME],
    "graph_launch": list,
}
FINDING = {
    **dict.fromkeys(("kind", "severity", "message", "memory", "bytes", "fix", "text"), str),
    "count": int,
    "parties": [PARTY],
    "picture": list,
}
FINDINGS = {
    **dict.fromkeys(("version", "suppressed", "operations", "exit_status"), int),
    "findings": [FINDING],
    "complete": bool,
    "gaps": list,
    "unsupported": list,
}


class Command(CommandTest):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def assert_has_three_small_devices(self, output, errors):
        self.assertEqual(output, f"3 {64 << 20}\n")
        self.assertIn("cuMemAlloc", errors)

    def test_help_and_version(self):
        self.assertRegex(self.pitchwise("--version")[0], r"^\d+\.\d+\.\d+$")
        for command in ("", "run", "check", "env", "explain", "info"):
            for flag in ("-h", "--help"):
                self.assertIn(f"pitchwise {command}", self.pitchwise(f"{command} {flag}")[0])
        self.pitchwise("info --no-such-flag", status=2)

    def test_info(self):
        output, _ = self.pitchwise("info", PITCHWISE_THREADS="5", PITCHWISE_DEVICES="2")
        self.assertRegex(output, r"(?s)version.*simd.*threads +5\n.*caches.*devices +cpu, cpu:1")

    def test_explain(self):
        for flags, pattern in {
            PITCHED: r"(?s)32\b.*16\b.*160\b.*96\b",
            "--width 1000000000 --threads 3": "3 of 3",
            STRIDED: r"-4\b",
            "--device cpu --width 8": "folds to",
            "--device --width 8 --engine driver": "driver",
            "--device --width 8 --engine automatic --from pageable --to device": "pageable",
            "--device cuda:0 --width 99 --to pinned --count 77 --engine kernel --sms 3": (
                r"(?s)pinned.*77.* 3 SMs"
            ),
        }.items():
            self.assertRegex(self.pitchwise(f"explain {flags}")[0], pattern)

    def test_gpu_settings(self):
        explain = "explain --device --width 99"
        output, _ = self.pitchwise(explain, PITCHWISE_GPU_ENGINE="kernel", PITCHWISE_GPU_SMS="3")
        self.assertIn(" 3 SMs", output)
        self.assertNotIn(" SMs", self.pitchwise(explain, PITCHWISE_GPU_ENGINE="driver")[0])

    def test_library_settings(self):
        missing = str(self.folder / "missing.so")
        for name in ("PITCHWISE_CUDA_DRIVER", "PITCHWISE_LLVM"):
            self.assertIn(missing, self.pitchwise("run", CPP_API, status=1, **{name: missing})[1])
        dump = self.folder / "kernel.ll"
        self.pitchwise("run", CPP_API, PITCHWISE_DUMP_IR=str(dump))
        self.assertIn("define ", dump.read_text())

    def test_env(self):
        self.assertIn("export PITCHWISE_ROCM='5'\n", self.pitchwise("env", PITCHWISE_ROCM="5")[0])
        lines = self.pitchwise(f"env --plain {DEVICES}")[0].splitlines()
        settings = dict(line.split("=", 1) for line in lines)
        for name in ("LD_AUDIT", "LD_LIBRARY_PATH", "LIBRARY_PATH", "PATH", "HIP_PATH"):
            self.assertIn(name, settings)
        self.assertTrue(Path(settings["ROCM_PATH"], "bin/hipconfig").exists())
        self.assertEqual(settings["PITCHWISE_ROCM"], "6")
        self.assert_has_three_small_devices(*self.pitchwise("run", RACE, **settings))

    def test_run(self):
        trace = self.folder / "trace"
        self.assert_has_three_small_devices(
            *self.pitchwise(f"run {DEVICES} --trace", trace, "--", RACE)
        )
        self.assert_form(self.read("trace"), {"traceEvents": [{"ph": str}]})
        self.pitchwise("run sh -c", "exit 7", status=7)

    def test_run_settings(self):
        self.assert_has_three_small_devices(
            *self.pitchwise(
                "run",
                RACE,
                PITCHWISE_DEVICES="3",
                PITCHWISE_DEVICE_MEMORY="64M",
                PITCHWISE_VERBOSE="1",
            )
        )

    def test_check(self):
        files = [f"--{name}={self.folder / name}" for name in ("json", "sarif", "trace")]
        flags = f"check {DEVICES} --schedule random --seed 1 --hang-timeout 30.5"
        self.assert_has_three_small_devices(*self.pitchwise(flags, *files, RACE, status=66))
        report = self.read("json")
        self.assert_form(report, FINDINGS)
        self.assertEqual((report["version"], report["complete"]), (1, True))
        found = {finding["kind"]: finding for finding in report["findings"]}
        self.assertEqual(
            {kind: finding["severity"] for kind, finding in found.items()},
            {"race": "error", "invalid-argument": "error", "leak": "warning"},
        )
        self.assert_form(found["race"]["picture"], [str])
        self.assert_form(self.read("sarif"), {"runs": [{"results": [{"ruleId": str}]}]})
        self.assert_form(self.read("trace"), {"traceEvents": [{"ph": str}]})

    def test_check_of_a_failing_program(self):
        self.pitchwise("check --schedule usual --json", self.folder / "json", "false", status=1)
        report = self.read("json")
        self.assert_form(report["gaps"], [str])
        self.assertEqual((report["exit_status"], report["complete"]), (1, False))

    def test_suppressions(self):
        flag = ("--suppressions", Path(__file__).with_name("suppressions.txt"))
        self.pitchwise("check --schedule late --json", self.folder / "json", *flag, *flag, RACE)
        report = self.read("json")
        self.assertEqual((report["findings"], report["suppressed"]), ([], 3))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
