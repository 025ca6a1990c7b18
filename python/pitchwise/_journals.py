"""Follows the journals of `pitchwise check` while the program runs."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class _Journal:
    offset: int = 0
    findings: list[dict[str, Any]] = field(default_factory=list)

    def read(self, path: Path) -> list[dict[str, Any]]:
        with path.open("rb") as file:
            file.seek(self.offset)
            *lines, unfinished = file.read().split(b"\n")
            self.offset = file.tell() - len(unfinished)
        news = []
        for entry in map(json.loads, lines):
            if "finding" in entry:
                self.findings.append(entry["finding"])
                news.append(entry["finding"])
            elif "repeat" in entry:
                news.append(self.findings[entry["repeat"]])
        return news


class Journals:
    """Those of one process, or with no `pid` of all."""

    def __init__(self, folder: Path, pid: int | None) -> None:
        self._folder = folder
        self._pattern = "*.check" if pid is None else f"{pid:08}-*.check"
        self._known: dict[Path, _Journal] = {}

    def new_errors(self) -> list[str]:
        """The reports of what has happened, or happened again, since the last call."""
        reports = []
        for path in sorted(self._folder.glob(self._pattern)):
            journal = self._known.setdefault(path, _Journal())
            if path.stat().st_size > journal.offset:
                reports += [new["text"] for new in journal.read(path) if new["severity"] == "error"]
        return list(dict.fromkeys(reports))
