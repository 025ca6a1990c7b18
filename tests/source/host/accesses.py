"""Reads a download before it has waited, unless it has a second argument.

The first says through what: ctypes, which holds the interpreter's lock, or NumPy, which drops it.
"""

import ctypes as c
import importlib
import sys

SIZE = 1 << 16
cuda = c.CDLL("libcuda.so.1")
context, device, pinned, word = (c.c_void_p() for _ in range(4))
cuda.cuInit(0)
cuda.cuDevicePrimaryCtxRetain(c.byref(context), 0)
cuda.cuCtxSetCurrent(context)
cuda.cuMemAlloc_v2(c.byref(device), c.c_size_t(SIZE))
cuda.cuMemAllocHost_v2(c.byref(pinned), c.c_size_t(SIZE))
host = (c.c_uint8 * SIZE).from_address(pinned.value)
numpy = importlib.import_module("numpy") if sys.argv[1] == "numpy" else None

cuda.cuMemsetD8Async(device, 1, c.c_size_t(SIZE), None)
cuda.cuMemcpyDtoHAsync_v2(pinned, device, c.c_size_t(SIZE), None)
# The stream sets a flag for the host, and then waits for its answer.
if len(sys.argv) > 2:
    cuda.cuMemAllocHost_v2(c.byref(word), c.c_size_t(8))
    flags = (c.c_uint32 * 2).from_address(word.value)
    flags[:] = 0, 0
    cuda.cuStreamWriteValue32_v2(None, word, 1, 0)
    cuda.cuStreamWaitValue32_v2(None, c.c_void_p(word.value + 4), 1, 0)
    while flags[0] == 0:
        pass
    flags[1] = 1
total = numpy.frombuffer(host, numpy.uint8).sum() if numpy else sum(host)  # sum
assert total == SIZE
cuda.cuCtxSynchronize()
cuda.cuDevicePrimaryCtxReset_v2(0)
