"""Passes on the output of pitchwise-specialists, and then times its tensors beside PyTorch."""

import ast
import re
import statistics
import sys
from typing import Any

import numpy as np
import torch
from main import generator, repeated, shuffle

import pitchwise


def ratio_for(element: int, shape: Any, order: Any) -> float:
    source = torch.from_numpy(
        np.frombuffer(bytearray(generator.bytes(element * int(np.prod(shape)))), f"i{element}")
    )
    source = source.reshape(shape).permute(order)
    ours, theirs = (torch.empty(source.shape, dtype=source.dtype) for _ in range(2))
    runners = [repeated(pitchwise.copy, ours, source), repeated(theirs.copy_, source)]
    for runner in runners:
        runner(1)
    if not torch.equal(ours, theirs):
        sys.exit(f"the results differ for {shape} and {order}")
    is_large = ours.nbytes > 1 << 26
    ratios = []
    turns = [0, 1]
    for _ in range(3 if is_large else 11):
        shuffle(turns)
        seconds = {turn: runners[turn](1 if is_large else 8) for turn in turns}
        ratios.append(seconds[1] / seconds[0])
    return statistics.median(ratios)


def main() -> None:
    torch.set_num_threads(1)
    pitchwise.set_thread_count(1)
    cases: list[Any] = []
    for line in sys.stdin.read().splitlines():
        print(line)
        if row := re.match(r"\| (\d) B \| (\(.*?\)) \| (\(.*?\)) ", line):
            cases.append([ast.literal_eval(cell) for cell in row.groups()])
        elif title := re.match(r"(Tensors of .*), of oneDNN", line):
            ratios = [ratio_for(*case) for case in cases]
            mean, behind = statistics.geometric_mean(ratios), sum(ratio < 1 for ratio in ratios)
            print(
                f"{title[1]}, of PyTorch: geometric mean {mean:.2f}, least {min(ratios):.2f}, "
                f"{behind} of {len(ratios)} under 1"
            )
            cases.clear()


if __name__ == "__main__":
    main()
