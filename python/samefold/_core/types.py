"""Element types. The package holds one as its samefold_type, and calls that its code."""

from enum import IntEnum
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from samefold import _native

Array: TypeAlias = Any  # Of any library.
DType: TypeAlias = Any  # NumPy's or PyTorch's, or what numpy.dtype() takes.
Axes: TypeAlias = int | tuple[int, ...] | None
Shape: TypeAlias = tuple[int, ...]
Number: TypeAlias = complex | np.generic


class Kind(IntEnum):
    """Each can hold the values of those before it."""

    BOOL = 0
    INTEGER = 1
    REAL = 2
    COMPLEX = 3


_PREFIXES = {
    "bool": ("bool", Kind.BOOL),
    "i": ("int", Kind.INTEGER),
    "u": ("uint", Kind.INTEGER),
    "f": ("float", Kind.REAL),
    "bf": ("bfloat", Kind.REAL),
    "c": ("complex", Kind.COMPLEX),
}


def _describe(short_name: str) -> tuple[str, Kind]:
    prefix = short_name.rstrip("0123456789")
    word, kind = _PREFIXES[prefix]
    return word + short_name.removeprefix(prefix), kind


# By code. The names are those that NumPy and PyTorch share, such as "float32" for f32.
NAMES = {code: _describe(name)[0] for name, code in _native.TYPES.items()}
KINDS = {code: _describe(name)[1] for name, code in _native.TYPES.items()}
_CODES = {name: code for code, name in NAMES.items()}


@cache
def code_of(dtype: DType) -> int:
    is_pytorch = type(dtype).__module__ == "torch"
    name = str(dtype).removeprefix("torch.") if is_pytorch else np.dtype(dtype).name
    if name not in _CODES:
        raise TypeError(f"Samefold has no type {name}; it has {', '.join(_CODES)}")
    return _CODES[name]


@cache
def numpy_dtype(code: int) -> np.dtype[Any]:
    return np.dtype(NAMES[code])
