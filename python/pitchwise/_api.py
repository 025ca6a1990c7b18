"""The public calls."""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar

from pitchwise import _native
from pitchwise._elements import encode
from pitchwise._types import Array, Indices, Stream, Table, Value

Out = TypeVar("Out", bound=Array)

_NOT_GIVEN: Any = object()


def _axis_or_none(axis: SupportsIndex | None) -> int | None:
    return None if axis is None else operator.index(axis)


def copy(dst: Array, src: Array, *, broadcast: bool = False, stream: Stream = None) -> None:
    """Copies `src` to `dst`, two arrays of one shape and dtype with any strides.

    With `broadcast`, `src` is repeated to the shape of `dst` by NumPy's rule. Arrays that overlap
    give the result of copying through a temporary. With an array on a GPU, the copy is queued on
    `stream`; by default that is PyTorch's current one.
    """
    _native.copy(dst, src, broadcast, stream)


def copy_many(
    pairs: Iterable[tuple[Array, Array]], *, broadcast: bool = False, stream: Stream = None
) -> None:
    """Copies each `(dst, src)` as one batch, as if all sources were read before any is written.

    No two destinations may share a byte.
    """
    _native.copy_many(pairs, bool(broadcast), stream)


def copy_blocks(
    dst: Array,
    src: Array,
    dst_index: Indices | Table,
    src_index: Indices | Table,
    *,
    axis: int = 0,
    tables: bool = False,
    skip_missing: bool = False,
    stream: Stream = None,
) -> None:
    """Does `dst[dst_index] = src[src_index]` along `axis`.

    The indices are not negative, and those of `dst` do not repeat. With `tables` they may have
    several axes. `skip_missing` allows that too, and leaves out each entry that is -1 on either
    side. Packed arrays of int64 may be on the GPU, where the call cannot check them.
    """
    options = operator.index(axis), bool(tables), bool(skip_missing)
    _native.copy_blocks(dst, src, dst_index, src_index, *options, stream)


def take(
    a: Array,
    indices: Indices | Table,
    axis: int | None = None,
    *,
    out: Out,
    skip_missing: bool = False,
    stream: Stream = None,
) -> Out:
    """Gathers as `numpy.take` does, into `out`, which it returns.

    Negative indices count from the end. With `skip_missing`, -1 instead leaves its part of `out`
    as it was.
    """
    _native.take(a, indices, _axis_or_none(axis), out, bool(skip_missing), stream)
    return out


def put(
    a: Array,
    indices: Indices | Table,
    values: Array,
    axis: int | None = None,
    *,
    skip_missing: bool = False,
    stream: Stream = None,
) -> None:
    """Scatters `values` to the places that `take` would gather from. No index may repeat."""
    _native.put(a, indices, _axis_or_none(axis), values, bool(skip_missing), stream)


def stack(arrays: Iterable[Array], axis: int = 0, *, out: Out, stream: Stream = None) -> Out:
    """Joins arrays of one shape along a new axis of `out`, which it returns."""
    _native.stack(arrays, operator.index(axis), out, stream)
    return out


def concatenate(
    arrays: Iterable[Array], axis: int | None = 0, *, out: Out, stream: Stream = None
) -> Out:
    """Joins arrays along one of their axes, or flattened if that is None. Returns `out`."""
    _native.concatenate(arrays, _axis_or_none(axis), out, stream)
    return out


def fill(
    dst: Array,
    value: Value = _NOT_GIVEN,
    *,
    pixel: Iterable[Value] | None = None,
    stream: Stream = None,
) -> None:
    """Sets every element to a number that the dtype can hold, or to the `bytes` of one element.

    In place of that, `pixel` gives a value for each step of the last axis.
    """
    if (value is _NOT_GIVEN) == (pixel is None):
        raise TypeError("fill takes either a value or a pixel")
    if pixel is None:
        _native.fill(dst, encode, value, stream)
    else:
        _native.fill_pixels(dst, encode, list(pixel), stream)


def thread_count() -> int:
    """The most threads that one call uses, the caller included."""
    return _native.thread_count()


def set_thread_count(count: int) -> None:
    """Sets that number, up to 1024, for the whole process. 0 brings back the default."""
    count = operator.index(count)
    if not 0 <= count < 2**63:
        raise ValueError(f"count is {count}, which is not a number of threads")
    _native.set_thread_count(count)


class Plan:
    """The pairs of `copy_many`, checked and planned once. It keeps their arrays alive.

    `bases` are the two arrays `(dst, src)` that all destinations and all sources are cut from. A
    single pair is its own bases.
    """

    __slots__ = ("_plan",)

    def __init__(
        self,
        pairs: Iterable[tuple[Array, Array]],
        *,
        bases: tuple[Array, Array] | None = None,
        broadcast: bool = False,
    ) -> None:
        self._plan = _native.Plan(pairs, bases, bool(broadcast))

    def run(self, *, bases: tuple[Array, Array] | None = None, stream: Stream = None) -> None:
        """Copies what the sources hold now, or makes the same copies between other `bases`.

        Those need the dtypes, shapes and strides of the plan's own.
        """
        self._plan.run(bases, stream)
