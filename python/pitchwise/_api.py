"""The public calls."""

import operator
from collections.abc import Iterable

from pitchwise import _native
from pitchwise._elements import encode
from pitchwise._types import Array, Indices, Stream, Value


def copy(dst: Array, src: Array, *, stream: Stream = None) -> None:
    """Copies `src` to `dst`, two arrays of one shape and dtype with any strides.

    Arrays that overlap give the result of copying through a temporary. With an array on a GPU, the
    copy is queued on `stream`; by default that is PyTorch's current one.
    """
    _native.copy(dst, src, stream)


def copy_many(pairs: Iterable[tuple[Array, Array]], *, stream: Stream = None) -> None:
    """Copies each `(dst, src)` as one batch, as if all sources were read before any is written.

    No two destinations may share a byte.
    """
    _native.copy_many(pairs, stream)


def copy_blocks(
    dst: Array,
    src: Array,
    dst_index: Indices,
    src_index: Indices,
    *,
    axis: int = 0,
    stream: Stream = None,
) -> None:
    """Does `dst[dst_index] = src[src_index]` along `axis`, as one batch.

    The indices are on the host and not negative, and those of `dst` do not repeat.
    """
    _native.copy_blocks(dst, src, dst_index, src_index, operator.index(axis), stream)


def fill(dst: Array, value: Value, *, stream: Stream = None) -> None:
    """Sets every element to a number that the dtype can hold, or to the `bytes` of one element."""
    _native.fill(dst, encode, value, stream)


class Plan:
    """The pairs of `copy_many`, checked and planned once. It keeps their arrays alive."""

    __slots__ = ("_plan",)

    def __init__(self, pairs: Iterable[tuple[Array, Array]]) -> None:
        self._plan = _native.Plan(pairs)

    def run(self, *, stream: Stream = None) -> None:
        """Copies what the sources hold now."""
        self._plan.run(stream)
