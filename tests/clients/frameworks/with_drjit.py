"""Dr.Jit: arithmetic, a gather, a scatter with sums, a prefix sum, a derivative and a texture."""

import drjit as dr
import numpy as np
from drjit.cuda.ad import Array2f, Float, TensorXf, Texture2f, UInt32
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

# It samples with the device's texture unit, or else with its own arithmetic.
picture = TensorXf(values[:4800].reshape(40, 40, 3))
places = Array2f(np.random.default_rng(2).uniform(-1, 2, (2, 1000)).astype(np.float32))
for wrap in (dr.WrapMode.Repeat, dr.WrapMode.Clamp, dr.WrapMode.Mirror):
    by_unit, by_arithmetic = (
        np.array(Texture2f(picture, use_accel=accel, wrap_mode=wrap).eval(places))
        for accel in (True, False)
    )
    assert_allclose(by_unit, by_arithmetic, atol=8 / 256)
    assert (by_unit != by_arithmetic).any(), "the unit's weights have 8 bits"
