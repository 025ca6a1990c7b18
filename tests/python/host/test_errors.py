"""Each refusal names its cause, and nothing is written."""

import ctypes

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

from pitchwise import Plan, copy, copy_blocks, copy_many, fill
from views import Lent

ONES = np.ones((4, 3), np.float32)


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


class OnRocm(Lent):
    def __dlpack_device__(self):
        return 10, 0


class Copying(Lent):
    def __dlpack__(self, **options):
        return ONES.__dlpack__(copy=True, **options)


class Either(ctypes.Union):
    _fields_ = (("number", ctypes.c_uint32), ("real", ctypes.c_float))


def overlaid(array):
    return array.view({"names": ["a", "b", "c"], "formats": ["f4"] * 3, "offsets": [0, 0, 8]})


def padded(array):
    return array.view("f4,f4,f4")[["f0", "f2"]]


REFUSALS = [
    (lambda d: copy(d, ONES.T), ValueError, "dst has shape (4, 3), but src has shape (3, 4)"),
    (lambda d: copy(d, ONES[0]), ValueError, "src has shape (3,)"),
    (lambda d: copy(d, ONES.astype("i4")), TypeError, "dtype float32, but src has dtype int32"),
    (lambda d: copy(d, ONES.astype(">f4")), TypeError, "big-endian float32"),
    (lambda d: copy(d.view("S4"), ONES.view("U1")), TypeError, "nothing is converted"),
    (lambda d: copy(read_only(d), ONES), ValueError, "dst is read-only"),
    (lambda d: copy(Lent(read_only(d)), ONES), ValueError, "dst is read-only"),
    (lambda d: copy(d, ONES.astype(object)), TypeError, "src has dtype object"),
    (lambda d: copy(np.zeros(1, "i4,O"), np.zeros(1, "i4,O")), TypeError, "objects"),
    (lambda d: copy(padded(d), padded(ONES)), TypeError, "cover 8 of its 12 bytes"),
    (lambda d: copy(memoryview(padded(d)), memoryview(padded(ONES))), TypeError, "cover 8 of"),
    (lambda d: copy(overlaid(d), overlaid(ONES)), TypeError, "cover 8 of its 12 bytes"),
    (lambda d: copy(d[0].view("u4"), (Either * 3)()), TypeError, "what its elements hold"),
    (lambda d: Plan([(d, Copying(ONES))]), BufferError, "src of pair 0 lends only a copy"),
    (lambda d: fill(d.view("i4"), np.datetime64(3, "ns")), TypeError, "cannot fill int32"),
    (lambda d: copy_blocks(d, ONES, [np.True_], [0]), TypeError, "not an integer"),
    (lambda d: copy_blocks(d, ONES, {0, 1}, [0, 1]), TypeError, "not a list"),
    (lambda d: copy(d, ONES.tolist()), TypeError, "src is of type list"),
    (lambda d: copy(None, ONES), TypeError, "dst is of type NoneType"),
    (lambda d: copy(d, OnRocm(ONES)), ValueError, "device type 10"),
    (lambda d: copy(d, ONES, stream=5), ValueError, "no array is on a GPU"),
    (lambda d: copy(as_strided(d, (4, 3), (4, 4)), ONES), ValueError, "overlap"),
    (lambda d: copy_many([(d, ONES), (d, ONES[1:])]), ValueError, "src of pair 1 has shape (3, 3)"),
    (lambda d: copy_many([(d[:2], ONES[:2]), (d[1:], ONES[1:])]), ValueError, "entry 1"),
    (lambda d: copy_many([(d, ONES), (d,)]), ValueError, "pair 1 has 1 items"),
    (lambda d: copy_many([d[:2]]), TypeError, "pair 0 is of type"),
    (lambda d: Plan([(d, ONES), (d, ONES)]), ValueError, "entry 1"),
    (lambda d: copy_blocks(d, ONES, [0, 4], [0, 1]), IndexError, "dst_index[1] is 4"),
    (lambda d: copy_blocks(d, ONES, [0, 1], np.array([0, -1])), IndexError, "src_index[1] is -1"),
    (lambda d: copy_blocks(d, ONES, [2**70], [0]), IndexError, f"is {2**70}"),
    (lambda d: copy_blocks(d, ONES, [2, 0, 2], [0, 1, 2]), ValueError, "[2] are both 2"),
    (lambda d: copy_blocks(d, ONES, [0, 1], [0]), ValueError, "src_index has length 1"),
    (lambda d: copy_blocks(d, ONES, [True], [0]), TypeError, "True, not an integer"),
    (lambda d: copy_blocks(d, ONES, np.ones(1), [0]), TypeError, "dtype float64"),
    (lambda d: copy_blocks(d, ONES, np.ones((1, 1), int), [0]), ValueError, "not one axis"),
    (lambda d: copy_blocks(d, ONES, 0, 0), TypeError, "dst_index is 0, not a list"),
    (lambda d: copy_blocks(d, ONES[:, :2], [0], [0]), ValueError, "only axis 0 may differ"),
    (lambda d: copy_blocks(d, ONES, [0], [0], axis=2), ValueError, "no axis 2"),
    (lambda d: copy_blocks(read_only(d), ONES, [0], [0]), ValueError, "read-only"),
    (lambda d: fill(read_only(d), 1), ValueError, "read-only"),
    (lambda d: fill(d, 1e39), OverflowError, "out of range for float32"),
    (lambda d: fill(d.view("u1"), 256), OverflowError, "256 is out of range for uint8"),
    (lambda d: fill(d.view("i4"), 1.5), TypeError, "cannot fill int32 with 1.5"),
    (lambda d: fill(d, b"abc"), ValueError, "value has 3 bytes"),
]


@pytest.mark.parametrize(("call", "kind", "words"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_refusal(call, kind, words):
    target = np.zeros_like(ONES)
    with pytest.raises(kind) as caught:
        call(target)
    assert words in str(caught.value)
    assert not target.any()


def test_a_repeat_among_few_of_many_blocks():
    target = np.zeros(1000)
    with pytest.raises(ValueError, match=r"dst_index\[0\] and dst_index\[2\] are both 900"):
        copy_blocks(target, np.ones(1), [900, 5, 900], [0, 0, 0])
    assert not target.any()
