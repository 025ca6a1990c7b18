"""tinygrad: training, a convolution, a half-precision product, and two devices."""

import numpy as np
from numpy.testing import assert_allclose
from tinygrad import Context, Device, Tensor, nn

random = np.random.default_rng(1)


def numbers(*shape, dtype=np.float32):
    return random.integers(-4, 5, shape).astype(dtype)


def train():
    Tensor.manual_seed(1)
    inputs = numbers(64, 8) / 4
    wanted = Tensor(np.abs(inputs).sum(1, keepdims=True))
    first, second = nn.Linear(8, 32), nn.Linear(32, 1)
    optimiser = nn.optim.SGD(nn.state.get_parameters([first, second]), lr=0.02)
    losses = []
    with Context(TRAINING=1):
        for _ in range(20):
            optimiser.zero_grad()
            loss = (second(first(Tensor(inputs)).relu()) - wanted).square().mean().backward()
            losses.append(loss.item())
            optimiser.step()
    assert losses[-1] < losses[0] / 10, losses


def convolve():
    image, weights = numbers(1, 3, 16, 16), numbers(4, 3, 3, 3)
    windows = np.lib.stride_tricks.sliding_window_view(image, (3, 3), (2, 3))
    wanted = np.einsum("ncyxij,ocij->noyx", windows, weights)
    assert_allclose(Tensor(image).conv2d(Tensor(weights)).numpy(), wanted)


def multiply_halves():
    a, b = numbers(64, 64, dtype=np.float16), numbers(64, 64, dtype=np.float16)
    assert_allclose((Tensor(a) @ Tensor(b)).numpy(), a.astype(np.float32) @ b)


def shard():
    values = numbers(32, 16)
    spread = Tensor(values).shard(("CUDA:0", "CUDA:1"), axis=0)
    assert_allclose((spread * 2).sum(0).numpy(), 2 * values.sum(0))


assert Device.DEFAULT == "CUDA"
for case in (train, convolve, multiply_halves, shard):
    case()
