"""Where an array's elements are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from samefold._core import types
from samefold._core.types import Array, Shape


class View(NamedTuple):
    """A samefold_array. python/extension/operand.c reads the fields in this order."""

    type: int
    shape: Shape
    strides: Shape | None = None  # In elements. None is dense and row-major.
    address: int = 0
    on_device: bool = False
    owner: object = None  # Keeps the memory alive.


def outline(array: Array) -> View:
    """Only the type and the shape, which even a lazy array has."""
    return View(types.code_of(array.dtype), tuple(array.shape))


def element_strides(shape: Shape, byte_strides: Sequence[int], size: int) -> Shape | None:
    """Gives None if they are not whole numbers of elements of that size."""
    if any(stride % size for extent, stride in zip(shape, byte_strides, strict=True) if extent > 1):
        return None
    return tuple(stride // size for stride in byte_strides)


def host_view_in_place(array: NDArray[Any]) -> View | None:
    """Gives None if the elements are byte-swapped or misaligned."""
    code = types.code_of(array.dtype)
    strides = element_strides(array.shape, array.strides, array.itemsize)
    if strides is None or not (array.dtype.isnative and array.flags.aligned):
        return None
    return View(code, array.shape, strides, array.ctypes.data, False, array)


def host_view(array: NDArray[Any]) -> View:
    """Of the array itself if possible, and else of a copy."""
    return host_view_in_place(array) or host_view(array.astype(array.dtype.newbyteorder("="), "C"))
