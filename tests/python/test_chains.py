"""Chains of the caller's own have the bits of their steps, on every kind of array."""

import numpy as np
import pytest
import samefold as sf
from support import HOLES, MASK, X, assert_like_numpy, assert_same_bits, normal, pairwise_sum

CENTROIDS = normal(3, 5, seed=5)
MOMENTS = {"m": sf.Fold("mean", "x", axis=0), "s": sf.Fold("std", "x", axis=-2, ddof=1)}
SQUARE = normal(5, 5, seed=6)


def standardize(x, **options):
    return sf.map(["(x - m) / s", "s"], let=MOMENTS, x=x, **options)


def nearest(points, centroids):
    let = {"distance": sf.Fold("sum", "(p - c) * (p - c)", axis=-1)}
    return sf.reduce("argmin", "distance", let=let, p=points[:, None], c=centroids, axis=1)


def totals(x, w, **options):
    """Outputs that run along the second axis, the first, neither, and an input that broadcasts."""
    let = {
        "columns": sf.Fold("sum", "x", 0),
        "rows": sf.Fold("sum", "x", 1),
        "peak": sf.Fold("max", "rows"),
        "weights": sf.Fold("sum", "w"),
    }
    return sf.map(list(let), let=let, x=x, w=w, **options)


def test_a_map_has_the_bits_of_its_steps():
    found, deviations = standardize(X)
    assert_same_bits(deviations, sf.std(X, 0, ddof=1))
    assert_same_bits(found, (X - sf.mean(X, 0)) / deviations)


def test_a_mean_that_may_overflow():
    x = np.array([[3e38, 3e38], [1, 2]], np.float32)
    let = {"safe": sf.Fold("mean", "x", 1), "quick": sf.Fold("mean", "x", 1, may_overflow=True)}
    safe, quick = sf.map(list(let), let=let, x=x)
    assert_same_bits(safe, np.array([3e38, 1.5], np.float32))
    assert_same_bits(quick, np.array([np.inf, 1.5], np.float32))
    with pytest.raises(ValueError, match='step "s": only a mean'):
        sf.map("s", let={"s": sf.Fold("sum", "x", may_overflow=True)}, x=x)


def test_a_fold_of_a_fold():
    squares = np.square(X[:, None] - CENTROIDS)
    assert_same_bits(nearest(X, CENTROIDS), pairwise_sum(np.moveaxis(squares, -1, 0)).argmin(1))


@pytest.mark.thorough
def test_skip_nan_finish_and_an_expression_as_steps():
    let: dict[str, sf.Fold | str] = {
        "square": "x * x",
        "rms": sf.Fold("mean", "square", 0, skip_nan=True, finish="sqrt(result)"),
    }
    found = sf.reduce("max", "x / rms", let=let, x=HOLES, axis=0, skip_nan=True, keepdims=True)
    assert_like_numpy(found, np.nanmax(HOLES / np.sqrt(np.nanmean(HOLES**2, 0)), 0)[None])


@pytest.mark.parametrize("keepdims", [False, True])
def test_each_output_has_its_own_axes(keepdims):
    """The extents are equal, so they do not tell which axis was dropped."""
    found = totals(SQUARE, X[0], keepdims=keepdims)
    rows = sf.sum(SQUARE, 1, keepdims=keepdims)
    assert_same_bits(found[0], sf.sum(SQUARE, 0, keepdims=keepdims))
    assert_same_bits(found[1], rows)
    assert_same_bits(found[2], rows.max(keepdims=keepdims))
    assert_same_bits(found[3], sf.sum(X[:1], keepdims=keepdims))


def test_a_mask_and_out():
    out = np.ones((12, 5), "f4")
    found, deviations = standardize(X, where=MASK, out=[out, None])
    assert found is out
    assert_same_bits(deviations, sf.std(X, 0, ddof=1, where=MASK))
    assert_same_bits(out, np.where(MASK, (X - sf.mean(X, 0, where=MASK)) / deviations, 1))


