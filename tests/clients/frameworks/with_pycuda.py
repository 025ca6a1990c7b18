"""PyCUDA: a kernel from source, arrays and a reduction, and pinned, managed and pooled memory."""

import numpy as np
import pycuda.autoinit  # noqa: F401
from numpy.testing import assert_allclose, assert_array_equal
from pycuda import compiler, driver, gpuarray, tools

module = compiler.SourceModule(
    "__global__ void add(int* out, const int* in) { out[threadIdx.x] += in[threadIdx.x]; }"
)
add = module.get_function("add")
values = np.arange(1000, dtype=np.int32)
block = (values.size, 1, 1)

sums = values.copy()
add(driver.InOut(sums), driver.In(values), block=block)
assert_array_equal(sums, 2 * values)

stream = driver.Stream()
pinned = tools.PageLockedMemoryPool().allocate(values.shape, values.dtype)
pinned[:] = values
pooled = tools.DeviceMemoryPool().allocate(values.nbytes)
managed = driver.managed_zeros_like(values, driver.mem_attach_flags.GLOBAL)
driver.memcpy_htod_async(pooled, pinned, stream)
add(managed, np.uintp(int(pooled)), block=block, stream=stream)
stream.synchronize()
assert_array_equal(managed, values)
# The pools must go while the context is there.
del pinned, pooled

reals = values.astype(np.float32) % 7
array = gpuarray.to_gpu(reals)
assert_array_equal((2 * array + array).get(), 3 * reals)
assert_allclose(gpuarray.sum(array).get(), reals.sum())
assert_allclose(gpuarray.dot(array, array).get(), reals @ reals)
