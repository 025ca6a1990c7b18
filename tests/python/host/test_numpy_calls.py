"""The calls and options that NumPy has too, and those for block tables and for other bases."""

import contextlib
import math
import threading
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pitchwise
from pitchwise import Plan, concatenate, copy, copy_blocks, fill, put, stack, take
from views import cuts, dtypes, noise, shapes

small_shapes = shapes(1).filter(lambda shape: 0 < math.prod(shape) < 500)


def draw_indexing(data, unique):
    """The cuts of an array and of the list of its picked blocks, the indices, and the axis."""
    shape, dtype = data.draw(small_shapes), data.draw(dtypes)
    axis = data.draw(st.none() | st.integers(-len(shape), len(shape) - 1))
    count = math.prod(shape) if axis is None else shape[axis]
    sizes = [(), (0,), (1,), (3,), (2, 2), (2, 1, 3)]
    size = data.draw(st.sampled_from([s for s in sizes if not unique or math.prod(s) <= count]))
    random = np.random.default_rng(data.draw(st.integers(0, 9)))
    indices = np.asarray(random.choice(count, size, not unique))
    indices -= data.draw(st.sampled_from([0, count]))
    listed = np.take(np.empty(shape), indices, axis).shape
    given_as = data.draw(st.sampled_from([indices, indices.astype(np.int16), indices.tolist()]))
    return data.draw(cuts(shape, dtype)), data.draw(cuts(listed, dtype)), indices, given_as, axis


@given(st.data(), st.booleans())
def test_take(data, overlapping):
    array, out, indices, given_as, axis = draw_indexing(data, unique=False)
    memory = noise(max(array.room, out.room))
    source = memory if overlapping else noise(array.room, 1)
    wanted = memory.copy()
    out.raw(wanted)[...] = np.take(array.raw(source), indices, axis)
    target = out.of(memory)
    assert take(array.of(source), given_as, axis, out=target) is target
    assert_array_equal(memory, wanted)


@given(st.data())
def test_put(data):
    array, values, indices, given_as, axis = draw_indexing(data, unique=True)
    memory, source = noise(array.room), noise(values.room, 1)
    wanted = memory.copy()
    if axis is None:
        where = np.unravel_index(indices % math.prod(array.shape), array.shape)
    else:
        where = (slice(None),) * (axis % len(array.shape)) + (indices,)
    array.raw(wanted)[where] = values.raw(source)
    put(array.of(memory), given_as, values.of(source), axis)
    assert_array_equal(memory, wanted)


@given(st.data(), small_shapes, dtypes, st.sampled_from(["stack", "concatenate", "flat"]))
def test_stack_and_concatenate(data, shape, dtype, kind):
    axis = None if kind == "flat" else data.draw(st.integers(-len(shape), len(shape) - 1))
    parts = []
    for _ in range(data.draw(st.integers(1, 3))):
        own = list(shape)
        own[axis or 0] = own[axis or 0] if kind == "stack" else data.draw(st.integers(0, 3))
        parts.append(data.draw(cuts(tuple(own), dtype, repeats=True)))
    sources = [(part, noise(part.room, seed + 1)) for seed, part in enumerate(parts)]
    theirs, ours = (np.stack, stack) if kind == "stack" else (np.concatenate, concatenate)
    joined = theirs([part.raw(source) for part, source in sources], axis)
    out = data.draw(cuts(joined.shape, dtype))
    memory = noise(out.room)
    wanted = memory.copy()
    out.raw(wanted)[...] = joined
    ours((part.of(source) for part, source in sources), axis, out=out.of(memory))
    assert_array_equal(memory, wanted)


def test_stacking_rows_of_the_output_reads_them_first():
    rows = np.arange(12).reshape(4, 3)
    wanted = rows[::-1].copy()
    assert_array_equal(stack(rows[::-1], out=rows), wanted)


