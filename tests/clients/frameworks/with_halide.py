"""Halide: a blur through shared memory, and a histogram by atomics."""

import halide as hl
import numpy as np
from numpy.testing import assert_array_equal

target = hl.Target("host-cuda-cuda_capability_80")
pixels = np.random.default_rng(1).integers(0, 256, (66, 130)).astype(np.int32)
image = hl.Buffer(pixels)
x, y, xo, yo, xi, yi = (hl.Var(name) for name in ("x", "y", "xo", "yo", "xi", "yi"))


def realised(function, extents):
    buffer = function.realize(extents, target)
    buffer.copy_to_host()
    return np.array(buffer)


across, blurred = hl.Func("across"), hl.Func("blurred")
across[x, y] = image[x, y] + image[x + 1, y] + image[x + 2, y]
blurred[x, y] = across[x, y] + across[x, y + 1] + across[x, y + 2]
blurred.gpu_tile(x, y, xo, yo, xi, yi, 16, 8)
across.compute_at(blurred, xo).gpu_threads(x, y)
windows = np.lib.stride_tricks.sliding_window_view(pixels, (3, 3))
assert_array_equal(realised(blurred, [128, 64]), windows.sum((2, 3)))

histogram, each = hl.Func("histogram"), hl.RDom(image)
histogram[x] = 0
histogram[hl.clamp(image[each.x, each.y], 0, 255)] += 1
histogram.gpu_tile(x, xo, xi, 64)
histogram.update().atomic().gpu_blocks(each.y).gpu_threads(each.x)
assert_array_equal(realised(histogram, [256]), np.bincount(pixels.ravel(), minlength=256))
