"""Waits for the drop-ins' queued work, since a kernel is judged only once it has run."""

import ctypes
import os

_NOT_INITIALIZED = 3


def _if_loaded(name: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(name, mode=os.RTLD_NOLOAD)
    except OSError:
        return None


def _drain_cuda(cuda: ctypes.CDLL) -> None:
    # The failure of any other call would itself be a finding.
    status = cuda.cuCtxGetDevice(ctypes.byref(ctypes.c_int()))
    if status == _NOT_INITIALIZED:
        return
    if status == 0:
        cuda.cuCtxSynchronize()
    count, flags, active = ctypes.c_int(), ctypes.c_uint(), ctypes.c_int()
    cuda.cuDeviceGetCount(ctypes.byref(count))
    for device in range(count.value):
        cuda.cuDevicePrimaryCtxGetState(device, ctypes.byref(flags), ctypes.byref(active))
        context = ctypes.c_void_p()
        if active and cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), device) == 0:
            cuda.cuCtxSynchronize_v2(context)
            cuda.cuDevicePrimaryCtxRelease_v2(device)


def drain() -> None:
    """It leaves the current context and device alone, and loads no driver."""
    if cuda := _if_loaded("libcuda.so.1"):
        _drain_cuda(cuda)
    for major in (5, 6, 7):
        if hip := _if_loaded(f"libamdhip64.so.{major}"):
            hip.hipDeviceSynchronize()