@pytest.mark.parametrize("shape", [(), (3,), (4, 1), (1, 1, 4, 3), (1,)])
def test_broadcast(shape):
    source, targets = noise(shape), np.zeros((3, 4, 3), np.uint8)
    copy(targets[0], source, broadcast=True)
    pitchwise.copy_many([(targets[1], source)], broadcast=True)
    Plan([(targets[2], source)], broadcast=True).run()
    wanted = np.empty_like(targets[0])
    np.copyto(wanted, source)
    assert (targets == wanted).all()


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0)])
@pytest.mark.parametrize("dtype", ["u1", ">u2", "f4"])
def test_fill_with_a_pixel(order, dtype):
    image = np.zeros((40, 40, 40), dtype).transpose(order)
    wanted = image.copy()
    wanted[2:, :, :3] = 255, 0, 7
    fill(image[2:, :, :3], pixel=(255, 0, 7))
    assert_array_equal(image, wanted)


def test_block_tables_with_missing_entries():
    cache, table = np.arange(12).reshape(6, 2), np.array([[5, 1, -1], [0, -1, -1]], np.int32)
    out = take(cache, table, 0, out=np.full((2, 3, 2), 99), skip_missing=True)
    assert_array_equal(out, np.where(table[..., None] < 0, 99, cache[table]))
    other = np.zeros_like(cache)
    put(other, table, out, 0, skip_missing=True)
    assert other[:, 1].tolist() == [1, 3, 0, 0, 0, 11]
    copy_blocks(other, cache, [[2, -1, 2], [3, 3, 3]], table, skip_missing=True)
    assert other[:, 1].tolist() == [1, 3, 11, 1, 0, 11]
    copy_blocks(other, cache, table[:, :1], [[2], [3]], tables=True)
    assert other[:, 1].tolist() == [7, 3, 11, 1, 0, 5]


def test_a_table_may_be_a_list_of_arrays():
    out = take(np.arange(9), [np.array([4, 2]), np.array([0, 8])], out=np.zeros((2, 2), int))
    assert out.tolist() == [[4, 2], [0, 8]]


def test_indices_that_another_thread_changes_stay_within_the_arrays():
    count = 300_000
    source, target, indices = np.ones(count, "u1"), np.zeros(count, "u1"), np.arange(count)
    done = threading.Event()

    def meddle():
        while not done.is_set():
            indices[-1:] = 1 << 40
            time.sleep(0)
            indices[-1:] = count - 1
            time.sleep(0)

    meddler = threading.Thread(target=meddle)
    meddler.start()
    for _ in range(100):
        with contextlib.suppress(IndexError):
            copy_blocks(target, source, indices, indices)
    done.set()
    meddler.join()
    assert target[:-1].all()


def test_a_base_may_be_broadcast():
    target, rows = np.zeros((3, 4)), np.broadcast_to(np.arange(4.0), (3, 4))
    plan = Plan([(target[1], rows[2])], bases=(target, rows))
    plan.run(bases=(target, np.broadcast_to(np.ones(4), (3, 4))))
    assert target.sum(axis=1).tolist() == [0, 4, 0]


def test_a_plan_runs_on_other_bases():
    grid, faces = np.zeros((5, 5, 5)), np.zeros((2, 5, 5))
    pack = Plan([(faces[0], grid[..., 0]), (faces[1], grid[-1])], bases=(faces, grid))
    other_grid, other_faces = np.arange(125.0).reshape(5, 5, 5), np.ones((2, 5, 5))
    pack.run(bases=(other_faces, other_grid))
    assert_array_equal(other_faces, [other_grid[..., 0], other_grid[-1]])
    assert not faces.any()
    square = np.arange(25.0).reshape(5, 5)
    Plan([(faces[0], faces[1].T)]).run(bases=(square, square.T))
    assert_array_equal(square, np.arange(25.0).reshape(5, 5).T)


def test_a_large_transposition_fits_a_small_stack():
    source = np.broadcast_to(noise((6000, 6000)), (4, 6000, 6000)).transpose(0, 2, 1)
    target = np.zeros(source.shape, np.uint8)
    usual = threading.stack_size(52 << 10)
    thread = threading.Thread(target=copy, args=(target, source))
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert_array_equal(target[3, ::97], source[3, ::97])


def test_thread_count():
    default = pitchwise.thread_count()
    pitchwise.set_thread_count(default + 3)
    assert pitchwise.thread_count() == default + 3
    pitchwise.set_thread_count(0)
    for count in (-1, 1025, 2**70):
        with pytest.raises(ValueError, match=str(count)):
            pitchwise.set_thread_count(count)
    assert pitchwise.thread_count() == default


