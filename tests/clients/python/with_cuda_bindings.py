"""cuda-bindings, which finds every call through cuGetProcAddress."""

import atexit
import os
import time

import numpy as np
from cuda.bindings import driver as cu
from model import expect_same, noise, ok

HOST = cu.CUmemorytype.CU_MEMORYTYPE_HOST
DEVICE = cu.CUmemorytype.CU_MEMORYTYPE_DEVICE


def upload(array):
    address = ok(cu.cuMemAlloc(array.nbytes))
    atexit.register(cu.cuMemFree, address)
    ok(cu.cuMemcpyHtoD(address, array, array.nbytes))
    ok(cu.cuCtxSynchronize())
    return int(address)


def download(address, like):
    array = np.zeros_like(like)
    ok(cu.cuMemcpyDtoH(array, address, array.nbytes))
    return array


def pitched_copy():
    source, wanted = noise(50, 301), noise(50, 512)
    target = upload(wanted)
    copy = cu.CUDA_MEMCPY2D()
    copy.srcMemoryType, copy.srcHost, copy.srcPitch = HOST, source.ctypes.data, 301
    copy.dstMemoryType, copy.dstDevice, copy.dstPitch = DEVICE, target, 512
    copy.srcXInBytes, copy.srcY, copy.dstXInBytes, copy.dstY = 7, 3, 19, 5
    copy.WidthInBytes, copy.Height = 283, 41
    ok(cu.cuMemcpy2D(copy))
    wanted[5:46, 19:302] = source[3:44, 7:290]
    expect_same("CUDA_MEMCPY2D", download(target, wanted), wanted)


def captured_graph():
    source, wanted = noise(4096), noise(16, 512)
    origin, target = upload(source), upload(wanted)
    stream = ok(cu.cuStreamCreate(0))
    ok(cu.cuStreamBeginCapture(stream, cu.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL))
    ok(cu.cuMemcpyDtoDAsync(target + 512, origin, source.nbytes, stream))
    ok(cu.cuMemsetD2D8Async(target + 3, 512, 0x5A, 100, 12, stream))
    graph = ok(cu.cuStreamEndCapture(stream))
    expect_same("a capture moves nothing", download(target, wanted), wanted)
    ok(cu.cuGraphLaunch(ok(cu.cuGraphInstantiate(graph, 0)), stream))
    ok(cu.cuStreamSynchronize(stream))
    wanted[1:9] = source.reshape(8, 512)
    wanted[:12, 3:103] = 0x5A
    expect_same("its graph does", download(target, wanted), wanted)


def default_stream():
    """Stream 0 waits for a blocked stream if it is the legacy one, and not if it is per-thread."""
    per_thread = os.environ.get("CUDA_PYTHON_CUDA_PER_THREAD_DEFAULT_STREAM") == "1"
    wanted = np.zeros(2, np.uint32)
    words = upload(wanted)
    blocked = ok(cu.cuStreamCreate(0))
    releaser = ok(cu.cuStreamCreate(cu.CUstream_flags.CU_STREAM_NON_BLOCKING))
    ok(cu.cuStreamWaitValue32(blocked, words, 1, 0))
    ok(cu.cuMemsetD32Async(words + 4, 77, 1, 0))
    if per_thread:
        ok(cu.cuStreamSynchronize(0))
    else:
        time.sleep(0.02)
        assert cu.cuStreamQuery(0)[0] == cu.CUresult.CUDA_ERROR_NOT_READY
    ok(cu.cuStreamWriteValue32(releaser, words, 1, 0))
    ok(cu.cuCtxSynchronize())
    wanted[:] = 1, 77
    kind = "per-thread" if per_thread else "legacy"
    expect_same(f"the {kind} default stream", download(words, wanted), wanted)


ok(cu.cuInit(0))
ok(cu.cuCtxSetCurrent(ok(cu.cuDevicePrimaryCtxRetain(ok(cu.cuDeviceGet(0))))))
pitched_copy()
captured_graph()
default_stream()
