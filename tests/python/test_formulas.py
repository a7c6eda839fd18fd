"""Formulas, with their scalars, masks, tables and operators."""

import numpy as np
import pytest
import samefold as sf
from support import (
    KEYS,
    MASK,
    OFFSETS,
    X,
    assert_like_numpy,
    assert_same_bits,
    normal,
    pairwise_sum,
)

Y = normal(5, seed=4)

LAST = sf.Operator(
    """
    typedef f32 state;
    typedef f32 result;
    FUNCTION state identity(void) { return -1; }
    FUNCTION state lift(value x, ordinal position) { return x; }
    FUNCTION state combine(state left, state right) { return right; }
    FUNCTION result finish(state total, ordinal count) { return total; }
    """,
    state_size=4,
    dtype=np.float32,
)


def test_inputs_broadcast():
    found = sf.reduce("sum", "(a - b) * (a - b)", a=X, b=Y, axis=0, keepdims=True)
    assert_same_bits(found, pairwise_sum((X - Y) * (X - Y))[None])


def test_a_python_float_takes_the_arrays_precision():
    for a in (0.1, 0.7):
        assert_same_bits(sf.map("a * x + y", a=a, x=X, y=Y), a * X + Y)
    a = np.float64(0.1)
    assert_same_bits(sf.map("a * x + y", a=a, x=X, y=Y, dtype=float), a * X + Y)


def test_several_results_with_a_body_and_a_finish():
    root, greatest = sf.reduce(
        ["mean", "max"],
        "s",
        finish=["sqrt(result)", None],
        source="FUNCTION f32 square(f32 x) { return x * x; }",
        body="f32 s = square(x);",
        where="x < limit",
        x=X,
        limit=1,
        axis=0,
    )
    assert_like_numpy(root, np.sqrt(np.mean(X * X, 0, where=X < 1)))
    assert_like_numpy(greatest, np.max(X * X, 0, where=X < 1, initial=0))


def test_a_masked_map_keeps_what_it_skips():
    assert_same_bits(sf.map("-x", x=X, where=MASK), np.where(MASK, -X, 0))
    for out in (np.ones((12, 5), "f4"), np.ones((12, 5), ">f4")):
        assert sf.map("-x", x=X, where=MASK, out=out) is out
        np.testing.assert_array_equal(out, np.where(MASK, -X, 1))


def test_a_map_may_overlap_its_input():
    x = X.copy()
    sf.map("-x", x=x[:-1], out=x[1:])
    assert_same_bits(x[1:], -X[:-1])


def test_tables():
    assert_same_bits(sf.map("t(k)", k=KEYS, tables={"t": Y}), Y[KEYS])
    with pytest.raises(ValueError, match=r"\bt\b"):
        sf.map("t(k)", k=KEYS + 1, tables={"t": Y})


def test_a_shape_with_no_inputs():
    assert sf.reduce("sum", "index0", shape=(1000,)) == 499500


def test_formulas_into_bins():
    assert_same_bits(sf.reduce("count", keys=KEYS), np.bincount(KEYS))
    assert_same_bits(sf.reduce("sum", "-x", x=X, keys=KEYS), sf.group_reduce(-X, KEYS, "sum"))
    assert_same_bits(sf.reduce("sum", x=X, offsets=OFFSETS), sf.segment_reduce(X, OFFSETS, "sum"))


def test_an_operator_that_does_not_commute():
    assert_same_bits(sf.reduce(LAST, x=X, axis=0), X[-1])
    found = sf.segment_reduce(X, OFFSETS, LAST)
    assert_same_bits(found, np.stack([X[3], np.full(5, -1, "f4"), X[4], X[10]]))


def test_explain():
    assert "pass 1: schedule" in sf.explain(sf.sum, X, axis=0)
    with pytest.raises(ValueError, match="ran no plan"):
        sf.explain(len, X)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: sf.map("x + y", x=X), ValueError, "value:1:5"),
        (lambda: sf.map("x + y", x=X, y=KEYS), ValueError, "does not broadcast"),
        (lambda: sf.map("x", x=X, float=1.0), ValueError, "float"),
        (lambda: sf.map("x + n", x=X, n=2**70), OverflowError, "64 bits"),
        (lambda: sf.map(3, x=X), TypeError, "str"),  # type: ignore[arg-type]
        (lambda: sf.map("x0", **{f"x{i}": X for i in range(13)}), ValueError, "limit is 12"),
        (lambda: sf.reduce(["sum", "max"], ["x"], x=X), ValueError, "different lengths"),
        (lambda: sf.reduce("sum", x=X, keys=KEYS, offsets=OFFSETS), ValueError, "exclude"),
        (lambda: sf.reduce("sum", "x / size", x=X, size=3), ValueError, "another name"),
        (lambda: sf.reduce(sf.Operator("", 0, "f4"), x=X), ValueError, "0 bytes"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()
