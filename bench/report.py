"""Turns the JSON of `bench/run --json` into the tables and the plot of docs/performance.md.

Usage: report.py RESULTS.json [PLOT.svg [SPECIALISTS.md]]    The tables go to standard output.
The last file is the output of bench/run-specialists, for the plot.
"""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

THREADS = (1, 2)
OUT_OF_CACHE = ("pitched", "halo", "frame", "batch")


def peer_is_faster(ratio: float) -> bool:
    return round(ratio, 2) < 1


@dataclass
class Case:
    data: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.data["name"])

    @property
    def group(self) -> str:
        return str(self.data["group"])

    def comparison(self, threads: int, own: str = "Pitchwise") -> dict[str, Any] | None:
        found = (r for r in self.data["ratios"] if (r["name"], r["threads"]) == (own, threads))
        return next(found, None)

    def ratio(self, threads: int) -> float:
        return float((self.comparison(threads) or {})["ratio"])

    def cells(self, threads: int) -> list[str]:
        """Our speed, the best peer, and the ratio (then that of a plan)."""
        timings = self.data["timings"]
        own = next(t for t in timings if (t["name"], t["threads"]) == ("Pitchwise", threads))
        ratio = self.ratio(threads)
        text = f"**{ratio:.2f}**" if peer_is_faster(ratio) else f"{ratio:.2f}"
        if planned := self.comparison(threads, "Pitchwise plan"):
            text += f" ({planned['ratio']:.2f})"
        return [f"{own['gb_per_s']:.2f}", (self.comparison(threads) or {})["peer"], text]


def named(*names: str) -> Callable[[Case], bool]:
    return lambda case: case.name.startswith(names)


SUMMARY_ROWS: dict[str, Callable[[Case], bool]] = {
    "Aligned scatter, rows of 64 B or more, pitch twice the width": named(
        "w64 p128 scatter", "w256 p512 scatter", "w4096 p8192 scatter"
    ),
    "Gather of 1 B rows, pitch twice the width": named("w1 p2 gather"),
    "Gather of 4 and 8 B rows, pitch twice the width": named("w4 p8 gather", "w8 p16 gather"),
    "4K frames": lambda case: case.group == "frame",
    "KV-cache blocks": named("KV"),
    "100,000 small copies": named("100000 x"),
    "26-region halo": named("halo 26"),
    "Transposes of 1, 4 and 8 B": lambda case: case.group == "transpose",
    "One cached 16 x 16 B copy": named("cached 16 x 16"),
    "All cases": lambda case: True,
}


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |")


def summary(ratios: list[float]) -> str:
    low, high = (f"{ratio:.2f}" for ratio in (min(ratios), max(ratios)))
    text = low if low == high else f"{low} to {high}"
    behind = sum(map(peer_is_faster, ratios))
    if behind == 0:
        return text
    return f"{text}; a peer is faster" + (f" in {behind} of {len(ratios)}" if ratios[1:] else "")


def print_summary(cases: list[Case]) -> None:
    print_row("Cases", "Ratio, 1 thread", "Ratio, 2 threads")
    print("|---|---|---|")
    cold = [case for case in cases if case.group in OUT_OF_CACHE]
    means = (geometric_mean(case.ratio(threads) for case in cold) for threads in THREADS)
    title = f"Geometric mean of the {len(cold)} out-of-cache cases"
    print_row(title, *(summary([mean]) for mean in means))
    for title, covers in SUMMARY_ROWS.items():
        ratios = ([case.ratio(threads) for case in cases if covers(case)] for threads in THREADS)
        print_row(title, *map(summary, ratios))


def print_cases(cases: list[Case]) -> None:
    print_row(
        "Case", "1 thread, GB/s", "best peer", "ratio", "2 threads, GB/s", "best peer", "ratio"
    )
    print("|---|--:|---|--:|--:|---|--:|")
    for case in cases:
        print_row(case.name, *case.cells(1), *case.cells(2))


def specialists_in(text: str) -> dict[str, list[float]]:
    """The ratios of each row of images, and of each table of tensors."""
    groups: dict[str, list[float]] = {}
    tensors: list[float] = []
    for line in text.splitlines():
        if ratios := re.findall(r"([0-9.]+) [OY] \|", line):
            groups[line.split("|")[1].strip()] = list(map(float, ratios))
        elif row := re.fullmatch(r"\| \d B .* ([0-9.]+) \|", line):
            tensors.append(float(row[1]))
        elif title := re.match(r"(Tensors of .*), of oneDNN", line):
            groups[title[1].lower()], tensors = tensors, []
    return groups


def label(panel: Any, title: str, names: list[str]) -> None:
    panel.axvline(1, color="black", linewidth=0.8)
    panel.set_xscale("log")
    ticks = [0.5, 1, 2, 3, 5, 10]
    panel.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    panel.minorticks_off()
    panel.set_yticks(range(len(names)), names)
    panel.set(title=title, xlabel="speed over the best peer", ylim=(len(names), -1))
    panel.grid(alpha=0.25)


def plot(cases: list[Case], specialists: dict[str, list[float]], path: str) -> None:
    import matplotlib.pyplot as plt  # the tables do not need it

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pitchwise", "font.size": 8})
    count = 3 if specialists else 2
    figure, panels = plt.subplots(1, count, figsize=(5 * count, 10), layout="constrained")
    cold = [case for case in cases if case.group in OUT_OF_CACHE]
    rest = [case for case in cases if case.group not in OUT_OF_CACHE]
    titles = ("Out of cache", "Transposes, fills, cached, read back, odd shapes")
    for panel, shown, title in zip(panels[:2], (cold, rest), titles, strict=True):
        rows = range(len(shown))
        for threads, marker, name in ((1, "o", "1 thread"), (2, "x", "2 threads")):
            panel.plot([case.ratio(threads) for case in shown], rows, marker, ms=4, label=name)
        label(panel, title, [case.name for case in shown])
    panels[0].legend(loc="center right")
    if specialists:
        points = [(ratio, row) for row, each in enumerate(specialists.values()) for ratio in each]
        panels[2].plot(*zip(*points, strict=True), "o", ms=3, alpha=0.6)
        label(panels[2], "Beside libyuv, OpenCV and oneDNN", list(specialists))
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    if len(sys.argv) not in (2, 3, 4):
        sys.exit(__doc__)
    cases = [Case(data) for data in json.loads(Path(sys.argv[1]).read_text())["cases"]]
    print_summary(cases)
    print()
    print_cases(cases)
    if len(sys.argv) > 2:
        text = Path(sys.argv[3]).read_text() if len(sys.argv) > 3 else ""
        plot(cases, specialists_in(text), sys.argv[2])


if __name__ == "__main__":
    main()
