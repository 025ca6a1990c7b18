"""Triton: a softmax, and tl.dot with its default precision and stages."""

import ctypes

import numpy as np
import triton
import triton.language as tl
from numpy.testing import assert_allclose

driver = ctypes.CDLL("libcuda.so.1")
random = np.random.default_rng(1)


class Managed:
    """What Triton needs of a tensor, in managed memory."""

    def __init__(self, values):
        self.pointer = ctypes.c_void_p()
        size = ctypes.c_size_t(values.nbytes)
        assert driver.cuMemAllocManaged(ctypes.byref(self.pointer), size, 1) == 0
        memory = (ctypes.c_char * values.nbytes).from_address(self.pointer.value)
        self.array = np.frombuffer(memory, values.dtype).reshape(values.shape)
        self.array[...] = values
        self.dtype = values.dtype

    def data_ptr(self):
        return self.pointer.value

    def __del__(self):
        driver.cuMemFree_v2(self.pointer)


@triton.jit
def softmax(out, rows, width, block: tl.constexpr):
    columns = tl.arange(0, block)
    at = tl.program_id(0) * width + columns
    row = tl.load(rows + at, mask=columns < width, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(out + at, powers / tl.sum(powers, axis=0), mask=columns < width)


@triton.jit
def product(out, a, b, size, depth, tile: tl.constexpr):
    steps = tl.arange(0, tile)
    rows = tl.program_id(0) * tile + steps[:, None]
    columns = tl.program_id(1) * tile + steps[None, :]
    total = tl.zeros((tile, tile), tl.float32)
    for first in range(0, depth, tile):
        across, down = first + steps[None, :], first + steps[:, None]
        left = tl.load(a + rows * depth + across, mask=across < depth, other=0)
        right = tl.load(b + down * size + columns, mask=down < depth, other=0)
        total = tl.dot(left, right, total)
    tl.store(out + rows * size + columns, total)


def check_softmax():
    rows, out = (Managed(random.standard_normal((20, 781), np.float32)) for _ in range(2))
    softmax[(20,)](out, rows, 781, block=1024)
    assert driver.cuCtxSynchronize() == 0
    powers = np.exp(rows.array)
    assert_allclose(out.array, powers / powers.sum(1, keepdims=True), rtol=1e-5)


def check_product(dtype):
    size, depth = 64, 208
    a = Managed(random.integers(-8, 9, (size, depth)).astype(dtype))
    b = Managed(random.integers(-8, 9, (depth, size)).astype(dtype))
    out = Managed(np.zeros((size, size), np.float32))
    kernel = product[(2, 2)](out, a, b, size, depth, tile=32)
    assert driver.cuCtxSynchronize() == 0
    assert all(name in kernel.asm["ptx"] for name in ("mma.sync", "cp.async"))
    assert_allclose(out.array, a.array.astype(np.float32) @ b.array)


context = ctypes.c_void_p()
assert driver.cuInit(0) == 0
assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
assert driver.cuCtxSetCurrent(context) == 0
check_softmax()
check_product(np.float32)
check_product(np.float16)
