"""What the package needs of a kind of array."""

from collections.abc import Sequence
from types import ModuleType

from samefold._core import types
from samefold._core.problem import Problem
from samefold._core.types import Array, Axes


class Library:
    name: str

    def adopt(self, array: Array) -> Array:
        """The array in a form that the other methods take."""
        return array

    def namespace(self, array: Array) -> ModuleType:
        """The module whose `reshape` and `where` take the array."""
        module: ModuleType = array.__array_namespace__()
        return module

    def convert(self, array: Array, code: int) -> Array:
        return array.astype(types.numpy_dtype(code))

    def fill(self, array: Array, where: Array, value: complex) -> Array:
        """A copy with the value, which its type can hold, wherever that is true."""
        return self.namespace(array).where(where, value, array)

    def run(self, problem: Problem, outs: Sequence[Array]) -> list[Array]:
        """Gives the outputs, which are new where `outs` has None.

        The problem's arrays are this library's or NumPy's. A selection's size is not yet known.
        """
        raise NotImplementedError

    def shortcut(
        self, array: Array, op: int, flags: int, ddof: int, axis: Axes, keepdims: bool
    ) -> Array | None:
        """The commonest reduction with less work on the host, or None to decline."""
        return None

    def prepare(self, keys: Array, size: int, flags: int) -> object:
        """The capsule of a grouping, or None if every call must sort the keys for itself."""
        return None

    def wait(self, array: Array) -> None:
        """See samefold.synchronize(). There is nothing to do where calls wait themselves."""

    def refuse_outs(self, outs: Sequence[Array]) -> None:
        if any(out is not None for out in outs):
            raise TypeError(f"{self.name} arrays cannot be changed, so they take no `out`")
