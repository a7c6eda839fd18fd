"""NumPy's reductions and their arguments."""

import inspect

import numpy as np
import pytest
import samefold as sf
from support import HOLES, MASK, X, assert_like_numpy, assert_same_bits, normal, pairwise_sum

WITH_NAN_FORM = ["sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax"]


@pytest.mark.parametrize("name", [*WITH_NAN_FORM, "any", "all", "count_nonzero"])
def test_each_function_agrees_with_numpy(name):
    x = np.where(MASK, X, 0) if name in ("any", "all", "count_nonzero") else X
    assert_like_numpy(getattr(sf, name)(x, 0), getattr(np, name)(x, 0))


@pytest.mark.parametrize("name", WITH_NAN_FORM)
def test_each_nan_form_agrees_with_numpy(name):
    assert_like_numpy(getattr(sf, "nan" + name)(HOLES, 0), getattr(np, "nan" + name)(HOLES, 0))


@pytest.mark.parametrize("name", [*WITH_NAN_FORM, "cumsum", "cumprod"])
def test_the_parameters_are_numpys(name):
    def parameters(function):
        listed = inspect.signature(function).parameters.values()
        return [(each.name, each.kind) for each in listed if each.name != "mean"]

    assert parameters(getattr(sf, name)) == parameters(getattr(np, name))
    assert parameters(getattr(sf, "nan" + name)) == parameters(getattr(np, name))


@pytest.mark.parametrize("order", [1, 2, np.inf])
def test_vector_norm(order):
    assert_like_numpy(sf.vector_norm(X, 0, ord=order), np.linalg.vector_norm(X, axis=0, ord=order))


def test_logsumexp_does_not_overflow():
    assert_like_numpy(sf.logsumexp(X + 500, 0), np.logaddexp.reduce(X + 500, 0))


def test_a_sum_has_the_bits_of_the_fixed_order():
    x = normal(1001, 5)
    assert_same_bits(sf.sum(x, 0), pairwise_sum(x))
    assert sf.sum(x, 0).tobytes() != x.sum(0).tobytes()


@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 1), (-1,), (), np.int64(1)])
def test_axes(axis, keepdims):
    assert_like_numpy(sf.sum(X, axis, keepdims=keepdims), np.sum(X, axis, keepdims=keepdims))


@pytest.mark.parametrize(
    ("x", "dtype"), [(X, np.float64), (X * 9, "int32"), (MASK, None), (X + 1j * X, None)]
)
def test_result_types(x, dtype):
    assert_like_numpy(sf.sum(x, 0, dtype), np.sum(x, 0, dtype))


def test_ddof_and_correction():
    assert_like_numpy(sf.var(X, 0, ddof=1), np.var(X, 0, ddof=1))
    assert_same_bits(sf.var(X, 0, correction=1.0), sf.var(X, 0, ddof=1))


def test_where():
    assert_like_numpy(sf.mean(X, 0, where=MASK), np.mean(X, 0, where=MASK))
    assert_like_numpy(sf.mean(X, 0, where=MASK.tolist()), np.mean(X, 0, where=MASK))
    assert_same_bits(sf.mean(X, 0, where=True), sf.mean(X, 0))


def test_initial():
    assert_like_numpy(sf.max(X, 0, initial=1), np.max(X, 0, initial=1))
    assert_like_numpy(sf.max(X[:0], 0, initial=1), np.max(X[:0], 0, initial=1))
    x = X.copy()
    sf.max(x, 0, out=x[0], initial=1)
    assert_like_numpy(x[0], np.max(X, 0, initial=1))


@pytest.mark.parametrize("dtype", ["f4", "f8", ">f4"])
def test_out_is_filled_and_returned(dtype):
    out = np.empty(5, dtype)
    assert sf.sum(X, 0, out=out) is out
    np.testing.assert_array_equal(out, pairwise_sum(X.astype(out.dtype.name)))


def test_out_may_be_wider_than_a_picked_element():
    np.testing.assert_array_equal(sf.max(X, 0, out=np.empty(5)), X.max(0))


def test_out_may_overlap_the_input():
    x = X.copy()
    sf.sum(x, 0, out=x[3])
    assert_same_bits(x[3], pairwise_sum(X))


def test_slices_with_nothing_in_them_are_reported_as_numpy_reports_them():
    x = np.where(np.arange(5) == 2, np.nan, X)
    with pytest.warns(RuntimeWarning, match="All-NaN slice") as caught:
        assert np.isnan(sf.nanmax(x, 0)).tolist() == [False, False, True, False, False]
    assert caught[0].filename == __file__
    with pytest.warns(RuntimeWarning, match="Mean of empty slice"):
        assert np.isnan(sf.mean(X[:0], 0)).all()
    with pytest.raises(ValueError, match="All-NaN slice"):
        sf.nanargmin(x, 0)


def test_an_unsigned_out_does_not_hide_a_slice_of_only_nan():
    out = np.empty(5, "u1")
    assert_same_bits(sf.nanargmin(X, 0, out), X.argmin(0).astype("u1"))
    with pytest.raises(ValueError, match="All-NaN slice"):
        sf.nanargmin(np.where(np.arange(5) == 2, np.nan, X), 0, out)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: sf.sum(X, 2), np.exceptions.AxisError, "out of bounds"),
        (lambda: sf.sum(X, (0, -2)), ValueError, "repeated axis"),
        (lambda: sf.sum(X, 0.0), TypeError, "integer"),  # type: ignore[arg-type]
        (lambda: sf.sum(X, True), TypeError, "bool"),
        (lambda: sf.min(X[:0], 0), ValueError, "empty axis"),
        (lambda: sf.max(X + 1j), TypeError, "no order"),
        (lambda: sf.mean(X, dtype=int), TypeError, "floating type"),
        (lambda: sf.sum(X + 1j, dtype=float), TypeError, "choose a part"),
        (lambda: sf.var(X, dtype=complex), TypeError, "real floating type"),
        (lambda: sf.sum(X, dtype="nonsense"), TypeError, "nonsense"),
        (lambda: sf.sum(X, 0, out=np.empty(4, "f4")), ValueError, r"shape \(4,\)"),
        (lambda: sf.sum(X, 0, out=np.empty(5, int)), TypeError, "cannot hold"),
        (lambda: sf.sum(X, 0, out=normal(5)), ValueError, "read-only"),
        (lambda: sf.sum(X, 0, out=[0.0] * 5), TypeError, "must be an array"),
        (lambda: sf.sum(X[0], where=MASK), ValueError, "does not broadcast"),
        (lambda: sf.sum(X, where=X), TypeError, "must be bool"),
        (lambda: sf.sum(X, 0, initial=X[0]), TypeError, "must be a number"),
        (lambda: sf.var(X, ddof=0.5), ValueError, "whole number"),
        (lambda: sf.var(X, ddof=1, correction=1), ValueError, "simultaneously"),
        (lambda: sf.vector_norm(X, ord=3), ValueError, "1, 2 or inf"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()
