"""CuPy for ROCm: element-wise operations, reductions, RawKernel, streams, and what is refused."""

import sys

import cupy as cp
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal, assert_raises_regex

values = np.random.default_rng(1).integers(0, 9, (60, 70)).astype(np.float32)
x = cp.asarray(values)
assert_allclose((cp.sqrt(x) * 2 + x[::-1]).get(), np.sqrt(values) * 2 + values[::-1], 1e-6)
assert_array_equal(x.sum(axis=0).get(), values.sum(axis=0))
assert x.sum().get() == values.sum()
assert x.argmax().get() == values.argmax()
assert_array_equal(x.astype(cp.float16).T.copy().get(), values.T)

twice = cp.RawKernel(
    'extern "C" __global__ void twice(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }',
    "twice",
)
first, second = cp.cuda.Stream(non_blocking=True), cp.cuda.Stream(non_blocking=True)
with first:
    twice((60,), (70,), (x,))
second.wait_event(first.record())
with second:
    assert_array_equal((x + 1).get(), 2 * values + 1)

if "refusals" in sys.argv:
    assert_raises_regex(RuntimeError, "HIPBLAS_STATUS_NOT_SUPPORTED", cp.matmul, x, x.T)
    assert_raises_regex(RuntimeError, "INITIALIZATION_FAILED", cp.random.rand, 3)
    assert_array_equal((x + 1).get(), 2 * values + 1)
    assert_raises_regex(RuntimeError, "NoBinaryForGpu", cp.sort, x.ravel())
