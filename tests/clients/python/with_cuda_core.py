"""cuda-core: buffers from a pool, passed between streams, and a kernel, on two devices."""

from pathlib import Path

import numpy as np
from cuda.core import Device, LaunchConfig, LegacyPinnedMemoryResource, ObjectCode, launch
from model import expect_same, noise

SIZE = (1 << 20) + 13


def pinned(contents):
    buffer = LegacyPinnedMemoryResource().allocate(SIZE)
    view = np.from_dlpack(buffer).view(np.uint8)
    view[:] = contents
    return buffer, view


def round_trip(device):
    device.set_current()
    writer, reader = device.create_stream(), device.create_stream()
    wanted = noise(SIZE)
    source, _ = pinned(wanted)
    result, got = pinned(0)
    first, second = (device.allocate(SIZE, stream=writer) for _ in range(2))
    first.copy_from(source, stream=writer)
    first.copy_to(second, stream=writer)
    reader.wait(writer.record())
    second.copy_to(result, stream=reader)
    reader.sync()
    expect_same(f"a round trip on device {device.device_id}", got, wanted)

    second.fill(0x3C, stream=reader)
    second.copy_to(result, stream=reader)
    reader.sync()
    expect_same("a fill", got, np.full(SIZE, 0x3C, np.uint8))
    first.close(reader)
    second.close(reader)


def run_kernel(device, kernel):
    stream = device.create_stream()
    wanted = noise(SIZE).copy()
    buffer, got = pinned(wanted)
    launch(stream, LaunchConfig(grid=(2, 3, 4), block=(5, 6, 7)), kernel, np.uint32(3), buffer)
    stream.sync()
    wanted[: 24 * 210] += (3 * np.arange(24 * 210)).astype(np.uint8)
    expect_same(f"a kernel on device {device.device_id}", got, wanted)


devices = Device(0), Device(1)
code = ObjectCode.from_ptx((Path(__file__).parents[1] / "number.ptx").read_bytes())
for each in devices:
    round_trip(each)
    run_kernel(each, code.get_kernel("number"))
