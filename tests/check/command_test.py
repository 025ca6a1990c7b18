"""`pitchwise check` and `--trace`, as a user runs them. Arguments: PITCHWISE C_COMPILER"""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

PITCHWISE = str(Path(sys.argv[1]).resolve())
COMPILER = sys.argv[2]
SAMPLE = Path(__file__).with_name("sample.c").resolve()
# A name that would end a string, steer a terminal, forge a line and make a link.
HOSTILE = 'a "b" \\ \x1b[2J\n[x](y) {0} é.c'

PYTHON_CLIENT = """import ctypes as c
cuda = c.CDLL("libcuda.so.1")
context, memory, streams = c.c_void_p(), c.c_void_p(), [c.c_void_p(), c.c_void_p()]
cuda.cuInit(0), cuda.cuDevicePrimaryCtxRetain(c.byref(context), 0), cuda.cuCtxSetCurrent(context)
cuda.cuMemAlloc_v2(c.byref(memory), c.c_size_t(8))
def clear(stream):
    cuda.cuStreamCreate(c.byref(stream), 1)
    cuda.cuMemsetD8Async(memory, 0, c.c_size_t(8), stream)
clear(streams[0])
clear(streams[1])
cuda.cuCtxSynchronize(), cuda.cuMemFree_v2(memory)
"""

# It goes through 20 calls of its own, and then through one that it has made from text.
FRAMEWORK = """import ctypes as c
cuda, contexts, memory = c.CDLL("libcuda.so.1"), [c.c_void_p(), c.c_void_p()], c.c_void_p()
cuda.cuInit(0)
for device, context in enumerate(contexts):
    cuda.cuDevicePrimaryCtxRetain(c.byref(context), device)
cuda.cuCtxSetCurrent(contexts[0]), cuda.cuMemAlloc_v2(c.byref(memory), c.c_size_t(8))
exec("def wrapper(*arguments):\\n    cuda.cuMemsetD8Async(*arguments)")
def dispatch(depth):
    dispatch(depth - 1) if depth else wrapper(memory, 0, c.c_size_t(8), None)
def clear(device, waits):
    cuda.cuCtxSetCurrent(contexts[device]), dispatch(20)
    if waits: cuda.cuCtxSynchronize()
"""
FRAMEWORK_CLIENT = """import sys
sys.path.insert(0, sys.argv[1])
import framework
framework.clear(0, len(sys.argv) > 2)
framework.clear(1, True)
"""
ASKS_FOR_TABLE = """int cuGetExportTable(const void** table, const void* id);
int ask(void) {
  const void* table;
  return cuGetExportTable(&table, "0123456789abcdef");
}
"""


def setUpModule():
    work = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(work.cleanup)
    os.chdir(work.name)
    for name in [name for name in os.environ if name.startswith("PITCHWISE_")] + ["NO_COLOR"]:
        os.environ.pop(name, None)
    os.environ.update(TMPDIR=tempfile.mkdtemp(dir=work.name), TERM="xterm")
    build = [PITCHWISE, "run", "--rocm", "7", "--", COMPILER, "-O1"]
    for source, flags, program in [
        ("sample.c", ["-g"], "sample"),
        ("sample.c", ["-s"], "stripped"),
        (HOSTILE, ["-g"], "hostile"),
    ]:
        shutil.copy(SAMPLE, source)
        subprocess.run([*build, *flags, source, "-lcuda", "-o", program], check=True)


def line_of(mark):
    lines = SAMPLE.read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f"// line: {mark}"))


def pitchwise(*arguments):
    return subprocess.run([PITCHWISE, *arguments], capture_output=True, text=True, timeout=60)


def load(path):
    return json.loads(Path(path).read_text())


class Case(unittest.TestCase):
    def check(self, status, *arguments):
        """Returns the report and what was printed."""
        done = pitchwise("check", "--json", "out.json", *arguments)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual(os.listdir(os.environ["TMPDIR"]), [])
        return load("out.json"), done.stdout + done.stderr

    def kinds(self, status, *arguments):
        return [finding["kind"] for finding in self.check(status, *arguments)[0]["findings"]]

    def refused(self, reason, *flags):
        done = pitchwise("check", *flags, "--", "touch", "started")
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr, reason)
        self.assertFalse(Path("started").exists())


