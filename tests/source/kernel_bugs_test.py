"""Faults inside kernels are reported by their lines, and the mended kernels are silent."""

import json
import re
import signal
import subprocess
import time

from support import HERE, PITCHWISE, SourceTest, main

SOURCE = HERE / "kernel_bugs.cu"
# The kind, the severity, and what the report says. {0} and {1} are the marked lines.
CASES = {
    "tree_sum": ("race", "error", "of the shared variable cells"),
    "neighbour": ("race", "error", "__syncthreads() between lines {0} and {1}"),
    "unawaited_copy": ("race", "error", "the asynchronous copy of line {0} may still be writing"),
    "wait_after_barrier": ("race", "error", "between the wait for the copy and line {1}"),
    "split_phase": ("race", "error", "the asynchronous copy of line {0} may still be writing"),
    "open_phase": ("race", "error", "of the shared variable tile"),
    "grid_rounds": ("race", "error", "one in another block"),
    "unwritten_alloca": ("uninitialized", "error", "nothing has written"),
    "open_round": ("race", "error", "after line {1}, before line {0} runs again"),
    "global_bins": ("race", "error", "such as atomicAdd()"),
    "in_place_shift": ("race", "error", "no barrier orders blocks"),
    "uncleared_bins": ("uninitialized", "error", "of the shared variable bins"),
    "short_fill": ("uninitialized", "error", "element 100 of the shared variable cells"),
    "unwritten_local": ("uninitialized", "error", "element 8 of a local variable"),
    "local_overrun": ("out-of-bounds", "error", "element 8 of a local variable, which has 32"),
    "shared_overrun": ("out-of-bounds", "error", "element 128 of the shared variable first"),
    "half_mask": ("divergence", "error", "not in the mask 0x0000ffff"),
    "split_barrier": ("divergence", "error", "same barrier"),
    "absent_lanes": ("divergence", "error", "deadlock"),
    "same_value": ("race", "warning", "the same value"),
    "lockstep": ("race", "warning", "__syncwarp()"),
    "volatile_tree": ("race", "error", "__syncthreads() between lines {0} and {1}"),
    "shuffle_as_barrier": ("race", "warning", "__syncwarp() between lines {0} and {1}"),
    "tile_sync": ("race", "error", "between lines {0} and {1}"),
    "neighbouring_bytes": ("race", "error", "element 8 of"),
    "early_return": ("race", "error", "between lines {0} and {1}"),
    "lock": ("race", "error", "__threadfence()"),
    "look_back": ("race", "error", "__threadfence()"),
    "last_block": ("race", "error", "__threadfence()"),
    "early_total": ("race", "error", "between lines {0} and {1}"),
    "block_atomics": ("race", "error", "only within its block"),
    "grid_sync": ("race", "error", "one in another block"),
    "uncached_flag": ("race", "error", "__threadfence()"),
    "bit_fields": ("uninitialized", "error", "nothing has written"),
    "constant_overrun": ("out-of-bounds", "error", "element 8 of a local variable"),
    "one_signals_for_all": ("race", "error", "thread (70, 0, 0)"),
    "relayed_barrier": ("race", "error", "__threadfence()"),
    "volatile_sort": ("race", "warning", "both are volatile"),
    "skipped_barrier": ("divergence", "error", "has gone past"),
    "volatile_stores": ("race", "warning", "both are volatile"),
    "discarded_garbage": ("uninitialized", "warning", "throws the result away"),
    "aggregated_append": ("race", "error", "elements of its own"),
    "bucket_locks": ("race", "error", "on stream 2"),
    "plain_spin": ("stall", "error", "thread (1, 0, 0) at "),
}


def marked_lines(case):
    lines = SOURCE.read_text().splitlines()
    return [number for number, line in enumerate(lines, 1) if line.endswith(f"// {case}")]


