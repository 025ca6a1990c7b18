"""Random views of a block of bytes. The same cut of a second block gives NumPy's answer."""

import math
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

NUMBERS = ["?", "i1", "u2", "f2", "i4", "f4", "u8", "f8", "c8", "c16"]
OTHERS = [">i4", "S3", "U5", "V7", "M8[s]", "u1,f4"]
dtypes = st.sampled_from(NUMBERS + OTHERS).map(np.dtype)


def shapes(least_rank=0):
    few_long = st.lists(st.sampled_from([1, 2, 3, 5, 17, 0]), min_size=least_rank, max_size=3)
    many_short = st.lists(st.integers(1, 2), min_size=4, max_size=11)
    return st.one_of(few_long, few_long, many_short).map(tuple)


def noise(size, seed=0):
    return np.random.default_rng(seed).integers(0, 256, size, np.uint8)


@dataclass
class Cut:
    shape: tuple
    dtype: np.dtype
    offset: int
    strides: tuple
    room: int

    def of(self, memory, dtype=None):
        return np.ndarray(self.shape, dtype or self.dtype, memory, self.offset, self.strides)

    def raw(self, memory):
        """With elements that NumPy copies bit for bit."""
        return self.of(memory, np.dtype(f"V{self.dtype.itemsize}"))


@st.composite
def cuts(draw, shape, dtype, repeats=False):
    """Axes in any order, with gaps, reversed and, if `repeats`, broadcast."""
    strides, span = [0] * len(shape), dtype.itemsize
    start = draw(st.integers(0, 3)) * dtype.itemsize
    offset = start
    for axis in draw(st.permutations(range(len(shape)))):
        gap = draw(st.sampled_from([0, 0, 1, 3])) * dtype.itemsize
        sign = draw(st.sampled_from([1, 1, -1, 0] if repeats else [1, 1, -1]))
        strides[axis] = sign * (span + gap)
        reach = abs(strides[axis]) * max(shape[axis] - 1, 0)
        offset += reach if sign < 0 else 0
        span += reach
    return Cut(shape, dtype, offset, tuple(strides), start + span + 8)


@st.composite
def pairs(draw, dtypes=dtypes):
    shape, dtype = draw(shapes()), draw(dtypes)
    return draw(cuts(shape, dtype)), draw(cuts(shape, dtype, repeats=True))


@st.composite
def block_moves(draw, dtypes=dtypes):
    """The cuts of two caches, their indices, and the axis."""
    block, dtype = draw(shapes().filter(lambda shape: math.prod(shape) < 500)), draw(dtypes)
    axis = draw(st.integers(0, len(block)))
    counts = draw(st.sampled_from([1, 6, 200])), draw(st.integers(1, 9))
    dst, src = (draw(cuts((*block[:axis], count, *block[axis:]), dtype)) for count in counts)
    dst_index = draw(st.lists(st.integers(0, counts[0] - 1), unique=True, max_size=9))
    src_index = [draw(st.integers(0, counts[1] - 1)) for _ in dst_index]
    return dst, src, dst_index, src_index, axis


def move_blocks(dst, src, dst_index, src_index, axis):
    np.moveaxis(dst, axis, 0)[dst_index] = np.moveaxis(src, axis, 0)[src_index]


class Lent:
    """An array that has DLPack alone."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()