class Reports(Case):
    def test_a_race_names_its_lines_and_bytes(self):
        report, text = self.check(66, "--", "./sample", "race", "race", "race")
        self.assertEqual((report["version"], report["complete"]), (1, True))
        [race] = report["findings"]
        self.assertEqual((race["kind"], race["count"]), ("race", 3))
        self.assertEqual(
            [(Path(p["file"]).name, p["line"], p["function"]) for p in race["parties"]],
            [
                ("sample.c", line_of("first"), "draw_tiles"),
                ("sample.c", line_of("second"), "draw_tiles"),
                ("sample.c", line_of("allocation"), "start"),
            ],
        )
        self.assertRegex(race["bytes"], "rows 12.*15.*columns 24.*31")
        for part in ["3 times", "cuStreamWaitEvent", "1 finding,", race["picture"][0]]:
            self.assertIn(part, text)
        self.assertNotIn("\x1b", text)

    def test_a_stripped_program_has_offsets(self):
        self.assertIn("stripped+0x", self.check(66, "./stripped", "race")[1])

    def test_a_python_caller_has_its_lines(self):
        Path("client.py").write_text(PYTHON_CLIENT)
        [race] = self.check(66, sys.executable, "client.py")[0]["findings"]
        self.assertEqual(
            [[(f["function"], f["line"]) for f in p["stack"]] for p in race["parties"][:2]],
            [[("clear", 8), ("<module>", 9)], [("clear", 8), ("<module>", 10)]],
        )

    def test_under_a_framework_the_users_line_and_the_devices_are_named(self):
        Path("user.py").write_text(FRAMEWORK_CLIENT)
        for folder in ["checked-out", "site-packages"]:
            os.mkdir(folder)
            Path(folder, "framework.py").write_text(FRAMEWORK)
            command = ["--devices", "2", sys.executable, "user.py", os.path.abspath(folder)]
            self.assertEqual(self.kinds(0, *command, "mended"), ["leak"])
            race = self.check(66, *command)[0]["findings"][0]
            for part in ["<string>:2 in wrapper", "py:9 in dispatch", "user.py:4", "user.py:5"]:
                self.assertIn(part, race["text"])
            self.assertRegex(race["message"], "default stream of device 1 .* of device 0 ")
        self.assertEqual(
            [(Path(p["file"]).name, p["line"]) for p in race["parties"][:2]],
            [("user.py", 4), ("user.py", 5)],
        )
        Path("known").write_text("race:wrapper")
        self.assertEqual(self.kinds(0, "--suppressions", "known", *command), ["leak"])

    def test_a_child_that_has_lost_the_environment_is_checked(self):
        bare = 'env -i LD_LIBRARY_PATH="$LD_LIBRARY_PATH" ./sample'
        self.assertEqual(self.kinds(66, "sh", "-c", f"./sample mended; {bare} race"), ["race"])
        self.assertIn("clean, 2 operations", self.check(0, "sh", "-c", f"{bare} mended; true")[1])
        early = self.check(0, "--schedule", "late", "sh", "-c", f"{bare} early")[1]
        self.assertIn("before 0, after 7", early)

    def test_only_a_compiler_may_do_without_nvidias_private_tables(self):
        Path("asks.c").write_text(ASKS_FOR_TABLE)
        for library, is_fine in [("./libnvrtc.so.13", True), ("./libcudart.so.13", False)]:
            build = [COMPILER, "-shared", "-fPIC", "asks.c", "-lcuda", "-o", library]
            subprocess.run([PITCHWISE, "run", "--rocm", "7", "--", *build], check=True)
            script = f"import ctypes; assert ctypes.CDLL('{library}').ask() == 801"
            report, text = self.check(0, sys.executable, "-c", script)
            self.assertEqual(report["complete"], is_fine)
            self.assertEqual("cannot run" not in text, is_fine)

    def test_clean_is_said_only_when_everything_ran(self):
        report, text = self.check(0, "./sample", "mended")
        off = "  off: the host's accesses (--host-accesses)\n"
        self.assertEqual(text, "pitchwise: clean, 2 operations checked\n" + off)
        self.assertTrue(report["complete"])
        for status, command, gap in [
            (0, ["./sample", "unsupported"], "unsupported: cuGraphicsUnregisterResource"),
            (0, ["./sample", "vanish"], "not ended through exit"),
            (0, ["true"], "no process has called"),
            (127, ["./absent"], "status 127"),
        ]:
            report, text = self.check(status, *command)
            self.assertIn(gap, text)
            self.assertNotIn("clean", text)
            self.assertFalse(report["complete"])

    def test_strict_fails_on_any_gap(self):
        self.check(0, "--strict", "./sample", "mended")
        self.check(66, "--strict", "true")
        self.check(66, "--strict", "./sample", "unsupported")

    def test_a_finding_that_cannot_be_recorded_is_printed_and_fails_the_run(self):
        report, text = self.check(66, "sh", "-c", "./sample starve race; true")
        self.assertIn("race: ", text)
        self.assertIn("findings may be lost", report["gaps"][0])

    def test_a_process_that_cannot_reach_the_command_fails_by_itself(self):
        self.check(66, "env", "PITCHWISE_CHECK_JOURNALS=/absent", "./sample", "race")
        self.check(0, "env", "PITCHWISE_CHECK_JOURNALS=/absent", "./sample", "mended")

    def test_a_child_that_outlives_the_program_is_waited_for(self):
        self.assertEqual(self.kinds(66, "sh", "-c", "(sleep 0.2; ./sample race) &"), ["race"])

    def test_those_that_go_on_are_named_and_fail_the_run_if_they_use_a_device(self):
        for status, name, command in [(0, "sleep", "sleep 8"), (66, "sample", "./sample linger")]:
            report, _ = self.check(status, "sh", "-c", f"{command} >/dev/null 2>&1 &")
            _, process, shown, *_ = report["gaps"][0].split()
            os.kill(int(process), signal.SIGKILL)
            self.assertEqual(shown, f"({name})")

    def test_sarif_counts_from_the_checkout_and_always_has_a_place(self):
        for folder in ["checkout/.git", "checkout/build"]:
            os.makedirs(folder)
        shutil.copy("stripped", "checkout/build")
        command = [PITCHWISE, "check", "--sarif", "out.sarif", "./stripped", "race"]
        subprocess.run(command, cwd="checkout/build", capture_output=True, timeout=60)
        [race] = load("checkout/build/out.sarif")["runs"][0]["results"]
        for place in race["locations"] + race["relatedLocations"]:
            self.assertEqual(place["physicalLocation"]["artifactLocation"]["uri"], "build/stripped")

    def test_the_programs_own_failure_comes_first(self):
        self.assertEqual(self.kinds(5, "./sample", "race", "fail"), ["race", "leak"])
        self.assertEqual(self.kinds(128 + signal.SIGKILL, "./sample", "race", "crash"), ["race"])

    def test_a_leak_is_only_a_warning(self):
        report, text = self.check(0, "./sample", "leak")
        self.assertEqual(report["findings"][0]["parties"][0]["line"], line_of("allocation"))
        self.assertIn("warning: leak: 2048 bytes", text)

    def test_findings_of_children_are_gathered_and_folded(self):
        script = "./sample race & ./sample fork race; wait"
        [race] = self.check(66, "sh", "-c", script)[0]["findings"]
        self.assertEqual(race["count"], 3)

    def test_a_stall_fails_the_blocked_call(self):
        report, _ = self.check(3, "--hang-timeout", "0.2", "./sample", "stall")
        self.assertRegex(report["findings"][0]["message"], "0.2 s.*and it holds 0")

    def test_a_schedule_shows_an_early_read(self):
        for flags in [["--schedule", "late"], ["--schedule=random", "--seed", "4"]]:
            self.assertIn("before 0, after 7", self.check(0, *flags, "./sample", "early")[1])

    def test_a_signal_reaches_the_program_and_the_report_is_written(self):
        script = "./sample race; echo ready; exec sleep 60"
        command = [PITCHWISE, "check", "--json", "ended.json", "sh", "-c", script]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            child.stdout.readline()
            child.terminate()
        self.assertEqual(child.returncode, 128 + signal.SIGTERM)
        self.assertEqual(len(load("ended.json")["findings"]), 1)

    def test_a_terminal_gets_colour(self):
        ours, theirs = pty.openpty()
        subprocess.run([PITCHWISE, "check", "./sample", "race"], stderr=theirs, timeout=60)
        self.assertIn(b"\x1b[1;31mrace", os.read(ours, 4096))

    def test_sarif_has_both_places(self):
        self.check(66, "--sarif", "out.sarif", "./sample", "race", "leak")
        sarif = load("out.sarif")
        self.assertEqual(sarif["version"], "2.1.0")
        race, leak = sarif["runs"][0]["results"]
        self.assertEqual(
            (race["ruleId"], race["level"], leak["level"]), ("race", "error", "warning")
        )
        places = [
            place["physicalLocation"] for place in race["locations"] + race["relatedLocations"]
        ]
        self.assertEqual(
            [(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places],
            [("sample.c", line_of(mark)) for mark in ["first", "second", "allocation"]],
        )

    def test_names_stay_text(self):
        flags = ["--sarif", "out.sarif", "--trace", "out.trace"]
        report, text = self.check(66, *flags, "./hostile", "race")
        self.assertEqual(Path(report["findings"][0]["parties"][0]["file"]).name, HOSTILE)
        self.assertIn("\\x1b[2J\\x0a[x]", text)
        self.assertNotIn("\x1b", text)
        [place] = load("out.sarif")["runs"][0]["results"][0]["locations"]
        uri = place["physicalLocation"]["artifactLocation"]["uri"]
        self.assertRegex(uri, r"\A[\w%.]+\Z")
        self.assertEqual(unquote(uri), HOSTILE)
        events = load("out.trace")["traceEvents"]
        self.assertTrue(any(HOSTILE in e.get("args", {}).get("source", "") for e in events))


class Suppressions(Case):
    def remaining(self, content):
        Path("known").write_bytes(content)
        done = pitchwise(
            "check", "--suppressions", "known", "--json=out.json", "./sample", "race", "leak"
        )
        kinds = [finding["kind"] for finding in load("out.json")["findings"]]
        self.assertEqual(done.returncode, 66 if "race" in kinds else 0)
        return kinds

    def test_lines_match_by_kind_and_function(self):
        for content, kinds in [
            (b"", ["race", "leak"]),
            (b"race:draw_tiles", ["leak"]),
            (b"race:draw\nleak:draw_tiles\nrace:start\n", ["race", "leak"]),
            (b"*:cuMemset*\n", ["leak"]),
            (b"leak:cuMemAlloc\n", ["race"]),
            (b"*:main\n", []),
            (b"\xef\xbb\xbf# known\r\n\r\n  race : draw_*  # why\r\nleak:*\r\n", []),
        ]:
            self.assertEqual(self.remaining(content), kinds, content)

    def test_a_malformed_file_is_refused_before_the_start(self):
        for content, reason in [
            (b"# fine\r\n\r\nrace\r\n", 'line 3: "race" is not KIND:FUNCTION'),
            (b"races:main", 'line 1: the kind "races" is none of .*use-after-free'),
            (b"race: # none", "line 1: it names no function"),
            ("race:main".encode("utf-16"), "UTF-16"),
        ]:
            Path("bad").write_bytes(content)
            self.refused(reason, "--suppressions", "bad")
        self.refused("No such file", "--suppressions", "absent")
        self.refused("Is a directory", "--suppressions", ".")
        self.refused("more than", "--suppressions", "/dev/zero")


class Flags(Case):
    def test_an_unwritable_report_is_refused_before_the_start(self):
        for flag in ["--json", "--sarif", "--trace"]:
            self.refused(f'{flag}: cannot write "absent/out": No such file', flag, "absent/out")
            self.refused("Is a directory", flag, ".")
            self.refused("Not a directory", flag, "sample/out")
        Path("kept").write_text("leak:*")
        self.refused("another flag", "--json", "kept", "--sarif", "./kept")
        self.refused("another flag", "--json", "kept", "--suppressions", "kept")
        self.refused("another flag", "--trace", "kept", "--suppressions", "kept")
        self.assertEqual(Path("kept").read_text(), "leak:*")

    def test_a_report_may_go_to_a_pipe_and_a_full_disk_is_an_error(self):
        done = pitchwise("check", "--json", "/dev/stdout", "./sample", "race")
        self.assertEqual(len(json.loads(done.stdout)["findings"]), 1)
        done = pitchwise("check", "--json", "/dev/full", "--sarif", "saved", "./sample", "mended")
        self.assertEqual(load("saved")["runs"][0]["results"], [])
        self.assertEqual(done.returncode, 1)
        self.assertIn("No space left", done.stderr)

    def test_bad_values_are_refused(self):
        for flag, value in [("--schedule", "soon"), ("--seed", "1"), ("--seed", "-1")]:
            self.refused(flag, flag, value)
        for value in ["-1", "nan", "soon"]:
            self.refused("--hang-timeout", "--hang-timeout", value)
        self.assertIn("needs a program", pitchwise("check").stderr)

    def test_the_programs_arguments_are_its_own(self):
        done = pitchwise("check", "--verbose", "printf", "<%s>", "--json", "--", "-h")
        self.assertEqual(done.stdout, "<--json><--><-h>")


class Trace(Case):
    """Holds the file to the trace-event format."""

    def test_streams_and_threads_have_tracks_with_arrows_between(self):
        for command in ["run", "check"]:
            done = pitchwise(command, "--trace", "out.trace", "./sample", "fork", "mended")
            self.assertEqual(done.returncode, 0, done.stderr)
            events = load("out.trace")["traceEvents"]
            self.assertEqual(len({event["pid"] for event in events}), 2)
            arrows = [event["id"] for event in events if event["ph"] == "s"]
            self.assertEqual(len(arrows), len(set(arrows)))
            self.expect_one_process([e for e in events if e["pid"] == events[0]["pid"]])

    def expect_one_process(self, events):
        tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
        self.assertCountEqual(tracks.values(), ["main thread", "stream 1", "stream 2"])
        slices = [event for event in events if event["ph"] == "X"]
        fill = next(event["args"] for event in slices if event["name"] == "fill")
        self.assertEqual((fill["shape"], fill["bytes"]), ("32 B x 16", 512))
        self.assertGreater(fill["GB/s"], 0)
        self.assertIn(f"sample.c:{line_of('first')}", fill["source"])

        def bound(end):
            [found] = [
                s for s in slices if s["tid"] == end["tid"] and 0 <= end["ts"] - s["ts"] < s["dur"]
            ]
            return tracks[end["tid"]], found["name"]

        starts = {event["id"]: event for event in events if event["ph"] == "s"}
        ends = [event for event in events if event["ph"] == "f"]
        self.assertTrue(all(starts[end["id"]]["ts"] <= end["ts"] for end in ends))
        self.assertCountEqual(
            [bound(starts[end["id"]]) + bound(end) for end in ends],
            [
                ("main thread", "cuMemsetD2D8Async", "stream 1", "fill"),
                ("main thread", "cuStreamWaitEvent", "stream 2", "after stream 1"),
                ("stream 1", "fill", "stream 2", "after stream 1"),
                ("main thread", "cuMemsetD2D8Async", "stream 2", "fill"),
            ],
        )


unittest.main(argv=sys.argv[:1] + sys.argv[3:])
