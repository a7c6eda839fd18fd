"""NumPy's arrays, and all that NumPy can make one of: lists, numbers and buffers."""

import sys
from collections.abc import Iterable
from types import ModuleType

import numpy as np

from samefold._arrays.eager import Eager
from samefold._arrays.library import Options, Shortcut
from samefold._core.devices import context_for
from samefold._core.types import NAMES, Array, Shape


def is_array(array: Array) -> bool:
    return isinstance(array, np.ndarray)


def _lend(array: Array) -> object:
    return array.__dlpack__(max_version=(1, 0))  # An earlier capsule cannot be read-only.


def _empty(shape: Shape, _strides: Shape, dtype: str) -> Array:
    return np.empty(shape, dtype)


class Host(Eager):
    name = "NumPy"

    def adopt(self, array: Array) -> Array:
        if "numpy.ma" in sys.modules and np.ma.is_masked(array):
            raise TypeError("a masked array's mask would be ignored; pass x.data, where=~x.mask")
        return np.asarray(array)

    def namespace(self, array: Array) -> ModuleType:
        return np

    def shortcut(
        self, function: Shortcut, array: Array, options: Options, others: Iterable[Array] = ()
    ) -> Array | None:
        if type(array) is not np.ndarray:
            return None
        if others and any(type(other) is not np.ndarray for other in others):
            return None
        output = function(array, options, _lend, _empty, NAMES, context_for(None), 0)
        return None if output is None else self.present(output, array)

    def present(self, output: Array, like: Array) -> Array:
        return output if output.ndim else output[()]


LIBRARY = Host()
