"""A formula's keyword arguments, sorted into inputs and scalars."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samefold._arrays import adopt
from samefold._core import types
from samefold._core.problem import Problem
from samefold._core.types import Array, Shape
from samefold._functions.arguments import is_number, mask_of

_SINGLE = {"float16", "bfloat16", "float32", "complex64"}
_DOUBLE = {"float64", "complex128"}


def _scalar(name: str, value: complex | np.generic, is_single: bool) -> NDArray[Any]:
    """As in NumPy, a Python float takes the precision of the arrays beside it."""
    scalar = np.asarray(value)
    if scalar.dtype == object:
        raise OverflowError(f"the scalar {name} does not fit 64 bits")
    if is_single and not isinstance(value, np.generic | int):
        return scalar.astype(np.complex64 if isinstance(value, complex) else np.float32)
    return scalar


def problem_on(
    operands: Mapping[str, Array],
    tables: Mapping[str, Array] | None,
    where: str | Array,
    shape: Shape | None,
    source: str | None,
    body: str | None,
) -> Problem:
    """The problem, as yet with no results or axes."""
    numbers = {name: value for name, value in operands.items() if is_number(value)}
    inputs = {name: adopt(array) for name, array in operands.items() if name not in numbers}
    names = {types.NAMES[types.code_of(array.dtype)] for array in inputs.values()}
    is_single = bool(names & _SINGLE) and not names & _DOUBLE
    return Problem(
        (),
        inputs,
        tables={name: adopt(array) for name, array in (tables or {}).items()},
        scalars={name: _scalar(name, value, is_single) for name, value in numbers.items()},
        mask=None if isinstance(where, str) else mask_of(where),
        where=where if isinstance(where, str) else None,
        shape=None if shape is None else tuple(shape),
        source=source,
        body=body,
    )
