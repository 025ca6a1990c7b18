"""Taichi: a stencil, a shared array, the prefix sum, and print."""

import numpy as np
import taichi as ti
from numpy.testing import assert_array_equal

ti.init(arch=ti.cuda, enable_fallback=False, offline_cache=False)
SIDE, BLOCK = 64, 64
values = np.random.default_rng(1).integers(0, 9, (SIDE, SIDE)).astype(np.int32)


@ti.kernel
def stencil(out: ti.types.ndarray(), grid: ti.types.ndarray()):
    for y, x in ti.ndrange((1, SIDE - 1), (1, SIDE - 1)):
        out[y, x] = grid[y - 1, x] + grid[y + 1, x] + grid[y, x - 1] + grid[y, x + 1]


@ti.kernel
def mirror_rows(out: ti.types.ndarray(), grid: ti.types.ndarray()):
    ti.loop_config(block_dim=BLOCK)
    for index in range(4 * BLOCK):
        row = ti.simt.block.SharedArray((BLOCK,), ti.i32)
        row[index % BLOCK] = grid[index // BLOCK, index % BLOCK]
        ti.simt.block.sync()
        out[index // BLOCK, index % BLOCK] = row[BLOCK - 1 - index % BLOCK]
        ti.simt.block.sync()


@ti.kernel
def say(number: int):
    print("twice", number, "is", 2 * number)


result = np.zeros_like(values)
stencil(result, values)
wanted = values[:-2, 1:-1] + values[2:, 1:-1] + values[1:-1, :-2] + values[1:-1, 2:]
assert_array_equal(result[1:-1, 1:-1], wanted)

mirror_rows(result, values)
assert_array_equal(result[:4], values[:4, ::-1])

sums = ti.field(ti.i32, values.size)
sums.from_numpy(values.ravel())
ti.algorithms.PrefixSumExecutor(values.size).run(sums)
assert_array_equal(sums.to_numpy(), values.cumsum())

say(21)
ti.sync()
