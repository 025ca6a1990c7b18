from collections.abc import Callable, Sequence
from typing import TypeAlias

_Encode: TypeAlias = Callable[[object, str, int], bytes]

version: str

def copy(dst: object, src: object, broadcast: bool, stream: object, /) -> None: ...
def copy_many(pairs: object, broadcast: bool, stream: object, /) -> None: ...
def copy_blocks(
    dst: object,
    src: object,
    dst_index: object,
    src_index: object,
    axis: int,
    tables: bool,
    skip_missing: bool,
    stream: object,
    /,
) -> None: ...
def take(
    a: object, indices: object, axis: int | None, out: object, skip_missing: bool, stream: object, /
) -> None: ...
def put(
    a: object,
    indices: object,
    axis: int | None,
    values: object,
    skip_missing: bool,
    stream: object,
    /,
) -> None: ...
def stack(arrays: object, axis: int, out: object, stream: object, /) -> None: ...
def concatenate(arrays: object, axis: int | None, out: object, stream: object, /) -> None: ...
def fill(dst: object, encode: _Encode, value: object, stream: object, /) -> None: ...
def fill_pixels(
    dst: object, encode: _Encode, pixel: Sequence[object], stream: object, /
) -> None: ...
def thread_count() -> int: ...
def set_thread_count(count: int, /) -> None: ...

class Plan:
    def __init__(self, pairs: object, bases: object, broadcast: bool, /) -> None: ...
    def run(self, bases: object, stream: object, /) -> None: ...
