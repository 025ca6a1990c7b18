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


def python(folder, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def run_suite(folder, *flags):
    (folder / "test_suite.py").write_text(SUITE)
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


def test_the_command(tmp_path):
    main = ["-c", "from pitchwise._command import main; main()"]
    assert pitchwise.__version__ in python(tmp_path, *main, "info").stdout
    assert python(tmp_path, *main, "run", "--", "sh", "-c", "exit 7").returncode == 7