class KernelBugs(SourceTest):
    @classmethod
    def setUpClass(cls):
        cls.program = cls.build_once(SOURCE, "-G")

    def check(self, case, *flags, status, version="faulty"):
        arguments = ("--json", "out.json", "--hang-timeout", "0.3", *flags, self.program)
        output = self.pitchwise("check", *arguments, case, version, status=status)
        return output, json.loads(self.read("out.json"))

    def test_each_fault_is_one_finding_and_is_silent_once_mended(self):
        names = re.findall(r"^CASE\((\w+)", SOURCE.read_text(), re.M)
        self.assertEqual({*CASES, "endless"}, set(names))
        for case, (kind, severity, words) in CASES.items():
            with self.subTest(case):
                _, results = self.check(case, status=66 if severity == "error" else 0)
                (finding,) = (each for each in results["findings"] if each["kind"] != "leak")
                self.assertEqual((finding["kind"], finding["severity"]), (kind, severity))
                lines = marked_lines(case)
                self.assertIn(words.format(*lines), finding["text"])
                for line in lines:
                    self.assertIn(f"kernel_bugs.cu:{line}", finding["text"])
                self.assertIn("pitchwise: clean", self.check(case, status=0, version="mended")[0])

    def test_a_race_names_both_threads_and_their_lines(self):
        (finding,) = self.check("neighbour", status=66)[1]["findings"]
        parties = [(each["role"], each["thread"], each["line"]) for each in finding["parties"]]
        write, read = marked_lines("neighbour")
        self.assertEqual(
            parties,
            [
                ("write", "block (0, 0, 0), thread (0, 0, 0)", write),
                ("read", "block (0, 0, 0), thread (1, 0, 0)", read),
            ],
        )

    def test_flags_bound_the_search_for_races_and_the_summary_says_so(self):
        output, results = self.check(
            "neighbour", "--kernel-races", "off", "--strict", status=0, version="mended"
        )
        self.assertIn("off: races inside kernels", output)
        self.assertIn("--kernel-races", str(results["checks_off"]))
        self.check("global_bins", "--kernel-races", "off", status=0)
        self.check("uncleared_bins", "--kernel-races", "off", status=66)
        output, _ = self.check("global_bins", "--kernels", "tree_*", status=0)
        self.assertIn("no kernel that ran matches --kernels tree_*", output)
        self.check("global_bins", "--kernels", "tree_*", "--kernels", "global_bins", status=66)

    def test_every_pair_of_lines_is_found_on_request(self):
        self.write(
            "pairs.cu",
            """__global__ void twice(int* word, int* out) {
              if (threadIdx.x == 0) word[0] = 1;
              __syncthreads();
              if (threadIdx.x == 1) word[0] = 2;
              __syncthreads();
              if (threadIdx.x == 2) out[blockIdx.x] = word[0];
            }
            int main() {
              int* memory;
              cudaMalloc(&memory, 64);
              twice<<<2, 32>>>(memory, memory + 1);
              return cudaFree(memory);
            }""",
        )
        arguments = ("--kernel-races", "all", "--json", "out.json", "pairs.cu")
        self.pitchwise("check", *arguments, status=66)
        found = {
            tuple(sorted(party["line"] for party in each["parties"][:2])): each["severity"]
            for each in json.loads(self.read("out.json"))["findings"]
        }
        errors = dict.fromkeys([(2, 4), (2, 6), (4, 6)], "error")
        self.assertEqual(found, {(2, 2): "warning", (4, 4): "warning", **errors})
        for case in CASES:
            with self.subTest(case):
                output, _ = self.check(case, "--kernel-races", "all", status=0, version="mended")
                self.assertIn("pitchwise: clean", output)

    def test_a_deadlock_is_suppressed_under_its_old_kind_too(self):
        for kind in ("divergence", "invalid-argument"):
            self.write("known.txt", f"{kind}:absent_lanes\n")
            self.check("absent_lanes", "--suppressions", "known.txt", status=0)

    def test_a_kernel_that_does_not_end_is_named_after_a_signal(self):
        journals = self.folder / "journals"
        journals.mkdir()
        command = [
            "env",
            f"TMPDIR={journals}",
            PITCHWISE,
            "check",
            self.program,
            "endless",
            "faulty",
        ]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            for _ in range(1200):
                if any("running" in path.read_text() for path in journals.rglob("*.check")):
                    break
                time.sleep(0.05)
            process.send_signal(signal.SIGTERM)
            output = process.communicate()[1]
        (line,) = marked_lines("endless")
        self.assertRegex(
            output, rf"kernel void endless.*thread \(5, 0, 0\) in the loop .*cu:{line}"
        )


main()
