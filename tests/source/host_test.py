"""What `pitchwise check` finds of the host's accesses, and of the life of memory."""

import json
import os
import platform
import sys
import unittest

from support import HERE, SourceTest, main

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
        cls.program = cls.build_once(cls.source, "-lineinfo", "-lcuda")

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

    def expect(self, case, kind, *parts, severity="error", flags=()):
        with self.subTest(case):
            status = FINDINGS if severity == "error" else 0
            finding = self.only_finding(self.program, case, kind=kind, flags=flags, status=status)
            self.assertEqual(finding["severity"], severity)
            for part in parts:
                self.assertIn(part, finding["text"])
            self.expect_clean(self.program, case, "mended", flags=flags)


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


class Lifetimes(Cases):
    source = HERE / "host" / "lifetimes.cu"

    def test_the_state_of_bytes_travels_with_a_copy(self):
        copy = f"lifetimes.cu:{line_of(self.source, 'flat_copy')} "
        self.expect("flat_copy", "uninitialized", "kernel read_ints", "that a copy took", copy)
        self.expect("copy_over_written_bytes", "uninitialized", "thread (40, 0, 0)")
        self.expect("download_of_a_copy", "uninitialized", "copies bytes to the host")

    def test_a_flat_download_of_rows_is_a_warning(self):
        for case in ["flat_download", "flat_download_of_some_rows"]:
            self.expect(case, "uninitialized", "row padding", "cudaMemcpy2D", severity="warning")

    def test_padding_is_named(self):
        place = "row padding (row 0, column 480;"
        self.expect("pitch_in_elements", "uninitialized", place, "by the pitch in bytes")

    def test_host_memory_is_freed_under_queued_work(self):
        for case, call in [
            ("free_under_a_fill", "cudaFreeHost"),
            ("free_under_a_kernel", "cudaFreeHost"),
            ("unregister_under_a_copy", "cudaHostUnregister"),
        ]:
            self.expect(case, "use-after-free", call, severity="warning")

    def test_freed_addresses_stay_stale(self):
        self.expect("stale_pointer", "use-after-free", "cudaFree")
        self.expect("very_stale_pointer", "use-after-free", "long before")

    def test_addresses_are_reused_when_they_run_short(self):
        limited = ["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh"]
        self.expect_clean(*limited, self.program, "churn")

    def test_an_allocation_on_an_idle_stream_is_ordered(self):
        self.expect("allocation_on_an_idle_stream", "use-after-free", "reached its allocation")

    def test_volatile_data_needs_order(self):
        self.expect("volatile_data", "race", "st.volatile", "ld.volatile")

    def test_a_free_may_wait_for_the_whole_device(self):
        flags = ["--hang-timeout", "1"]
        self.expect("free_behind_a_value_wait", "stall", "cudaFree has waited", flags=flags)


class KindsOfMemory(Cases):
    source = HERE / "host" / "kinds_of_memory.cu"

    def test_two_mappings_are_the_same_bytes(self):
        self.expect("streams_and_two_mappings", "race", "cudaMemsetAsync", "write_ints")
        self.expect("threads_and_two_mappings", "race", "__syncthreads()")
        self.expect("written_through_the_other_mapping", "uninitialized", "read_ints")

    def test_an_operand_may_span_mappings(self):
        self.expect("fill_across_two_mappings", "race", "cudaMemsetAsync")

    def test_a_graph_follows_its_addresses_to_new_memory(self):
        self.expect("graph_on_new_memory", "uninitialized", "read_ints")

    def test_unmapping_is_a_free(self):
        findings = self.check(self.program, "unmapped_under_a_kernel", status=FINDINGS)["findings"]
        (free,) = (finding for finding in findings if finding["kind"] == "use-after-free")
        self.assertIn("cuMemUnmap", free["text"])
        self.expect_clean(self.program, "unmapped_under_a_kernel", "mended")

    def test_a_graphs_allocation_lives_between_its_nodes(self):
        self.expect("graph_frees_beside_a_branch", "use-after-free", "write_ints")
        self.expect("used_before_the_graph", "use-after-free", "launch the graph first")

    def expect_fault(self, case, text):
        findings = self.check(self.program, case, status=FINDINGS)["findings"]
        (error,) = (finding for finding in findings if finding["severity"] == "error")
        self.assertIn(text, error["message"])
        self.assertIn("kinds_of_memory.cu:", error["message"])
        self.expect_clean(self.program, case, "mended")

    def test_texels_are_watched(self):
        self.expect("texture_beside_its_writer", "race", "tex.2d", "sust.b")
        self.expect("unwritten_texels", "uninitialized", "reads 1 bytes")
        self.expect("texture_of_a_freed_array", "use-after-free", "cudaFreeArray")
        self.expect_fault("destroyed_texture", "not that of a live object")
        self.expect_fault("outside_a_surface", "outside the surface")

    def test_blocks_of_the_heap_are_watched(self):
        self.expect("past_a_block", "out-of-bounds", "outside what malloc() has given")
        self.expect("unwritten_block", "uninitialized", "kernel add")
        self.expect("freed_block", "use-after-free", "kernel set")
        self.expect_fault("freed_twice", "freed already")

    def test_reused_blocks_are_a_gap_and_no_race(self):
        report = self.check(self.program, "reused_blocks")
        self.assertEqual(report["findings"], [], self.output)
        self.assertIn("reused addresses", " ".join(report["gaps"]))
        self.expect_clean(self.program, "reused_blocks", "mended")

    def test_a_queue_that_would_block_the_host_is_a_warning(self):
        self.expect("full_queue", "stall", "more than 1024 commands", severity="warning")


class Processes(Cases):
    source = HERE / "host" / "processes.cu"

    def test_they_share_memory_and_events(self):
        for case in ["take_turns", "recorded_before_the_export", "descriptor"]:
            with self.subTest(case):
                self.execute(self.program, case)
                self.assertEqual(self.check(self.program, case)["findings"], [], self.output)

    def test_the_check_of_shared_memory_is_not_called_clean(self):
        for case in ["take_turns", "recorder_outlives_its_main_thread"]:
            self.assertIn("between processes", " ".join(self.check(self.program, case)["gaps"]))

    def test_an_export_loses_no_write(self):
        self.execute(self.program, "exported_under_a_kernel")

    def test_a_process_that_dies_leaves_no_peer_hanging(self):
        self.execute(self.program, "recorder_dies")

    def test_a_process_whose_main_thread_has_left_still_shares(self):
        self.execute(self.program, "recorder_outlives_its_main_thread")

    def test_bad_handles_are_refused(self):
        self.execute(self.program, "bad_handles")

    @unittest.skipUnless(os.geteuid() == 0, "only root can become another user")
    def test_a_handle_opens_only_for_the_same_user(self):
        self.execute(self.program, "other_user")


if __name__ == "__main__":
    main()