@pytest.mark.thorough
def test_a_where_that_uses_steps():
    found = sf.reduce("sum", "x", let=MOMENTS, where="fabs(x - m) < s", x=X, axis=0)
    passes = abs(X - sf.mean(X, 0)) < sf.std(X, 0, ddof=1)
    assert_same_bits(found, sf.sum(X, 0, where=passes))


@pytest.mark.thorough
def test_a_step_with_a_type_is_stored_and_not_returned():
    let = {"share": sf.Fold("count", "x > 0", 0, finish="result / 12.0f", dtype="f2")}
    found = sf.map("x * share", let=let, x=X)
    assert_same_bits(found, X * (np.sum(X > 0, 0, "f4") / 12).astype("f2"))


def test_a_masked_chain_of_no_elements_still_runs():
    let = {"total": sf.Fold("sum", "x", 0)}
    assert_same_bits(sf.map("total + 1", let=let, x=X[:0], where=MASK[:0]), np.ones(5, "f4"))


def test_explain_names_the_steps():
    assert "distance" in sf.explain(nearest, X, CENTROIDS)


@pytest.mark.parametrize(
    ("let", "error", "words"),
    [
        ({"a": "b", "b": "x"}, ValueError, 'step "a" uses "b" before it is defined'),
        ({"x": "1"}, ValueError, '"x"'),
        ({"a": "x +* x"}, ValueError, 'value of step "a":1:'),
        ({"a": sf.Fold("sum", axis=2)}, np.exceptions.AxisError, 'step "a": axis 2'),
        ({"a": sf.Fold("total")}, ValueError, 'step "a": there is no operator'),
        ({"a": sf.Fold("sum", dtype=object)}, TypeError, 'step "a": Samefold has no type'),
        ({"a": sf.Fold("argmax", dtype="f4")}, TypeError, 'step "a" has type f32'),
        ({"a": sf.Fold("count", finish="result / 2")}, TypeError, '"a" needs an output'),
        ({"a": 2.0}, TypeError, 'step "a" must be a Fold'),
        ({f"a{i}": "x" for i in range(16)}, ValueError, "limit is 16"),
        ([("a", "x")], TypeError, "dictionary"),
    ],
)
def test_a_bad_step_is_named(let, error, words):
    with pytest.raises(error, match=words):
        sf.map("x + a", let=let, x=X)


def test_a_chain_has_no_bins():
    with pytest.raises(NotImplementedError, match="name"):
        sf.reduce("sum", "x - m", let=MOMENTS, x=X, offsets=[0, 12])


def test_other_kinds_of_array(convert):
    found = standardize(convert(X), where=convert(MASK))
    for output, expected in zip(found, standardize(X, where=MASK), strict=True):
        assert type(output) is type(convert(X))
        assert_same_bits(output, expected)
    assert_same_bits(nearest(convert(X), CENTROIDS), nearest(X, CENTROIDS))


@pytest.mark.parametrize("keepdims", [False, True])
def test_dask_joins_the_folded_axes(keepdims):
    da = pytest.importorskip("dask.array")
    found = totals(da.from_array(SQUARE, 2), X[0], keepdims=keepdims)
    for output, expected in zip(found, totals(SQUARE, X[0], keepdims=keepdims), strict=True):
        assert output.shape == expected.shape
        assert_same_bits(output.compute(), expected)


@pytest.mark.thorough
def test_dask_keeps_the_chunks_of_other_axes():
    da = pytest.importorskip("dask.array")
    found = nearest(da.from_array(X, (6, 5)), CENTROIDS)
    assert found.chunks == ((6, 6),)
    assert_same_bits(found.compute(), nearest(X, CENTROIDS))

    # `total` does not run along the axis that is cut, and only `shape` gives the first one.
    options = {"let": {"total": sf.Fold("sum", "w", -1)}, "w": X[0], "shape": (2, 12, 5)}
    values = ["x / total + index0", "total"]
    lazy = sf.map(values, x=da.from_array(X, (6, 5)), **options)
    for output, expected in zip(lazy, sf.map(values, x=X, **options), strict=True):
        assert_same_bits(output.compute(), expected)
