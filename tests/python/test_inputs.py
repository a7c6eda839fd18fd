"""All that can stand for a NumPy array."""

import array
import gc
import weakref

import numpy as np
import pytest
import samefold as sf
from support import X, assert_like_numpy, assert_same_bits, pairwise_sum


def test_lists_numbers_and_buffers():
    assert_like_numpy(sf.sum([[1, 2], [3, 4]], 0), np.array([4, 6]))
    assert_like_numpy(sf.sum(2.5), np.float64(2.5))
    assert_like_numpy(sf.sum(np.float64(2.5), 0), np.float64(2.5))
    assert_like_numpy(sf.sum([]), np.float64(0))
    assert_like_numpy(sf.sum(array.array("f", [1, 2, 3])), np.float32(6))
    assert_same_bits(sf.sum(memoryview(X), 0), pairwise_sum(X))


def test_byte_swapped():
    assert_same_bits(sf.sum(X.astype(">f4"), 0), pairwise_sum(X))


def test_misaligned_field_of_a_record():
    records = np.zeros(X.shape, [("tag", "u1"), ("x", "f4")])
    records["x"] = X
    assert_same_bits(sf.sum(records["x"], 0), pairwise_sum(X))


def test_misaligned_start():
    x = np.frombuffer(b"?" + X.tobytes(), "f4", offset=1).reshape(X.shape)
    assert_same_bits(sf.sum(x, 0), pairwise_sum(X))


def test_memory_mapped(tmp_path):
    np.save(tmp_path / "x.npy", X)
    assert_same_bits(sf.sum(np.load(tmp_path / "x.npy", mmap_mode="r"), 0), pairwise_sum(X))


def test_broadcast_view():
    x = np.broadcast_to(X[0], (12, 5))
    assert_same_bits(sf.sum(x, 0), pairwise_sum(x))


def test_bfloat16():
    x = X.astype(pytest.importorskip("ml_dtypes").bfloat16)
    found = sf.sum(x, 0)
    assert found.dtype == x.dtype
    assert found.tobytes() == pairwise_sum(x.astype("f4")).astype(x.dtype).tobytes()


def test_a_call_keeps_no_reference():
    x = X.copy()
    watched = [weakref.ref(x), weakref.ref(sf.sum(x, 0))]
    del x
    gc.collect()
    assert [reference() for reference in watched] == [None, None]


@pytest.mark.parametrize(
    ("x", "error", "words"),
    [
        (["a"], TypeError, "no type str"),
        (None, TypeError, "no type object"),
        (np.ones(2, np.longdouble), TypeError, "no type float128"),
        (np.ones(2, "m8[s]"), TypeError, "no type timedelta"),
        (np.ma.masked_less(X, 0), TypeError, "where=~x.mask"),
        (np.ones((1,) * 17), ValueError, "17 axes; the limit is 16"),
        (np.ones((1,) * 40), ValueError, "40 axes; the limit is 16"),
    ],
)
def test_what_is_refused(x, error, words):
    with pytest.raises(error, match=words):
        sf.sum(x)
