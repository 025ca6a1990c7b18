"""Times the Python package beside the C++ call, NumPy and PyTorch. Usage: main.py DIRECT_MODULE."""

import ctypes
import itertools
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

import pitchwise

ROUNDS = 15
MIB = 1 << 20
generator = np.random.default_rng(1)
shuffle = random.Random(1).shuffle

# Runs a call so many times, and returns the seconds that took.
Runner = Callable[[int], float]


def repeated(call: Callable[..., object], *arguments: object) -> Runner:
    def run(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call(*arguments)
        return time.perf_counter() - start

    return run


def compare(
    title: str, ours: Runner, peers: dict[str, Runner], verify: Callable[[Runner], bool]
) -> None:
    """Prints a row, with the median over shuffled rounds of our speed over the fastest peer's."""
    runners = {"Pitchwise": ours, **peers}
    for name, runner in runners.items():
        if not verify(runner):
            sys.exit(f"{title}: {name} gives wrong bytes")
    count = max(1, int(0.005 / (ours(10) / 10)))
    seconds: dict[str, list[float]] = {name: [] for name in runners}
    order = list(runners)
    for _ in range(ROUNDS):
        shuffle(order)
        for name in order:
            time.sleep(0.01)  # until the threads of the one before sleep
            runners[name](1)
            seconds[name].append(runners[name](count) / count)
    micros = {name: statistics.median(times) * 1e6 for name, times in seconds.items()}
    best = min(peers, key=lambda name: micros[name])
    rounds = zip(seconds[best], seconds["Pitchwise"], strict=True)
    ratio = statistics.median(theirs / own for theirs, own in rounds)
    print(f"| {title} | {micros['Pitchwise']:.2f} | {best} | {micros[best]:.2f} | {ratio:.2f} |")


def noise(*shape: int) -> Any:
    return generator.integers(0, 256, shape, np.uint8)


def copies(dst: Any, src: Any) -> Callable[[Runner], bool]:
    def verify(runner: Runner) -> bool:
        dst[...] = 0
        runner(1)
        return bool(np.array_equal(dst, src))

    return verify


def large(direct: Any, size: int, pitch: int) -> None:
    rows, width = size * MIB // 1024, 1024
    dst, src = noise(rows, width), noise(rows, pitch)[:, :width]
    ends = (dst.ctypes.data, width, src.ctypes.data, pitch, rows, width)
    peers: dict[str, Runner] = {"C++": lambda count: direct(*ends, count)}
    title = f"{size} MiB, w{width} p{pitch}"
    compare(title, repeated(pitchwise.copy, dst, src), peers, copies(dst, src))


def tiny(title: str, dst: Any, src: Any) -> None:
    peers = {"`numpy.copyto`": repeated(np.copyto, dst, src)}
    compare(title, repeated(pitchwise.copy, dst, src), peers, copies(dst, src))


def blocks(pool: int) -> None:
    """Each call takes other blocks, as a server's would."""
    caches = [noise(pool, 2048).view(np.float16) for _ in range(2)]
    choices = [[generator.permutation(pool)[:4096] for _ in caches] for _ in range(64)]
    tensors = [torch.from_numpy(cache) for cache in caches]
    tensor_choices = [[torch.from_numpy(index) for index in choice] for choice in choices]
    turns: Iterator[int] = itertools.count()

    def assign(dst: Any, src: Any, dst_index: Any, src_index: Any) -> None:
        dst[dst_index] = src[src_index]

    def select(dst: Any, src: Any, dst_index: Any, src_index: Any) -> None:
        dst.index_copy_(0, dst_index, src.index_select(0, src_index))

    def runner(call: Callable[..., None], ends: list[Any], indices: list[list[Any]]) -> Runner:
        return repeated(lambda: call(*ends, *indices[next(turns) % len(indices)]))

    def verify(run: Runner) -> bool:
        dst, src = (cache.view(np.uint16) for cache in caches)
        wanted = dst.copy()
        assign(wanted, src, *choices[(next(turns) + 1) % len(choices)])
        run(1)
        return bool(np.array_equal(dst, wanted))

    peers = {
        "NumPy": runner(assign, caches, choices),
        "PyTorch": runner(assign, tensors, tensor_choices),
        "PyTorch's `index_copy_`": runner(select, tensors, tensor_choices),
    }
    title = f"4,096 blocks of 2 KiB, pools of {pool * 2048 // MIB} MiB"
    compare(title, runner(pitchwise.copy_blocks, caches, choices), peers, verify)


def indexed(width: int, scatters: bool) -> None:
    """Rows in a random order, 150,000 or 64 MiB of them, as the widest elements that fit."""
    count = min(150_000, 64 * MIB // width)
    element = next(size for size in (8, 4, 2, 1) if width % size == 0)
    shape = (count,) if width == element else (count, width // element)
    dst, src = (noise(count, width).view(f"i{element}").reshape(shape) for _ in range(2))
    index = generator.permutation(count)
    to, source, places = (torch.from_numpy(array) for array in (dst, src, index))
    rows, source_rows = (array.reshape(count, -1).view(f"V{width}")[:, 0] for array in (dst, src))
    if scatters:
        ours = repeated(pitchwise.put, dst, index, src, 0)
        peers = {
            "NumPy": repeated(dst.__setitem__, index, src),
            "`numpy.put`": repeated(rows.put, index, source_rows),
            "PyTorch": repeated(to.__setitem__, places, source),
            "`index_copy_`": repeated(to.index_copy_, 0, places, source),
        }
    else:
        ours = repeated(lambda: pitchwise.take(src, index, 0, out=dst))
        peers = {
            # It buffers `out` unless it need not raise.
            "`numpy.take`": repeated(src.take, index, 0, dst, "clip"),
            "`index_select`": repeated(lambda: torch.index_select(source, 0, places, out=to)),
        }
    wanted = src[np.argsort(index) if scatters else index]
    title = f"{'scatter' if scatters else 'gather'}, {count:,} rows of {width} B"
    compare(title, ours, peers, copies(dst, wanted))


def tensors() -> None:
    parts, out = [torch.rand(16) for _ in range(5000)], torch.empty(5000, 16)
    dst, src = torch.empty(16), parts[0]
    peers = {"`copy_`": repeated(dst.copy_, src)}
    verify = copies(dst.numpy(), src.numpy())
    compare("a tensor of 64 B", repeated(pitchwise.copy, dst, src), peers, verify)
    peers = {"`torch.stack`": repeated(lambda: torch.stack(parts, out=out))}
    verify = copies(out.numpy(), np.stack(parts))
    compare(
        "stacking 5,000 of those", repeated(lambda: pitchwise.stack(parts, out=out)), peers, verify
    )


def main(module: str) -> None:
    direct = ctypes.CDLL(module).time_copies
    direct.argtypes, direct.restype = [ctypes.c_size_t] * 7, ctypes.c_double
    print(f"NumPy {np.__version__}; PyTorch {torch.__version__}, {torch.get_num_threads()} threads")
    print("| Case | Pitchwise, µs | Peer | Peer, µs | Ratio |\n|---|--:|---|--:|--:|")
    for size, pitch in itertools.product((1, 4, 64), (1024, 1536)):
        large(direct, size, pitch)
    for pool in (8192, 262144):
        blocks(pool)
    for scatters, width in itertools.product((False, True), (1, 2, 4, 8, 24, 96, 256, 1024, 4096)):
        indexed(width, scatters)
    tensors()
    tiny("16 B", noise(16), noise(16))
    tiny("16 x 16 B, pitched", noise(16, 16), noise(16, 64)[:, :16])


if __name__ == "__main__":
    main(sys.argv[1])
