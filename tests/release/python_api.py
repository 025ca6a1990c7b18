"""The Python package of release 0.1.0, with every keyword. Run it with `pytest --pitchwise`."""

import os

import numpy as np
import pytest

import pitchwise

SOURCE = np.arange(6, dtype=np.int32).reshape(2, 3)


@pytest.fixture
def dst():
    return np.zeros_like(SOURCE)


def test_names():
    assert {"Plan", "copy", "copy_blocks", "copy_many", "fill"} <= set(pitchwise.__all__)
    assert pitchwise.__version__.count(".") == 2


def test_plugin_has_started_the_checker():
    assert "libpitchwise_redirect" in os.environ["LD_AUDIT"]


def test_copy(dst):
    pitchwise.copy(dst, SOURCE[::-1])
    assert dst.tolist() == [[3, 4, 5], [0, 1, 2]]
    pitchwise.copy(dst=dst, src=SOURCE, stream=None)
    assert dst.tolist() == SOURCE.tolist()


def test_copy_many(dst):
    pitchwise.copy_many(pairs=[(dst[0], SOURCE[1]), (dst[1], SOURCE[0])], stream=None)
    assert dst.tolist() == [[3, 4, 5], [0, 1, 2]]


def test_copy_blocks(dst):
    pitchwise.copy_blocks(dst, SOURCE, [0], np.array([1]))
    pitchwise.copy_blocks(dst=dst, src=SOURCE, dst_index=[2], src_index=[1], axis=1, stream=None)
    assert dst.tolist() == [[3, 4, 1], [0, 0, 4]]


def test_fill(dst):
    pitchwise.fill(dst, 7)
    pitchwise.fill(dst[0], np.int32(8))
    pitchwise.fill(dst=dst[:, 0], value=b"\xff" * 4, stream=None)
    assert dst.tolist() == [[-1, 8, 8], [-1, 7, 7]]


def test_plan(dst):
    plan = pitchwise.Plan(pairs=[(dst[1], dst[0])])
    dst[0] = 1
    plan.run()
    assert dst.tolist() == [[1, 1, 1]] * 2
    dst[0] = 2
    plan.run(stream=None)
    assert dst.tolist() == [[2, 2, 2]] * 2


def test_exceptions(dst):
    with pytest.raises(ValueError):
        pitchwise.copy(dst, SOURCE.T)
    with pytest.raises(TypeError):
        pitchwise.copy(dst, SOURCE.astype(np.float32))
    with pytest.raises(IndexError):
        pitchwise.copy_blocks(dst, SOURCE, [-1], [0])
    with pytest.raises(OverflowError):
        pitchwise.fill(dst, 1 << 40)
