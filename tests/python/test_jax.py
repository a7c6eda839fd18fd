"""JAX's transformations."""

import numpy as np
import pytest
import samefold as sf
from support import KEYS, X, assert_same_bits, pairwise_sum

jax = pytest.importorskip("jax")


def test_jit():
    step = jax.jit(lambda x, keys: 2 * sf.group_reduce(-x, keys, "sum", size=5))
    assert_same_bits(step(X, KEYS), 2 * sf.group_reduce(-X, KEYS, "sum"))


def test_vmap():
    found = jax.vmap(lambda x: sf.sum(x, 0))(np.stack([X, -X]))
    assert_same_bits(found, np.stack([pairwise_sum(X), pairwise_sum(-X)]))


def test_a_gradient_is_refused():
    with pytest.raises(ValueError, match="JVP"):
        jax.grad(sf.sum)(jax.numpy.asarray(X))


def test_without_64_bit_types_indices_are_narrow():
    with jax.enable_x64(False):
        assert_same_bits(sf.argmin(jax.numpy.asarray(X), 0), X.argmin(0).astype("i4"))
