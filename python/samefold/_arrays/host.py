"""NumPy's arrays, and all that NumPy can make one of: lists, numbers and buffers."""

import sys
from types import ModuleType

import numpy as np

from samefold._arrays.eager import Eager
from samefold._core.types import Array


def is_array(array: Array) -> bool:
    return isinstance(array, np.ndarray)


class Host(Eager):
    name = "NumPy"

    def adopt(self, array: Array) -> Array:
        if "numpy.ma" in sys.modules and np.ma.is_masked(array):
            raise TypeError("a masked array's mask would be ignored; pass x.data, where=~x.mask")
        return np.asarray(array)

    def namespace(self, array: Array) -> ModuleType:
        return np

    def present(self, output: Array, like: Array) -> Array:
        return output if output.ndim else output[()]


LIBRARY = Host()
