"""What `pitchwise check` finds of the host's accesses, and of the life of memory."""

import json
import platform
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import HERE, PITCHWISE, SourceTest, main

FINDINGS = 66
ON = ["--host-accesses", "on"]
# Only there can an access beside busy bytes be let through with the page still guarded.
CAN_STEP = platform.machine() == "x86_64"


def line_of(source, mark):
    lines = source.read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f" {mark}"))


class Cases(SourceTest):
    """Builds `source` once. host/cases.cuh says how its cases are chosen."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.program = Path(scratch.name) / "program"
        subprocess.run(
            [PITCHWISE, "cc", "-g", "-lineinfo", cls.source, "-o", cls.program], check=True
        )

    def check(self, *command, flags=(), status=0):
        self.output = self.pitchwise(
            "check", "--json", "out.json", *flags, "--", *command, status=status
        )
        return json.loads(self.read("out.json"))

    def expect_clean(self, *command, flags=()):
        result = self.check(*command, flags=flags)
        self.assertEqual((result["findings"], result["gaps"]), ([], []), self.output)

    def only_finding(self, *command, kind, flags=(), status=FINDINGS):
        findings = self.check(*command, flags=flags, status=status)["findings"]
        self.assertEqual([finding["kind"] for finding in findings], [kind], self.output)
        return findings[0]


class HostAccesses(Cases):
    source = HERE / "host" / "accesses.cu"

    def expect_race(self, case, role, flags=ON):
        with self.subTest(case):
            race = self.only_finding(self.program, case, kind="race", flags=flags)
            host = race["parties"][1]
            self.assertEqual(
                (host["role"], host["file"], host["line"]),
                (role, str(self.source), line_of(self.source, case)),
            )
            self.expect_clean(self.program, case, "mended", flags=flags)

    def test_a_read_before_the_wait_is_a_race(self):
        for case in [
            "last_word",
            "after_a_sleep",
            "through_the_c_library",
            "managed_result",
            "managed_counter",
            "registered_pages",
            "registered_vector",
            "in_a_graph",
            "on_another_thread",
        ]:
            self.expect_race(case, "read")

    def test_a_write_to_a_source_is_a_race(self):
        self.expect_race("source_of_an_upload", "write")

    @unittest.skipUnless(CAN_STEP, "this processor cannot trap after one instruction")
    def test_other_bytes_of_the_page_are_silent(self):
        self.expect_race("kernels_input", "write")
        for case in ["past_the_event", "between_rows", "in_a_host_function"]:
            self.expect_race(case, "read")

    def test_no_schedule_hides_it(self):
        for schedule in ["late", "random"]:
            self.expect_race("managed_result", "read", [*ON, "--schedule", schedule])

    def test_flags_order_the_host(self):
        self.assertEqual(self.check(self.program, "flags", flags=ON)["findings"], [])

    def test_what_was_not_watched_is_a_gap(self):
        for case, gap in [
            ("counting_kernel", "while a kernel kept running"),
            ("ends_of_a_registered_range", "register whole pages"),
        ]:
            result = self.check(self.program, case, flags=[*ON, "--hang-timeout", "1"])
            self.assertEqual(result["findings"], [])
            self.assertIn(gap, " ".join(result["gaps"]))

    def test_the_programs_handlers_and_children_are_left_alone(self):
        for case in ["own_handlers", "forked_child"]:
            self.assertEqual(self.check(self.program, case, flags=ON)["findings"], [])

    def test_it_is_off_by_default_and_says_so(self):
        self.expect_clean(self.program, "system_call")
        self.assertIn("off: the host's accesses", self.output)

    def expect_race_in_python(self, python, module):
        script = HERE / "host" / "accesses.py"
        host = self.only_finding(python, script, module, kind="race", flags=ON)["parties"][1]
        self.assertEqual((host["file"], host["line"]), (str(script), line_of(script, "sum")))
        self.expect_clean(python, script, module, "mended", flags=ON)

    def test_python_has_its_line(self):
        self.expect_race_in_python(sys.executable, "ctypes")

    def test_numpy_has_its_line(self):
        python = HERE.parents[1] / "build" / "python-env" / "bin" / "python"
        if not python.exists():
            self.skipTest("NumPy is missing: run scripts/python-env")
        self.expect_race_in_python(python, "numpy")


if __name__ == "__main__":
    main()
