"""cuda-core: a kernel from source, on memory of pinned and managed pools and on virtual memory."""

import numpy as np
from cuda import core
from model import expect_same

COUNT = 1000
SOURCE = """
template <class T>
__global__ void add(T* out, const T* in, T amount) { out[threadIdx.x] = in[threadIdx.x] + amount; }
"""

device = core.Device()
device.set_current()
stream = device.create_stream()
program = core.Program(SOURCE, "c++", core.ProgramOptions(arch=f"sm_{device.arch}"))
kernel = program.compile("cubin", name_expressions=["add<int>"]).get_kernel("add<int>")

pinned = core.PinnedMemoryResource().allocate(4 * COUNT, stream=stream)
managed = core.ManagedMemoryResource().allocate(4 * COUNT, stream=stream)
options = core.VirtualMemoryResourceOptions()
virtual = core.VirtualMemoryResource(device, config=options).allocate(4 * COUNT)
stream.sync()
np.from_dlpack(pinned).view(np.int32)[:] = np.arange(COUNT)

config = core.LaunchConfig(grid=1, block=COUNT)
core.launch(stream, config, kernel, virtual, pinned, np.int32(3))
core.launch(stream, config, kernel, managed, virtual, np.int32(4))
stream.sync()
got = np.from_dlpack(managed).view(np.int32)
expect_same("a kernel from source", got, np.arange(COUNT, dtype=np.int32) + 7)
for buffer in (pinned, managed, virtual):
    buffer.close(stream)
stream.sync()
