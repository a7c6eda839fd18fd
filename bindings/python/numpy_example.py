"""Reduces NumPy arrays and views where they lie."""

from ctypes import c_int64
from typing import Any

import numpy as np
import samefold
from numpy.typing import NDArray


def describe(x: NDArray[Any]) -> samefold.Array:
    if not x.dtype.isnative or any(stride % x.itemsize for stride in x.strides):
        raise ValueError("the array must be in native byte order, with strides of whole elements")
    name = "bool" if x.dtype == bool else f"{x.dtype.kind}{8 * x.itemsize}"
    array = samefold.Array(
        type=samefold.look_up("type", name),
        rank=x.ndim,
        shape=(c_int64 * x.ndim)(*x.shape),
        strides=(c_int64 * x.ndim)(*(stride // x.itemsize for stride in x.strides)),
        data=x.ctypes.data,
    )
    array.owner = x
    return array


def main() -> None:
    x = np.random.default_rng(1).standard_normal((1000, 4, 4))
    view = x[::-2].transpose(2, 0, 1)
    lowest = np.empty((4, 4), np.int64)
    squares = np.empty(4)

    with samefold.open_context() as context:
        samefold.reduce(context, "argmin", describe(x), {0}, describe(lowest))
        samefold.reduce(context, "sum", describe(view), {1, 2}, describe(squares), value="x * x")

    np.testing.assert_array_equal(lowest, x.argmin(axis=0))
    np.testing.assert_allclose(squares, (view * view).sum(axis=(1, 2)), rtol=1e-13)
    print("argmin:", lowest.ravel())
    print("sums of squares:", squares)


if __name__ == "__main__":
    main()
