"""Arrays on "cuda:0". They run with --pitchwise, so the drop-in is the driver and races fail."""

import ctypes
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from cuda.bindings import driver as cu
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pitchwise
from views import NUMBERS, Lent, block_moves, move_blocks, noise, pairs

numbers = st.sampled_from(NUMBERS).map(np.dtype)


def ok(result):
    assert result[0] == cu.CUresult.CUDA_SUCCESS
    return result[-1]


@pytest.fixture(autouse=True, scope="module")
def context():
    ok(cu.cuInit(0))
    ok(cu.cuCtxSetCurrent(ok(cu.cuDevicePrimaryCtxRetain(0))))


@pytest.fixture
def stream():
    handle = ok(cu.cuStreamCreate(cu.CUstream_flags.CU_STREAM_NON_BLOCKING))
    yield handle
    ok(cu.cuStreamDestroy(handle))


@contextmanager
def uploaded(content):
    """Device memory as an array, which only serves to describe views and is never read."""
    address = ok(cu.cuMemAlloc(content.size))
    ok(cu.cuMemcpyHtoD(address, content, content.size))
    ok(cu.cuCtxSynchronize())
    yield np.frombuffer((ctypes.c_uint8 * content.size).from_address(int(address)), np.uint8)
    ok(cu.cuMemFree(address))


def download(memory):
    content = np.zeros(memory.size, np.uint8)
    ok(cu.cuMemcpyDtoH(content, memory.ctypes.data, memory.size))
    return content


class OnGpu(Lent):
    def __init__(self, array, ordinal=0):
        super().__init__(array)
        self.ordinal, self.streams = ordinal, []

    def __dlpack__(self, stream, **options):
        if stream == -1:
            raise BufferError("not every library takes that")
        self.streams.append(stream)
        return super().__dlpack__(**options)

    def __dlpack_device__(self):
        return 2, self.ordinal


@settings(max_examples=40)
@given(pairs(numbers), st.sampled_from(["up", "down", "within"]))
def test_copy(pair, direction):
    dst, src = pair
    target, source = noise(dst.room), noise(src.room, 1)
    wanted = target.copy()
    dst.raw(wanted)[...] = src.raw(source)
    with uploaded(target) as to, uploaded(source) as origin:
        pitchwise.copy(
            dst.of(target) if direction == "down" else OnGpu(dst.of(to)),
            src.of(source) if direction == "up" else OnGpu(src.of(origin)),
        )
        assert_array_equal(target if direction == "down" else download(to), wanted)


@settings(max_examples=20)
@given(block_moves(numbers))
def test_copy_blocks(moves):
    dst, src, *indices, axis = moves
    wanted, source = noise(dst.room), noise(src.room, 1)
    with uploaded(wanted) as to, uploaded(source) as origin:
        move_blocks(dst.raw(wanted), src.raw(source), *indices, axis)
        pitchwise.copy_blocks(OnGpu(dst.of(to)), OnGpu(src.of(origin)), *indices, axis=axis)
        assert_array_equal(download(to), wanted)


def test_take_stack_pixels_and_other_bases():
    table = np.array([[3, -1], [0, 2]])
    with uploaded(np.arange(48, dtype=np.uint8)) as memory:
        cache, out, other = memory.reshape(3, 4, 4)
        pitchwise.fill(OnGpu(out), pixel=[9, 8, 7, 6])
        rows = OnGpu(out.reshape(2, 2, 4))
        pitchwise.take(OnGpu(cache), table, 0, out=rows, skip_missing=True)
        wanted = [[12, 13, 14, 15], [9, 8, 7, 6], [0, 1, 2, 3], [8, 9, 10, 11]]
        assert download(memory).reshape(3, 4, 4)[1].tolist() == wanted
        pitchwise.stack([OnGpu(row) for row in out], 1, out=OnGpu(other))
        pitchwise.Plan([(OnGpu(out), OnGpu(cache))]).run(bases=(OnGpu(cache), OnGpu(other)))
        assert download(memory).reshape(3, 4, 4)[0].T.tolist() == wanted


