"""`pytest --pitchwise` and the command, each in a process of its own."""

import subprocess
import sys

import pytest

import pitchwise

SUITE = """
import pytest
from cuda.bindings import driver as cu

cu.cuInit(0)
cu.cuCtxSetCurrent(cu.cuDevicePrimaryCtxRetain(0)[1])
first, second = (cu.cuStreamCreate(1)[1] for _ in range(2))

@pytest.fixture
def memory():
    address = cu.cuMemAlloc(64)[1]
    yield address
    cu.cuCtxSynchronize()
    cu.cuMemFree(address)

def write_twice(memory, stream):
    cu.cuMemsetD8Async(memory, 1, 64, first)
    cu.cuMemsetD8Async(memory, 2, 64, stream)

def test_good_before(memory):
    write_twice(memory, first)

@pytest.mark.parametrize("time", [1, 2])
def test_racing(memory, time):
    write_twice(memory, second)

def test_good_after(memory):
    write_twice(memory, first)
"""


KERNELS = """
import ctypes
import pytest
from cuda.bindings import driver as cu

STORE = b'''.version 7.0 .target sm_70 .address_size 64
.visible .entry store(.param .u64 to) {
  .reg .u64 %to; ld.param.u64 %to, [to]; st.global.u32 [%to], 1; ret;
}'''

cu.cuInit(0)
cu.cuCtxSetCurrent(cu.cuDevicePrimaryCtxRetain(0)[1])

def test_racing_in_a_context_that_is_left():
    cu.cuCtxCreate(None, 0, 0)
    kernel = cu.cuModuleGetFunction(cu.cuModuleLoadData(STORE)[1], b"store")[1]
    arguments = (int(cu.cuMemAlloc(4)[1]),), (ctypes.c_void_p,)
    for _ in range(2):
        cu.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, cu.cuStreamCreate(1)[1], arguments, 0)
    cu.cuCtxPopCurrent()

@pytest.fixture(scope="module")
def unfinished():
    word = cu.cuMemAlloc(4)[1]
    blocked, captured, free = (cu.cuStreamCreate(1)[1] for _ in range(3))
    cu.cuMemsetD32(word, 0, 1)
    cu.cuCtxSynchronize()
    cu.cuStreamWaitValue32(blocked, word, 1, 0)
    cu.cuStreamBeginCapture(captured, 0)
    yield
    assert cu.cuStreamEndCapture(captured)[0] == 0
    cu.cuStreamWriteValue32(free, word, 1, 0)
    assert cu.cuCtxSynchronize()[0] == 0

@pytest.mark.parametrize("time", [1, 2])
def test_good(unfinished, time):
    pass
"""

DAEMON = """
import threading, pitchwise
started = threading.Event()
def copy_for_ever(dst, src):
    while True:
        pitchwise.copy(dst, src)
        started.set()
arrays = bytearray(1 << 22), bytes(1 << 22)
threading.Thread(target=copy_for_ever, args=arrays, daemon=True).start()
started.wait()
"""


def python(folder, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def run_suite(folder, *flags, suite=SUITE):
    (folder / "test_suite.py").write_text(suite)
    return python(folder, "-m", "pytest", "-rA", "-p", "no:hypothesispytest", "--pitchwise", *flags)


@pytest.mark.parametrize("flags", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_a_finding_fails_its_test_and_no_other(tmp_path, flags):
    result = run_suite(tmp_path, *flags)
    assert result.returncode == 1, result.stdout + result.stderr
    for outcome in ("good_before", "good_after"):
        assert f"PASSED test_suite.py::test_{outcome}" in result.stdout
    for time in (1, 2):
        assert f"FAILED test_suite.py::test_racing[{time}]" in result.stdout
    assert "test_suite.py:18 in write_twice" in result.stdout


def test_a_clean_suite_passes(tmp_path):
    result = run_suite(tmp_path, "-k", "good")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "2 passed" in result.stdout
    assert "pitchwise: clean" in result.stderr


def test_queued_work_is_judged_with_its_test_and_not_disturbed(tmp_path):
    result = run_suite(tmp_path, suite=KERNELS)
    verdicts = [line for line in result.stdout.splitlines() if line.startswith(("ERROR", "FAILED"))]
    assert len(verdicts) == 1, result.stdout + result.stderr
    assert "test_racing_in_a_context_that_is_left" in verdicts[0]
    assert "race: " in result.stdout
    for time in (1, 2):
        assert f"PASSED test_suite.py::test_good[{time}]" in result.stdout


def test_a_copying_daemon_thread_lets_the_interpreter_end(tmp_path):
    result = python(tmp_path, "-c", DAEMON)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_command(tmp_path):
    main = ["-c", "from pitchwise._command import main; main()"]
    assert pitchwise.__version__ in python(tmp_path, *main, "info").stdout
    assert python(tmp_path, *main, "run", "--", "sh", "-c", "exit 7").returncode == 7
