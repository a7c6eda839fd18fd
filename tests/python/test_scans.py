"""Running totals and selection."""

import numpy as np
import pytest
import samefold as sf
from support import HOLES, MASK, X, assert_like_numpy


@pytest.mark.parametrize("name", ["cumsum", "cumprod", "nancumsum", "nancumprod"])
def test_each_scan_agrees_with_numpy(name):
    assert_like_numpy(getattr(sf, name)(HOLES, 0), getattr(np, name)(HOLES, 0))


@pytest.mark.parametrize("x", [X, X[:0], X[0, 0]], ids=["matrix", "empty", "number"])
def test_no_axis_flattens(x):
    assert_like_numpy(sf.cumsum(x), np.cumsum(x))
    out = np.empty(x.size, "f4")
    assert sf.cumsum(x, out=out) is out
    assert_like_numpy(out, np.cumsum(x))


def test_in_place():
    x = X.copy()
    sf.cumsum(x, 0, out=x)
    assert_like_numpy(x, np.cumsum(X, 0))


def test_exclusive_scan_of_a_formula():
    found = sf.scan("max", "x * x", x=X, axis=0, exclusive=True)
    assert_like_numpy(found[1:], np.maximum.accumulate(X * X)[:-1])
    assert (found[0] == -np.inf).all()


@pytest.mark.parametrize("x", [MASK, MASK & False, MASK[:0], MASK * 1j])
def test_flatnonzero(x):
    assert_like_numpy(sf.flatnonzero(x), np.flatnonzero(x))


def test_select():
    assert_like_numpy(sf.select(where=MASK, x=X), X[MASK])
    doubled, rows = sf.select(["2 * x", "index0"], dtype=["f4", "i8"], where="x > t", x=X, t=0.5)
    assert_like_numpy(doubled, 2 * X[X > 0.5])
    assert_like_numpy(rows, np.nonzero(X > 0.5)[0])


def test_bad_arguments():
    with pytest.raises(TypeError, match="integer"):
        sf.cumsum(X, (0, 1))  # type: ignore[arg-type]
    with pytest.raises(NotImplementedError, match="no scan of mean"):
        sf.scan("mean", x=X)
