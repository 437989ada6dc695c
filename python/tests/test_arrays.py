"""Arrays of the kinds that have broken other libraries."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from places import everywhere, typed
from producer import Producer
from reference import assert_indices, assert_same

import hipthrust as ht

TABLE = np.random.default_rng(3).integers(-50, 50, (6, 8), np.int32)
only_rocm = pytest.mark.parametrize("place", ["rocm"], indirect=True)


@everywhere
@pytest.mark.parametrize("view", [TABLE.T, TABLE[:, ::2], TABLE[::-1], np.broadcast_to(TABLE[0], (3, 8))])
def test_strides_count(place, view):
    assert_same(place, ht.sort(place.put(view)), np.sort(view, stable=True))


@pytest.mark.parametrize("form", [{"null_strides": True}, {"padding": 5}, {"version": None}, {"flags": 1}])
def test_each_form_of_a_dlpack_tensor_is_read(form):
    np.testing.assert_array_equal(ht.sort(Producer(TABLE, **form)), np.sort(TABLE), strict=True)


@everywhere
@pytest.mark.parametrize("axis", [0, 1])
def test_an_axis_of_length_zero(place, axis):
    x = np.empty((3, 0), np.int32)
    assert_same(place, ht.sort(place.put(x), axis=axis), x)


@everywhere
def test_the_sides_of_repeats(place):
    a, v = place.put(np.int32([1, 4, 4, 6])), place.put(np.int32([4]))
    assert_indices(place, ht.searchsorted(a, v), [1])
    assert_indices(place, ht.searchsorted(a, v, side="right"), [3])


@everywhere
def test_nans_do_not_split_runs(place):
    assert_same(place, ht.unique(place.put(np.float32([2, np.nan, 2, np.nan, 1]))), np.float32([1, 2, np.nan]))


@typed(["bool", "bfloat16"])
def test_types_with_codes_of_their_own(place, dtype):
    assert_same(place, ht.sort(place.put(np.array([1, 0, 1, 0], dtype))), np.array([0, 0, 1, 1], dtype))


def test_what_numpy_cannot_export_is_read_as_numpy_reads_it():
    unaligned = np.frombuffer(b"\0" + TABLE.tobytes(), np.int32, offset=1)
    packed = np.rec.fromarrays([TABLE[0].astype("i1"), TABLE[1]]).f1
    for x in (TABLE.astype(">i4"), unaligned, packed, TABLE.tolist(), range(5, 0, -1)):
        np.testing.assert_array_equal(ht.sort(x), np.sort(x))


def test_out_may_overlap_x_or_share_a_table():
    memory = np.arange(10, 0, -1)
    ht.sort(memory[:-1], out=memory[1:])
    assert memory.tolist() == [10, *range(2, 11)]
    table = np.array([[3, 0], [1, 0], [2, 0]])
    ht.sort(table[:, 0], return_indices=True, out=(table[:, 0], table[:, 1]))
    assert table.tolist() == [[1, 1], [2, 2], [3, 0]]
    x = np.array([3, 1, 2])
    assert ht.sort(x, return_indices=True, out=(np.empty(3, int), x))[0].tolist() == [1, 2, 3]
    assert x.tolist() == [1, 2, 0]


def test_a_call_keeps_no_array_alive():
    x = TABLE.copy()
    before = sys.getrefcount(x)
    ht.unique(x, return_inverse=True)
    ht.sort(x, axis=0, out=x)
    with pytest.raises(ValueError, match="bits"):
        ht.sort(x, bits=33)
    assert sys.getrefcount(x) == before


def test_other_threads_run_during_a_sort():
    x = np.random.default_rng(4).random(4_000_000)
    started, done, interval = threading.Event(), threading.Event(), sys.getswitchinterval()

    def sort():
        started.set()
        ht.sort(x, out=x)
        done.set()

    # Python now switches threads only where one lets go of the GIL.
    sys.setswitchinterval(100)
    try:
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(sort)
            started.wait()
            assert not done.is_set()
            running.result()
    finally:
        sys.setswitchinterval(interval)


@everywhere
def test_many_threads_sort_at_once(place):
    inputs = [np.random.default_rng(seed).integers(0, 999, 1500, np.int32) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        for x, result in zip(inputs, pool.map(ht.sort, map(place.put, inputs)), strict=True):
            assert_same(place, result, np.sort(x))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_sorts():
    x = np.random.default_rng(5).random(500_000)
    ht.sort(x)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(ht.sort, (x,)).get(60), np.sort(x))


@only_rocm
def test_rocms_default_stream_is_asked_for_as_zero(place):
    x = place.put(TABLE)
    ht.sort(x)
    assert x.stream == 0


@only_rocm
def test_the_runtime_that_another_package_loaded_is_used(place):
    program = """
import os, numpy, producer, hipthrust
producer.hip()
del os.environ["HIPTHRUST_HIP_PATH"], os.environ["HIPTHRUST_DEVICE"]
print(producer.download(hipthrust.sort(producer.Rocm(numpy.int32([3, 1, 2])))))
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parent, text=True)
    assert output == "[1 2 3]\n"
