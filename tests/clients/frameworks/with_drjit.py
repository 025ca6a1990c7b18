"""Dr.Jit: arithmetic, a gather, a scatter with sums, a prefix sum and a derivative."""

import drjit as dr
import numpy as np
from drjit.cuda.ad import Float, UInt32
from numpy.testing import assert_allclose

values = np.random.default_rng(1).integers(0, 9, 5000).astype(np.float32)
x = Float(values)
index = dr.arange(UInt32, values.size)
assert_allclose(dr.gather(Float, dr.sqrt(x), values.size - 1 - index), np.sqrt(values[::-1]), 1e-6)

bins = dr.zeros(Float, 9)
dr.scatter_add(bins, 1, UInt32(x))
assert_allclose(bins, np.bincount(values.astype(int)))
assert_allclose(dr.cumsum(x), values.cumsum())

dr.enable_grad(x)
dr.backward(dr.sum(x * x))
assert_allclose(x.grad, 2 * values)
