"""Softmax and the norms, on every kind of array."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import samefold as sf
from support import MASK, X, assert_like_numpy, assert_same_bits, normal

WEIGHT, BIAS = normal(2, 5, seed=7)
CUBE, PLANE = normal(3, 2, 4, seed=8), normal(3, 4, seed=9)


def log_softmax(x, axis=-1):
    shifted = x - x.max(axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def rms_norm(x, eps, axis=-1):
    return x / np.sqrt(np.mean(x * x, axis, keepdims=True) + eps)


def layer_norm(x, eps, axis=-1):
    return rms_norm(x - x.mean(axis, keepdims=True), eps, axis)


# Each call, and NumPy's way to the same.
CASES: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "softmax": (sf.softmax, lambda x: np.exp(log_softmax(x))),
    "log_softmax": (sf.log_softmax, log_softmax),
    "rms_norm": (
        lambda x, **options: sf.rms_norm(x, WEIGHT, 0.1, **options),
        lambda x: rms_norm(x, 0.1) * WEIGHT,
    ),
    "layer_norm": (
        lambda x, **options: sf.layer_norm(x, WEIGHT, BIAS, **options),
        lambda x: layer_norm(x, 1e-5) * WEIGHT + BIAS,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_shortcut_and_the_general_route_agree(name):
    function, reference = CASES[name]
    out = np.empty_like(X)
    assert function(X, out=out) is out
    assert_like_numpy(out, reference(X))
    assert_same_bits(function(X), out)


def test_plain_calls_take_the_shortcut(monkeypatch):
    expected = [function(X) for function, _ in CASES.values()]
    monkeypatch.setattr("samefold._functions.normalizations.run", None)
    assert_same_bits([function(X) for function, _ in CASES.values()], expected)


@pytest.mark.thorough
def test_weights_lie_along_separate_axes():
    expected = layer_norm(CUBE, 1e-5, (0, 2)) * PLANE[:, None] - PLANE[:, None]
    assert_like_numpy(sf.layer_norm(CUBE, PLANE, -PLANE, axis=(0, -1)), expected)


def test_a_square_arrays_weight_follows_the_axis():
    assert_like_numpy(
        sf.rms_norm(X[:5], WEIGHT, axis=0), rms_norm(X[:5], 1e-6, 0) * WEIGHT[:, None]
    )


@pytest.mark.thorough
def test_integers_are_taken_as_f64():
    whole = (3 * X).astype(int) + 2**40
    assert_like_numpy(sf.softmax(whole), np.exp(log_softmax(whole.astype(float))))


@pytest.mark.thorough
def test_f16_is_rounded_once():
    half = X.astype("f2")
    for function, _ in (CASES["softmax"], CASES["layer_norm"]):
        assert_same_bits(function(half), function(half.astype("f4")).astype("f2"))


def test_masked_elements_take_no_part():
    mask = MASK & (np.arange(12) > 0)[:, None]
    found = sf.softmax(np.where(mask, X, np.nan), where=mask)
    assert_same_bits(found[0], np.zeros(5, "f4"))
    assert_like_numpy(found[1:], sf.softmax(np.where(mask, X, -np.inf))[1:])


@pytest.mark.thorough
def test_in_place():
    x = X.copy()
    assert_same_bits(sf.softmax(x, out=x), sf.softmax(X))


@pytest.mark.parametrize("shape", [(0, 5), (3, 0)])
def test_no_elements(shape):
    assert_same_bits(sf.softmax(np.ones(shape, "f4")), np.ones(shape, "f4"))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: sf.softmax(X, 2), np.exceptions.AxisError, "axis 2"),
        (lambda: sf.softmax(X + 1j), TypeError, "x must be real"),
        (lambda: sf.softmax(X[0], where=MASK), ValueError, "broadcast"),
        (lambda: sf.softmax(X, out=np.empty((12, 5), int)), TypeError, "cannot hold"),
        (lambda: sf.rms_norm(X, WEIGHT[:1]), ValueError, r"weight has shape \(1,\)"),
        (lambda: sf.rms_norm(X, X), ValueError, r"axes have \(5,\)"),
        (lambda: sf.rms_norm(X, eps=None), TypeError, "eps must be a number"),  # type: ignore[arg-type]
        (lambda: sf.layer_norm(X, bias=BIAS + 1j), TypeError, "bias must be real"),
        (lambda: sf.layer_norm(X[:5], X[:5], axis=(1, 0)), ValueError, "rising"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_other_kinds_of_array(convert):
    x, weight, bias = map(convert, (X, WEIGHT, BIAS))
    for function, _ in CASES.values():  # With NumPy's weights.
        assert type(function(x)) is type(x)
        assert_same_bits(function(x), function(X))
    assert_same_bits(sf.layer_norm(x, weight, bias), sf.layer_norm(X, WEIGHT, BIAS))
    assert_same_bits(sf.softmax(x, where=convert(MASK)), sf.softmax(X, where=MASK))
    assert_same_bits(sf.rms_norm(x[:5], weight, axis=0), sf.rms_norm(X[:5], WEIGHT, axis=0))


@pytest.mark.thorough
def test_dask():
    da = pytest.importorskip("dask.array")
    found = sf.layer_norm(da.from_array(X, (6, 2)), da.from_array(WEIGHT, 3), BIAS)
    assert_same_bits(found.compute(), sf.layer_norm(X, WEIGHT, BIAS))
    found = sf.softmax(da.from_array(X, (6, 5)), where=MASK)
    assert found.chunks == ((6, 6), (5,))
    assert_same_bits(found.compute(), sf.softmax(X, where=MASK))
