"""`pytest --pitchwise`: the suite runs under `pitchwise check`, and a finding fails its test."""

import os
import sys
from collections.abc import Generator
from pathlib import Path

import pytest

from pitchwise._command import become
from pitchwise._drain import drain
from pitchwise._journals import Journals

_FOLDER = "PITCHWISE_CHECK_JOURNALS"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("pitchwise").addoption(
        "--pitchwise",
        action="store_true",
        help="run on Pitchwise's software GPU, and fail each test that causes a finding",
    )


# The loader takes the drop-ins only as a process starts. As the outermost wrapper, this comes
# before output is captured and before any conftest.py can load a driver.
@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, None]:
    can_restart = sys.argv[0] not in ("", "-")  # standard input cannot be read again
    if early_config.known_args_namespace.pitchwise and not os.environ.get(_FOLDER) and can_restart:
        become(["check", "--", sys.executable, *sys.orig_argv[1:]])
    yield


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("pitchwise"):
        return
    if not os.environ.get(_FOLDER):
        raise pytest.UsageError(
            "--pitchwise cannot start this Python again; start it with `pitchwise check -- python`"
        )
    # Beside a worker of pytest-xdist, other processes run other tests.
    pid = os.getpid() if hasattr(config, "workerinput") else None
    config.pluginmanager.register(_Judge(Journals(Path(os.environ[_FOLDER]), pid)))


class _Judge:
    def __init__(self, journals: Journals) -> None:
        self._journals = journals

    def pytest_report_header(self) -> str:
        return "pitchwise: on the software device, under the checker"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        self._journals.new_errors()  # these are no test's, and the final report has them

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: "pytest.CallInfo[None]") -> None:
        # Until then, work is held back as the schedule says.
        if call.when == "teardown":
            drain()
        report = "\n".join(self._journals.new_errors())
        if not report:
            return
        if call.excinfo is not None and not call.excinfo.errisinstance(pytest.skip.Exception):
            item.add_report_section(call.when, "findings", report)
            return
        try:
            pytest.fail(report, pytrace=False)
        except pytest.fail.Exception:
            call.excinfo = pytest.ExceptionInfo.from_current()
