"""Runs clang-tidy over a build's compile commands. Usage: tidy.py BUILD_DIR

A unit that has passed is remembered in the user's cache, by all that it reads, and not read again.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

# Version 22 no longer walks the system headers, which took three quarters of the time.
TIDY, CLANG = "clang-tidy-22", "clang-22"
ROOT = Path(__file__).resolve().parent.parent
CONFIGS = [ROOT / ".clang-tidy", ROOT / "tests" / ".clang-tidy"]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pitchwise-tidy"


class Unit:
    """One compile command."""

    def __init__(self, command: dict[str, str], build: Path) -> None:
        words = shlex.split(command["command"])
        self.flags = words[1 : words.index("-o")]
        self.folder = command["directory"]
        self.file = Path(command["file"])
        self.parts: list[Path] = []
        if self.file.parent.name == "Unity":
            self._join(build)

    def _join(self, build: Path) -> None:
        """Many checks skip included files, so a unity file's parts are pasted into one."""
        self.parts = [Path(name) for name in re.findall(r'"(.+)"', self.file.read_text())]
        source_folder = self.parts[0].parent
        self.flags += ["-iquote", str(source_folder)]
        target = self.file.parent.parent.stem
        self.file = build / "joined" / source_folder.relative_to(ROOT) / f"{target}.cpp"
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text("".join(part.read_text() for part in self.parts))

    def place_of(self, match: re.Match[str]) -> str:
        """The part and line that a line of the joined file comes from."""
        line = int(match[1])
        for part in self.parts:
            length = part.read_text().count("\n")
            if line <= length:
                return f"{part}:{line}"
            line -= length
        return match[0]

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def key(self) -> str:
        listing = self.run(CLANG, *self.flags, "-M", str(self.file))
        if listing.returncode != 0:
            sys.exit(listing.stderr)
        rule = listing.stdout
        inputs = [Path(self.folder, name) for name in shlex.split(rule.replace("\\\n", ""))[1:]]
        digests = [digest_of(file) for file in [self.file, *inputs, *CONFIGS, Path(__file__)]]
        facts = " ".join([version(), str(self.file), *self.flags, *digests])
        return hashlib.sha256(facts.replace(str(ROOT), "").encode()).hexdigest()

    def check(self) -> str:
        """What clang-tidy objects to; empty if nothing."""
        stamp = PASSED / self.key()
        if not stamp.exists():
            checks = ["--checks=-readability-duplicate-include"] if self.parts else []
            result = self.run(TIDY, "--quiet", *checks, str(self.file), "--", *self.flags)
            if result.returncode != 0:
                text = result.stdout or result.stderr or f"{self.file}: {result.returncode}\n"
                return re.sub(re.escape(str(self.file)) + r":(\d+)", self.place_of, text)
        stamp.touch()
        return ""


@cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@cache
def version() -> str:
    return subprocess.run([TIDY, "--version"], check=True, capture_output=True, text=True).stdout


def main(build: Path) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    commands = json.loads((build / "compile_commands.json").read_text())
    units = [Unit(command, build) for command in commands]
    (build / "joined" / "tests").mkdir(parents=True, exist_ok=True)
    for config in CONFIGS:
        shutil.copyfile(config, build / "joined" / config.relative_to(ROOT))
    units.sort(key=lambda unit: unit.file.stat().st_size, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        objections = "".join(pool.map(Unit.check, units))
    print(objections, end="")
    return 1 if objections else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
