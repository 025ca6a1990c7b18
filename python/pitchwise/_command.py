"""The `pitchwise` command, which is a native program inside this package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).parent / "_prefix" / "bin" / "pitchwise"


def become(arguments: list[str]) -> NoReturn:
    """Replaces this process, so that signals and the exit status are the command's own."""
    # Python ignores these, and the programs that the command starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, ["pitchwise", *arguments])


def main() -> NoReturn:
    become(sys.argv[1:])