ONES = np.ones((4, 3))
ENDLESS = []
ENDLESS.append(ENDLESS)
REFUSALS = [
    (lambda d: take(ONES, [0, 1, 2, 4], 0, out=d), IndexError, "indices[3] is 4"),
    (lambda d: take(ONES, np.array([0, 1, 2, -5]), 0, out=d), IndexError, "indices[3] is -5"),
    (lambda d: take(ONES, [0, 1, 2, -2], 0, out=d, skip_missing=True), IndexError, "is -2"),
    (lambda d: take(ONES, np.full(4, 2**64 - 1, "u8"), 0, out=d), IndexError, str(2**64 - 1)),
    (lambda d: take(ONES, [0, 1, 2, 3], out=d), ValueError, "axis=None need (4,)"),
    (lambda d: take(ONES, [[0, 1], [2]], out=d), ValueError, "rows of 2 and of 1"),
    (lambda d: take(ONES, [[0, 1], 2], out=d), ValueError, "2 in the place of a row"),
    (lambda d: take(ONES, ENDLESS, out=d), TypeError, "not an integer"),
    (lambda d: take(ONES, np.ones(4, bool), 0, out=d), TypeError, "dtype bool"),
    (lambda d: take(ONES, [0], 2, out=d), ValueError, "no axis 2"),
    (
        lambda d: put(d, [[0, 1], [2, -4]], ONES.reshape(2, 2, 3), 0),
        ValueError,
        "[1, 1] are both 0",
    ),
    (lambda d: stack([ONES[0]] * 3, out=d), ValueError, "the arrays make 3 along axis 0"),
    (lambda d: stack([ONES[0], ONES], out=d), ValueError, "arrays[1] has shape (4, 3)"),
    (lambda d: stack([ONES[0], ONES[0].astype("f4")], out=d), TypeError, "arrays[1] has dtype"),
    (lambda d: stack([], out=d), ValueError, "arrays is empty"),
    (lambda d: concatenate([ONES, ONES], out=d), ValueError, "make 8"),
    (lambda d: concatenate([ONES[:2], ONES[0]], out=d), ValueError, "arrays[1] has shape (3,)"),
    (lambda d: concatenate([ONES], None, out=d), ValueError, "not one axis"),
    (lambda d: copy(d, ONES[:2], broadcast=True), ValueError, "cannot be broadcast to (4, 3)"),
    (lambda d: fill(d, (1, 2, 3)), TypeError, "cannot fill"),
    (lambda d: fill(d, pixel=(1, 2)), ValueError, "pixel has 2 values"),
    (lambda d: fill(d.T, pixel=(1, 2, 3, "4")), TypeError, "cannot fill"),
    (lambda d: fill(d, 1, pixel=(1, 2, 3)), TypeError, "either a value or a pixel"),
    (lambda d: copy_blocks(d, ONES, [[0]], [0], tables=True), ValueError, "shape (1, 1)"),
    (lambda d: copy_blocks(d, ONES, [[0]], [[-1]], tables=True), IndexError, "[0, 0] is -1"),
    (lambda d: Plan([(d, ONES)]).run(bases=(d, ONES[::-1])), ValueError, "strides (-24, 8)"),
    (lambda d: Plan([(d, ONES)]).run(bases=(d, ONES.view("i8"))), TypeError, "dtype int64"),
    (lambda d: Plan(zip(d, ONES, strict=True)).run(bases=(d, ONES)), ValueError, "of 4 pairs"),
    (lambda d: Plan([(d, ONES)], bases=(d[1:], ONES)), ValueError, "not lie within bases[0]"),
    (lambda d: Plan([(d[1], ONES[1])], bases=(d[::2], ONES)), ValueError, "bases[0] has gaps"),
]


@pytest.mark.parametrize(("call", "kind", "words"), REFUSALS)
def test_a_refusal_names_its_cause_and_writes_nothing(call, kind, words):
    target = np.zeros((4, 3))
    with pytest.raises(kind) as refusal:
        call(target)
    assert words in str(refusal.value)
    assert not target.any()
