"""Data and comparisons that the tests share. Reusing a layout saves compiling a kernel."""

import os
import subprocess
import sys
import textwrap

import numpy as np

EFFORT = int(os.environ.get("SAMEFOLD_TEST_EFFORT", "1"))


def normal(*shape, dtype=np.float32, seed=0):
    values = np.random.default_rng(seed).standard_normal(shape).astype(dtype)
    values.setflags(write=False)
    return values


X = normal(12, 5)
HOLES = np.where(normal(12, 5, seed=1) > 0.7, np.nan, X)
MASK = normal(12, 5, seed=2) > -0.5
KEYS = np.array([2, 0, 2, 4, 0, 0, 2, 4, 1, 2, 0, 4])  # Of 5 bins, one is empty.
OFFSETS = np.array([1, 4, 4, 5, 11])  # One segment is empty, and two rows are in none.


def _to_torch(array, device):
    import torch

    return torch.tensor(array, device=device)


def _to_jax(array, platform):
    import jax

    return jax.device_put(array, jax.devices(platform)[0])


def _to_cupy(array):
    import cupy

    return cupy.asarray(array)


KINDS = {
    "torch-cpu": lambda array: _to_torch(array, "cpu"),
    "jax-cpu": lambda array: _to_jax(array, "cpu"),
    "torch-cuda": lambda array: _to_torch(array, "cuda"),
    "jax-cuda": lambda array: _to_jax(array, "cuda"),
    "cupy-cuda": _to_cupy,
}


def to_numpy(array):
    if hasattr(array, "detach"):
        return array.detach().cpu().numpy()
    return array.get() if hasattr(array, "get") else np.asarray(array)


def assert_same_bits(found, expected):
    found, expected = to_numpy(found), to_numpy(expected)
    np.testing.assert_array_equal(found, expected, strict=True)
    assert found.tobytes() == expected.tobytes()


def assert_like_numpy(found, expected):
    """The same class, type and shape, and values that differ only by rounding."""
    assert type(found) is type(expected)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    if found.dtype.kind in "fc":
        tolerance = 50 * np.finfo(found.dtype).eps
        np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)
    else:
        np.testing.assert_array_equal(found, expected)


def pairwise_sum(rows):
    """Over axis 0, in the order of docs/numerics.md."""
    rows = list(rows)
    while len(rows) > 1:
        pairs = [left + right for left, right in zip(rows[::2], rows[1::2], strict=False)]
        rows = pairs + rows[2 * len(pairs) :]
    return rows[0]


def run_python(program, **environment):
    """What a new interpreter prints."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(program)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
