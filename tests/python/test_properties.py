"""Random shapes, views, axes and types, against NumPy."""

import warnings

import numpy as np
import samefold as sf
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import assert_like_numpy, assert_same_bits

TYPES = ["bool", "int8", "uint16", "int64", "float32", "float64", "complex64"]


@st.composite
def views(draw, types=TYPES, least_side=0, least_rank=0):
    """Transposed, reversed and stepped, with small whole values so that sums are exact."""
    shape = draw(
        arrays.array_shapes(min_dims=least_rank, max_dims=3, min_side=least_side, max_side=7)
    )
    generator = np.random.default_rng(draw(st.integers(0, 99)))
    whole = generator.integers(-3, 4, shape).astype(draw(st.sampled_from(types)))
    steps = tuple(slice(None, None, draw(st.sampled_from([1, -1, 2]))) for _ in shape)
    return np.asarray(whole[steps]).transpose(draw(st.permutations(range(len(shape)))))


def axes_of(x):
    return st.none() | arrays.valid_tuple_axes(x.ndim)


@given(views(), st.sampled_from(["sum", "any", "all"]), st.booleans(), st.data())
def test_exact_reductions(x, name, keepdims, data):
    options = {"axis": data.draw(axes_of(x)), "keepdims": keepdims}
    if data.draw(st.booleans()):
        options["where"] = data.draw(arrays.arrays(bool, x.shape[-1:]))
    assert_like_numpy(getattr(sf, name)(x, **options), getattr(np, name)(x, **options))


@given(
    views(["float32", "float64"], least_side=1),
    st.sampled_from(["nanmean", "nanvar", "nanstd", "nanmin", "nanmax"]),
    st.data(),
)
def test_nan_forms(x, name, data):
    x[x == 3] = np.nan
    axis = data.draw(axes_of(x))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        assert_like_numpy(getattr(sf, name)(x, axis), getattr(np, name)(x, axis))


@given(views(TYPES[:-1], 1, 1), st.sampled_from(["argmin", "argmax", "cumsum"]), st.data())
def test_functions_of_one_axis(x, name, data):
    axis = data.draw(st.none() | st.integers(-x.ndim, x.ndim - 1))
    assert_like_numpy(getattr(sf, name)(x, axis), getattr(np, name)(x, axis))


@given(st.lists(st.integers(0, 5), max_size=200), st.integers(0, 99))
def test_each_bin_has_the_bits_of_its_elements_alone(keys, seed):
    keys = np.array(keys, int)
    x = np.random.default_rng(seed).standard_normal(len(keys), np.float32)
    expected = np.array([sf.sum(x[keys == key]) for key in range(6)])
    assert_same_bits(sf.group_reduce(x, keys, "sum", size=6), expected)
