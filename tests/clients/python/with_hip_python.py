"""hip-python: pitched copies and memsets, and a copy through an array."""

import numpy as np
from hip import hip
from model import expect_same, noise, ok

UP = hip.hipMemcpyKind.hipMemcpyHostToDevice
DOWN = hip.hipMemcpyKind.hipMemcpyDeviceToHost


def pitched_copy():
    source, wanted = noise(41, 301), noise(50, 512)
    got = np.zeros_like(wanted)
    target = ok(hip.hipMalloc(wanted.nbytes))
    stream = ok(hip.hipStreamCreate())
    ok(hip.hipMemcpy(target, wanted, wanted.nbytes, UP))
    ok(hip.hipMemcpy2DAsync(target, 512, source, 301, 283, 41, UP, stream))
    ok(hip.hipMemset2DAsync(target, 512, 0x5A, 17, 45, stream))
    ok(hip.hipMemcpyAsync(got, target, got.nbytes, DOWN, stream))
    ok(hip.hipStreamSynchronize(stream))
    ok(hip.hipStreamDestroy(stream))
    ok(hip.hipFree(target))
    wanted[:41, :283] = source[:, :283]
    wanted[:45, :17] = 0x5A
    expect_same("hipMemcpy2DAsync and hipMemset2DAsync", got, wanted)


def through_array():
    source, got = noise(30, 200), noise(20, 150)
    wanted = got.copy()
    unsigned = hip.hipChannelFormatKind.hipChannelFormatKindUnsigned
    element = hip.hipChannelFormatDesc(x=32, y=0, z=0, w=0, f=unsigned)
    array = ok(hip.hipMallocArray(element, 48, 30, 0))
    ok(hip.hipMemcpy2DToArray(array, 0, 0, source, 200, 192, 30, UP))
    ok(hip.hipMemcpy2DFromArray(got, 150, array, 8, 4, 120, 18, DOWN))
    ok(hip.hipFreeArray(array))
    wanted[:18, :120] = source[4:22, 8:128]
    expect_same("a window of an array", got, wanted)


pitched_copy()
through_array()
