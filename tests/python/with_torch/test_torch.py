import numpy as np
import pytest
import torch

import pitchwise


@pytest.mark.parametrize("name", ["bool", "int64", "bfloat16", "float8_e4m3fn", "complex64"])
def test_copy(name):
    source = torch.arange(60).reshape(3, 4, 5).to(getattr(torch, name)).permute(2, 0, 1)[1::2]
    target = torch.empty(source.shape, dtype=source.dtype)
    pitchwise.copy(target, source)
    assert torch.equal(target.view(torch.uint8), source.contiguous().view(torch.uint8))


def test_to_and_from_numpy():
    array, tensor = np.zeros((3, 2), np.float32), torch.zeros(3, 2)
    pitchwise.copy(array, torch.arange(6.0).reshape(2, 3).T)
    pitchwise.copy(tensor, array[::-1])
    assert tensor.tolist() == [[2, 5], [1, 4], [0, 3]]


def test_blocks():
    source, target = torch.rand(2, 9, 4), torch.rand(2, 5, 4)
    wanted = target.clone()
    wanted[:, [4, 0]] = source[:, [8, 8]]
    pitchwise.copy_blocks(target, source, torch.tensor([4, 0]), torch.tensor([8, 8]), axis=1)
    assert torch.equal(target, wanted)


@pytest.mark.parametrize("value", [0.1, -3, 1.00390625, 1.01171875, float("inf"), torch.tensor(2)])
def test_bfloat16_is_rounded_as_by_pytorch(value):
    filled = torch.zeros(3, dtype=torch.bfloat16)
    pitchwise.fill(filled, value)
    assert torch.equal(filled, torch.full_like(filled, float(value)))


def test_take_put_stack_and_concatenate():
    source, index = torch.rand(9, 4), torch.tensor([[8, 0], [-2, 3]])
    taken = pitchwise.take(source, index, 0, out=torch.empty(2, 2, 4))
    assert torch.equal(taken, source[index])
    pitchwise.put(source, index.int(), -taken, 0)
    assert torch.equal(source[index], -taken)
    parts = [torch.rand(3, 2), torch.rand(2, 3).T]
    assert torch.equal(pitchwise.stack(parts, 1, out=torch.empty(3, 2, 2)), torch.stack(parts, 1))
    assert torch.equal(pitchwise.concatenate(parts, out=torch.empty(6, 2)), torch.cat(parts))


def test_tensors_with_no_memory_of_their_own():
    target = torch.zeros(2, 2)
    with pytest.raises(BufferError, match="layout"):
        pitchwise.copy(target, torch.ones(2, 2).to_sparse())
    with pytest.raises(ValueError, match="meta"):
        pitchwise.copy(target, torch.ones(2, 2, device="meta"))
    with pytest.raises(BufferError, match="gradient"):
        pitchwise.copy(target, torch.nn.Parameter(torch.ones(2, 2)))
    assert not target.any()


def test_tensors_whose_bytes_are_not_their_values():
    target, number = torch.zeros(2, dtype=torch.complex64), torch.full((2,), 1 + 2j)
    with pytest.raises(BufferError, match="conjugate"):
        pitchwise.copy(target, number.conj())
    with pytest.raises(BufferError, match="resolve_neg"):
        pitchwise.copy(target.real, number.conj().imag)
    with pytest.raises(BufferError, match="gradient"):
        pitchwise.copy(target.real, torch.ones(2, requires_grad=True))
    assert not target.any()
