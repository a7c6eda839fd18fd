"""Operators: the library's by name, and the caller's own."""

from dataclasses import dataclass
from typing import TypeAlias

from samefold._core import types
from samefold._core.problem import Result
from samefold._core.types import DType
from samefold._functions.arguments import whole_number
from samefold._native import OPS, SKIP_NAN


@dataclass(frozen=True)
class Operator:
    """An associative operator in C, as docs/expressions.md defines one.

    `state_size` is the size of its `state` in bytes, and `dtype` is the type of its output.
    """

    source: str
    state_size: int
    dtype: DType


Op: TypeAlias = str | Operator


def result_for(op: Op, skip_nan: bool, ddof: float) -> Result:
    """`ddof` is for var and std. Other operators in the same call pass it over."""
    flags = SKIP_NAN if skip_nan else 0
    if isinstance(op, Operator):
        if not 0 < op.state_size < 2**31:
            raise ValueError(f"an operator's state cannot have {op.state_size} bytes")
        code = types.code_of(op.dtype)
        return Result(0, flags, type=code, operator_source=op.source, state_size=op.state_size)
    if op not in OPS:
        raise ValueError(f"there is no operator {op!r}; there are {', '.join(OPS)}")
    return Result(OPS[op], flags, whole_number(ddof, "ddof") if op in ("var", "std") else 0)
