"""The Python step of scripts/gpu-check. It needs only NumPy, and uses PyTorch if that sees a GPU.

Usage: on_card.py --list | NAME. The status is 77 if the check cannot be made here.
"""

import ctypes
import os
import sys

import numpy as np

import pitchwise


def skip(why):
    print("skipped:", why)
    sys.exit(77)


class DeviceArray:
    """Plain device memory with DLPack. Its NumPy array only describes it, and is never read."""

    def __init__(self, content):
        self.driver = ctypes.CDLL(os.environ.get("PITCHWISE_CUDA_DRIVER", "libcuda.so.1"))
        context, self.address = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        size = ctypes.c_size_t(content.nbytes)
        self.call("cuMemAlloc_v2", ctypes.byref(self.address), size)
        self.call("cuMemcpyHtoD_v2", self.address, content.ctypes, size)
        self.call("cuCtxSynchronize")
        memory = (ctypes.c_uint8 * content.nbytes).from_address(self.address.value)
        self.array = np.frombuffer(memory, content.dtype).reshape(content.shape)

    def call(self, name, *arguments):
        assert getattr(self.driver, name)(*arguments) == 0, name

    def read(self):
        content = np.empty(self.array.shape, self.array.dtype)
        self.call("cuMemcpyDtoH_v2", content.ctypes, self.address, ctypes.c_size_t(content.nbytes))
        return content

    def __dlpack__(self, **_):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return 2, 0


def check_copies():
    image = np.arange(300 * 70, dtype=np.float32).reshape(300, 70)
    turned, again = DeviceArray(np.zeros((70, 300), np.float32)), np.zeros_like(image)
    pitchwise.copy(turned, image.T)
    np.testing.assert_array_equal(turned.read(), image.T)
    pitchwise.Plan([(again.T, turned)]).run()
    np.testing.assert_array_equal(again, image)


def check_block_tables():
    cache, table = np.arange(64 * 512).reshape(64, 512), np.arange(63, 0, -2)
    for indices in table, DeviceArray(table.copy()):
        out = DeviceArray(np.zeros((32, 512), cache.dtype))
        pitchwise.copy_blocks(out, DeviceArray(cache), range(32), indices)
        np.testing.assert_array_equal(out.read(), cache[table])


def torch_with(gpus):
    try:
        import torch
    except ImportError:
        skip("there is no PyTorch")
    if torch.cuda.device_count() < gpus:
        skip(f"PyTorch sees fewer than {gpus} GPUs")
    return torch


def check_torch_streams():
    torch = torch_with(1)
    for stream in torch.cuda.default_stream(), torch.cuda.Stream():
        with torch.cuda.stream(stream):
            pinned = torch.rand(64, 16384).pin_memory()
            cache, order = torch.zeros(64, 16384, device="cuda"), torch.randperm(64)
            pitchwise.copy_blocks(cache, pinned, range(64), order)
            turned = torch.empty(16384, 64, device="cuda")
            pitchwise.copy(turned, (cache * 2).T)
            assert torch.equal(turned.T.cpu(), pinned[order] * 2)


def check_torch_graph():
    torch = torch_with(1)
    cache, out = torch.rand(64, 512, device="cuda"), torch.zeros(2, 8, 512, device="cuda")
    table, slots = torch.arange(8, device="cuda"), torch.arange(8, device="cuda")
    plan, graph = pitchwise.Plan([(out[1], out[0])]), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        pitchwise.copy_blocks(out[0], cache, slots, table)
        plan.run()
    table += 40
    graph.replay()
    assert torch.equal(out[1], cache[40:48])


def check_torch_other_gpu():
    torch = torch_with(2)
    source, target = torch.rand(9, 7, device="cuda:1"), torch.empty(7, 9, device="cuda:1")
    pitchwise.copy(target, source.T)
    assert torch.equal(target, source.T) and torch.cuda.current_device() == 0


if __name__ == "__main__":
    if sys.argv[1] == "--list":
        print(*(name for name in list(globals()) if name.startswith("check_")), sep="\n")
    else:
        print(sys.argv[1])
        globals()[sys.argv[1]]()
