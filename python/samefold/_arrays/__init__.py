"""The kinds of array: which Library serves each, and running a problem on any of them."""

import importlib
from collections.abc import Sequence
from functools import cache

from samefold._arrays import foreign, host
from samefold._arrays.library import Library
from samefold._core.problem import Problem
from samefold._core.types import Array

# The module that serves each base class. It imports its framework, which by then is loaded.
_MODULES = {
    ("torch", "Tensor"): "pytorch",
    ("cupy", "ndarray"): "cupy_arrays",
    ("jaxlib", "ArrayImpl"): "jax_arrays",
    ("jax", "Tracer"): "jax_arrays",
    ("dask", "Array"): "dask_arrays",
}


@cache
def library_for(kind: type) -> Library:
    for base in kind.__mro__:
        if module := _MODULES.get((base.__module__.partition(".")[0], base.__name__)):
            library: Library = importlib.import_module(f"{__name__}.{module}").LIBRARY
            return library
    return foreign.LIBRARY if foreign.serves(kind) else host.LIBRARY


def library_of(array: Array) -> Library:
    kind: type = type(array)
    return library_for(kind)


def adopt(array: Array) -> Array:
    """What the package works on in place of a caller's array. It has a dtype and a shape."""
    library = library_of(array)
    if library is host.LIBRARY and foreign.serves_instance(array):
        library = foreign.LIBRARY
    return library.adopt(array)


def _lead(arrays: Sequence[Array]) -> Library:
    """The library that makes the outputs. Host arrays can join any other kind."""
    libraries = {library_of(array) for array in arrays} - {host.LIBRARY}
    if len(libraries) > 1:
        names = " and ".join(sorted(library.name for library in libraries))
        raise TypeError(f"one call cannot mix {names} arrays; convert them to one kind")
    return libraries.pop() if libraries else host.LIBRARY


def run(problem: Problem, outs: Sequence[Array] = ()) -> list[Array]:
    """Gives each stored result: in its entry of `outs`, or in a new array if that is None."""
    outs = outs or [None] * len(problem.stored())
    targets = [None if out is None else _adopt_output(out) for out in outs]
    library = _lead([*problem.arrays(), *targets])
    outputs = library.run(problem, targets)
    return [output if out is None else out for output, out in zip(outputs, outs, strict=True)]


def _adopt_output(out: Array) -> Array:
    target = adopt(out)
    if library_of(target) is host.LIBRARY and not host.is_array(out):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    return target


def synchronize(array: Array) -> None:
    """Waits for the current stream of the array's library and device.

    Then raises ValueError if a call on that stream has met a bad key, offset or table index since
    the last such call. Calls on host arrays raise such errors themselves.
    """
    library_of(array).wait(array)
