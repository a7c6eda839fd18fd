"""NumPy's running totals, and its selection of positions."""

import operator

from samefold._arrays import adopt, library_of, run
from samefold._core import types
from samefold._core.problem import Problem, Result
from samefold._core.types import Array, DType
from samefold._functions.arguments import axis_mask, types_for
from samefold._functions.tracing import untraced
from samefold._native import OPS, POSITIONS, SCAN, SELECT, SKIP_NAN


def _flatten(array: Array) -> Array:
    return library_of(array).namespace(array).reshape(array, (-1,))


@untraced
def _scan(name: str, flags: int, x: Array, axis: int | None, dtype: DType, out: Array) -> Array:
    x = adopt(x)
    axes = axis_mask(None if axis is None else operator.index(axis), len(x.shape))
    flattens = len(x.shape) != 1 and (axis is None or not x.shape)
    # Flattening the input may copy it, so that is done only to match a flat `out`.
    if flattens and (out is not None or not x.shape):
        x, axes, flattens = _flatten(x), 1, False
    output_type, value_type = types_for(OPS[name], x, dtype, out)
    result = Result(OPS[name], flags, type=output_type, value_type=value_type)
    (output,) = run(Problem((result,), {"x": x}, axes, SCAN), [out])
    return _flatten(output) if flattens else output


def cumsum(a: Array, axis: int | None = None, dtype: DType = None, out: Array = None) -> Array:
    """The running sums along an axis, or of the flattened array."""
    return _scan("sum", 0, a, axis, dtype, out)


def nancumsum(a: Array, axis: int | None = None, dtype: DType = None, out: Array = None) -> Array:
    """Like cumsum(), leaving out NaN."""
    return _scan("sum", SKIP_NAN, a, axis, dtype, out)


def cumprod(a: Array, axis: int | None = None, dtype: DType = None, out: Array = None) -> Array:
    """The running products along an axis, or of the flattened array."""
    return _scan("prod", 0, a, axis, dtype, out)


def nancumprod(a: Array, axis: int | None = None, dtype: DType = None, out: Array = None) -> Array:
    """Like cumprod(), leaving out NaN."""
    return _scan("prod", SKIP_NAN, a, axis, dtype, out)


@untraced
def flatnonzero(a: Array) -> Array:
    """The flat indices of the nonzero elements. It waits for their number."""
    x = adopt(a)
    is_complex = types.KINDS[types.code_of(x.dtype)] == types.Kind.COMPLEX
    where = "x.re != 0 || x.im != 0" if is_complex else "x != 0"
    axes = axis_mask(None, len(x.shape))
    return run(Problem((Result(flags=POSITIONS),), {"x": x}, axes, SELECT, where=where))[0]
