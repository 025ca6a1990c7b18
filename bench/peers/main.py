"""NumPy and PyTorch as implementations. Usage: main.py PEERS_MODULE [flags of bench/run]."""

import ctypes
import gc
import itertools
import sys
from collections.abc import Callable, Iterator
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

Runner = Callable[[int], None]
Binder = Callable[[int, int], Runner]


@dataclass
class Side:
    """Rows on one side of a box, in bytes."""

    offset: int
    strides: list[int]


@dataclass
class Box:
    source: Side
    destination: Side
    width: int
    element: int
    shape: list[int]

    def layout(self, side: Side, element: int) -> tuple[list[int], list[int]]:
        """Shape and byte strides in elements of this size."""
        if element == self.width and self.shape:
            return self.shape, side.strides
        return [*self.shape, self.width // element], [*side.strides, element]


@dataclass
class Workload:
    fill_size: int
    source_bytes: int
    destination_bytes: int
    boxes: list[Box]


def parse(numbers: Iterator[int]) -> Workload:
    """Reads what describe() in main.cpp writes."""
    workload = Workload(next(numbers), next(numbers), next(numbers), [])
    for source in numbers:
        destination, width, element, rank = itertools.islice(numbers, 4)
        dims = list(itertools.islice(numbers, 3 * rank))
        sides = Side(source, dims[1::3]), Side(destination, dims[2::3])
        workload.boxes.append(Box(*sides, width, workload.fill_size or element, dims[::3]))
    return workload


def memory(address: int, size: int) -> Any:
    return (ctypes.c_char * (size + -size % 8)).from_address(address)


def calling(function: Callable[[Any, Any], Any], pairs: list[tuple[Any, Any]]) -> Runner:
    def run(repeats: int) -> None:
        for _ in range(repeats):
            for to, value in pairs:
                function(to, value)

    return run


def numpy_binder(workload: Workload, whole_rows: bool) -> Binder | None:
    """With whole_rows, each row is one element of a void type."""
    if whole_rows and (workload.fill_size or all(b.width == b.element for b in workload.boxes)):
        return None

    def view(buffer: Any, box: Box, side: Side) -> Any:
        element = box.width if whole_rows else box.element
        shape, strides = box.layout(side, element)
        dtype = f"V{element}" if whole_rows else f"u{element}"
        return np.ndarray(shape, dtype, buffer, side.offset, strides)

    def bind(source: int, destination: int) -> Runner:
        src = memory(source, workload.source_bytes)
        dst = memory(destination, workload.destination_bytes)
        views = [view(dst, box, box.destination) for box in workload.boxes]
        if workload.fill_size:
            value = np.frombuffer(src, views[0].dtype, 1)[0]
            return calling(np.ndarray.fill, [(to, value) for to in views])
        sources = [view(src, box, box.source) for box in workload.boxes]
        return calling(np.copyto, list(zip(views, sources, strict=True)))

    return bind


def torch_binder(workload: Workload, threads: int) -> Binder:
    dtypes = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}

    def typed(address: int, size: int) -> dict[int, Any]:
        return {n: torch.frombuffer(memory(address, size), dtype=t) for n, t in dtypes.items()}

    def view(tensors: dict[int, Any], box: Box, side: Side) -> Any:
        shape, strides = box.layout(side, box.element)
        steps = [stride // box.element for stride in strides]
        return tensors[box.element].as_strided(shape, steps, side.offset // box.element)

    def bind(source: int, destination: int) -> Runner:
        torch.set_num_threads(threads)
        src = typed(source, workload.source_bytes)
        dst = typed(destination, workload.destination_bytes)
        views = [view(dst, box, box.destination) for box in workload.boxes]
        if workload.fill_size:
            value = src[workload.fill_size][0].item()
            return calling(torch.Tensor.fill_, [(to, value) for to in views])
        sources = [view(src, box, box.source) for box in workload.boxes]
        return calling(torch.Tensor.copy_, list(zip(views, sources, strict=True)))

    return bind


Prepare = CFUNCTYPE(c_int64, POINTER(c_int64), c_int64)
Bind = CFUNCTYPE(c_int64, c_int64, c_void_p, c_void_p)
Run = CFUNCTYPE(None, c_int64, c_int64)
Release = CFUNCTYPE(None, c_int64)


class PythonPeer(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("threads", c_int64),
        ("prepare", Prepare),
        ("bind", Bind),
        ("run", Run),
        ("release", Release),
    )


def peer(name: str, threads: int, binder: Callable[[Workload], Binder | None]) -> PythonPeer:
    live: dict[int, Any] = {}
    handles = itertools.count(1)

    def keep(thing: Binder | Runner | None) -> int:
        if thing is None:
            return 0
        handle = next(handles)
        live[handle] = thing
        return handle

    return PythonPeer(
        name.encode(),
        threads,
        Prepare(lambda numbers, count: keep(binder(parse(iter(numbers[:count]))))),
        Bind(lambda handle, source, destination: keep(live[handle](source, destination))),
        Run(lambda handle, repeats: live[handle](repeats)),
        Release(live.pop),
    )


def main() -> int:
    gc.disable()  # a collection would land in some peer's time
    torch.set_grad_enabled(False)
    peers = [
        peer("NumPy", 1, lambda workload: numpy_binder(workload, whole_rows=False)),
        peer("NumPy", 1, lambda workload: numpy_binder(workload, whole_rows=True)),
        peer("PyTorch", 1, lambda workload: torch_binder(workload, 1)),
        peer("PyTorch", 2, lambda workload: torch_binder(workload, 2)),
    ]
    print(f"NumPy {np.__version__}, PyTorch {torch.__version__}", file=sys.stderr)
    arguments = [argument.encode() for argument in sys.argv[1:]]
    status: int = ctypes.PyDLL(sys.argv[1]).run_peers(
        len(arguments),
        (c_char_p * len(arguments))(*arguments),
        (PythonPeer * len(peers))(*peers),
        c_size_t(len(peers)),
    )
    return status


if __name__ == "__main__":
    sys.exit(main())
