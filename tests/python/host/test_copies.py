"""Every call against NumPy. Whole blocks of memory are compared, so the gaps count too."""

import array
import ctypes
import gc
import sys
import threading
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pitchwise
from views import NUMBERS, Lent, block_moves, cuts, dtypes, move_blocks, noise, pairs, shapes


@given(pairs(), st.booleans())
def test_copy(pair, overlapping):
    dst, src = pair
    memory = noise(max(dst.room, src.room))
    source = memory if overlapping else noise(src.room, 1)
    wanted = memory.copy()
    dst.raw(wanted)[...] = src.raw(source)
    pitchwise.copy(dst.of(memory), src.of(source))
    assert_array_equal(memory, wanted)


@given(pairs(st.sampled_from(NUMBERS).map(np.dtype)), st.sampled_from([Lent, memoryview]))
def test_copy_between_protocols(pair, lend):
    dst, src = pair
    memory, source = noise(dst.room), noise(src.room, 1)
    wanted = memory.copy()
    dst.raw(wanted)[...] = src.raw(source)
    pitchwise.copy(Lent(dst.of(memory)), lend(src.of(source)))
    assert_array_equal(memory, wanted)


@given(st.lists(pairs(), max_size=5), st.booleans())
def test_batches_read_all_sources_first(cut_pairs, planned):
    room = max((cut.room for pair in cut_pairs for cut in pair), default=0)
    memory = noise((len(cut_pairs), room))
    views = [(dst.of(memory[i]), src.of(memory[i - 1])) for i, (dst, src) in enumerate(cut_pairs)]
    run = pitchwise.Plan(iter(views)).run if planned else lambda: pitchwise.copy_many(views)
    for seed in (1, 2):
        memory[...] = noise(memory.shape, seed)
        wanted = memory.copy()
        for i, (dst, src) in enumerate(cut_pairs):
            dst.raw(wanted[i])[...] = src.raw(memory[i - 1])
        run()
        assert_array_equal(memory, wanted)


@given(block_moves(), st.booleans(), st.sampled_from([None, "i8", "i4", "u1"]), st.booleans())
def test_copy_blocks(moves, overlapping, index_type, from_the_end):
    dst, src, *indices, axis = moves
    memory = noise(max(dst.room, src.room))
    source = memory if overlapping else noise(src.room, 1)
    wanted = memory.copy()
    move_blocks(dst.raw(wanted), src.raw(source), *indices, axis)
    if index_type:
        indices = [np.array(index[::-1], index_type)[::-1] for index in indices]
    axis -= len(dst.shape) * from_the_end
    pitchwise.copy_blocks(dst.of(memory), src.of(source), *indices, axis=axis)
    assert_array_equal(memory, wanted)


@given(st.tuples(shapes(), dtypes).flatmap(lambda drawn: cuts(*drawn)))
def test_fill_with_bytes(dst):
    memory, element = noise(dst.room), noise(dst.dtype.itemsize, 1).tobytes()
    wanted = memory.copy()
    dst.raw(wanted)[...] = np.void(element)
    pitchwise.fill(dst.of(memory), element)
    assert_array_equal(memory, wanted)


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        ("?", True),
        ("i1", -128),
        ("u8", 2**64 - 1),
        (">i2", -2),
        ("f2", 0.1),
        ("f4", 7),
        ("f4", np.float64(0.1)),
        ("f8", -0.0),
        ("f8", float("inf")),
        ("c8", 1 - 2j),
        (">c16", 0.5 + 3j),
    ],
)
def test_fill_with_a_number(dtype, value):
    filled = np.ones(5, dtype)
    pitchwise.fill(filled, value)
    assert filled.tobytes() == np.full(5, value, dtype).tobytes()


def test_large_transposition():
    source = noise((1500, 2 * 1111)).view(np.uint16)
    target = np.zeros((1111, 1500), np.uint16)
    pitchwise.copy(target, source.T)
    assert_array_equal(target, source.T)


def test_buffers_of_the_standard_library():
    target = bytearray(b"......")
    pitchwise.copy(memoryview(target)[::-2], b"abc")
    assert target == b".c.b.a"
    numbers = (ctypes.c_int32 * 3)()
    pitchwise.copy(numbers, array.array("i", [4, 5, 6]))
    assert list(numbers) == [4, 5, 6]


@pytest.mark.parametrize("lend", [memoryview, Lent])
def test_a_plan_holds_its_arrays_until_it_is_dropped(lend):
    source, target = np.arange(4), np.zeros(4, int)
    alive = weakref.ref(source)
    plan = pitchwise.Plan([(target, lend(source))])
    del source
    gc.collect()
    plan.run()
    assert target.tolist() == [0, 1, 2, 3]
    assert alive() is not None
    del plan
    assert alive() is None


def test_other_threads_run_during_a_copy():
    source, target = noise(8 << 20), np.zeros(8 << 20, np.uint8)
    go, seen = threading.Event(), []
    other = threading.Thread(target=lambda: (go.wait(), seen.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # only a call that lets go of the GIL hands it over
    try:
        other.start()
        go.set()
        for _ in range(2000):
            if not seen:
                pitchwise.copy(target, source)
        assert seen
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_equal_dtypes_that_print_differently():
    src = np.array([(1, 2.5), (3, 4.5)], "i4,f4")
    for dst in (np.zeros_like(src).view(np.recarray), np.zeros(2, np.dtype("i4,f4", align=True))):
        pitchwise.copy(dst, src)
        assert dst.tolist() == src.tolist()


@pytest.mark.parametrize(
    "value", [np.datetime64(3, "ns"), np.longdouble(1) / 3, np.array([(1, 2.5)], "i4,f4")[0]]
)
def test_fill_with_a_scalar_of_the_same_dtype(value):
    array = np.zeros(5, value.dtype)
    pitchwise.fill(array, value)
    assert (array == value).all()