def test_numpy_indices_in_managed_memory_are_checked():
    address = ok(cu.cuMemAllocManaged(16, cu.CUmemAttach_flags.CU_MEM_ATTACH_GLOBAL))
    indices = np.frombuffer((ctypes.c_int64 * 2).from_address(int(address)), np.int64)
    indices[:] = -1, 0
    with uploaded(np.arange(6, dtype=np.uint8)) as memory:
        pitchwise.take(OnGpu(memory[:4]), indices, out=OnGpu(memory[4:]))
        indices[:] = 1, 2
        pitchwise.copy_blocks(OnGpu(memory), OnGpu(memory), indices, [0, 1])
        assert download(memory).tolist() == [0, 0, 1, 3, 3, 0]
    ok(cu.cuMemFree(address))


def test_work_is_queued_on_the_callers_stream(stream):
    with uploaded(np.zeros(100, np.uint8)) as memory:
        gate, a, b, c = memory[:4], *(OnGpu(part) for part in memory[4:].reshape(3, 32))
        plan = pitchwise.Plan([(c, b)])
        ok(cu.cuStreamWaitValue32(stream, gate.ctypes.data, 1, 0))
        pitchwise.fill(a, 7, stream=int(stream))
        pitchwise.copy(b, a, stream=int(stream))
        plan.run(stream=int(stream))
        assert a.streams == [int(stream)] * 2
        assert cu.cuStreamQuery(stream)[0] == cu.CUresult.CUDA_ERROR_NOT_READY
        ok(cu.cuStreamWriteValue32(0, gate.ctypes.data, 1, 0))
        ok(cu.cuStreamSynchronize(stream))
        assert download(memory)[4:].tolist() == [7] * 96


@pytest.fixture
def torch(monkeypatch, stream):
    """Stands in for PyTorch, whose current device is not that of its tensors."""
    cuda = SimpleNamespace(current=1, current_stream=lambda _: int(stream))

    @contextmanager
    def device(ordinal):
        before, cuda.current = cuda.current, ordinal
        yield
        cuda.current = before

    class Tensor(OnGpu):
        def is_neg(self):
            return False

        def __dlpack__(self, stream, **options):
            if cuda.current != self.ordinal:
                raise BufferError("it is not on the current device")
            return super().__dlpack__(stream, **options)

    cuda.device = device
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(Tensor=Tensor, cuda=cuda))
    return sys.modules["torch"]


def test_calls_join_a_capture_of_a_device_that_is_not_current(torch, stream):
    with uploaded(np.zeros(64, np.uint8)) as memory, uploaded(np.zeros(16, np.uint8)) as table:
        a, b, c, d = (torch.Tensor(part) for part in memory.reshape(4, 2, 8))
        indices = torch.Tensor(table.view(np.int64))
        ok(cu.cuStreamBeginCapture(stream, cu.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL))
        pitchwise.fill(a, 7)
        pitchwise.fill(torch.Tensor(memory[8:16]), 8)
        pitchwise.copy(b, a)
        pitchwise.Plan([(c, b)]).run()
        pitchwise.copy_blocks(d, c, [1, 0], indices, skip_missing=True)
        graph = ok(cu.cuGraphInstantiate(ok(cu.cuStreamEndCapture(stream)), 0))
        assert not download(memory).any()
        ok(cu.cuMemcpyHtoD(table.ctypes.data, np.array([-1, 1]), 16))
        ok(cu.cuCtxSynchronize())
        ok(cu.cuGraphLaunch(graph, stream))
        ok(cu.cuStreamSynchronize(stream))
        assert download(memory)[::8].tolist() == [7, 8, 7, 8, 7, 8, 8, 0]
        assert torch.cuda.current == 1


def test_refusals():
    with uploaded(np.zeros(8, np.uint8)) as memory:
        with pytest.raises(ValueError, match="src is on cuda:1, but another array is on cuda:0"):
            pitchwise.copy(OnGpu(memory), OnGpu(memory, 1))
        with pytest.raises(ValueError, match="indices must be on the host"):
            pitchwise.copy_blocks(OnGpu(memory), b"x", OnGpu(memory[:1]), [0])
        with pytest.raises(ValueError, match="except for copy_blocks"):
            pitchwise.take(OnGpu(memory), OnGpu(memory.view(np.int64)), out=OnGpu(memory[:1]))
        with pytest.raises(TypeError, match="not a CUDA stream"):
            pitchwise.fill(OnGpu(memory), 1, stream="fast")
        assert not download(memory).any()
