"""Softmax and the norms. Their steps are those of the macros in samefold.h.

In each function, the result has the floating type of `x`, or f64 for integers. An element that
`where` leaves out takes no part, and keeps what `out` held, or is 0.
"""

from functools import cache, lru_cache

import numpy as np

from samefold import _native
from samefold._arrays import adopt, library_for, library_of, run
from samefold._core import types
from samefold._core.launch import explanations
from samefold._core.problem import Problem, Result
from samefold._core.types import Array, Axes, Shape
from samefold._core.views import View
from samefold._functions.arguments import axis_mask, check_rising, mask_of, python_number
from samefold._functions.tracing import graph_break, is_compiling

# By the parameters that are given.
_VALUES = {
    (): "normed",
    ("weight",): "normed * weight",
    ("bias",): "normed + bias",
    ("weight", "bias"): "normed * weight + bias",
}


@cache
def result_type(code: int) -> int:
    """For elements of that type. It is the type of their mean."""
    return Problem((Result(_native.OPS["mean"]),), {"x": View(code, ())}).outputs()[0].type


def working_type(code: int) -> int:
    """That of the steps, for elements of that type."""
    return _native.TYPES["f64" if result_type(code) == _native.TYPES["f64"] else "f32"]


@lru_cache(maxsize=256)
def _steps(name: str, axes: int, value: str, code: int) -> tuple[Result, ...]:
    *steps, last = (Result(**step) for step in _native.describe_normalization(name, axes, value))
    if code != result_type(code):  # By themselves the macros would take integers as f32.
        steps.insert(0, Result(name="x", value="element", value_type=result_type(code)))
    return *steps, last._replace(type=result_type(code))


def _real(array: Array, what: str) -> Array:
    array = adopt(array)
    if types.KINDS[types.code_of(array.dtype)] == types.Kind.COMPLEX:
        raise TypeError(f"{what} must be real, not complex")
    return array


def _parameter(array: Array, what: str, shape: Shape, axes: int) -> Array:
    """A weight or a bias, in a form that broadcasts along the other axes."""
    array = _real(array, what)
    wanted = tuple(extent for axis, extent in enumerate(shape) if axes >> axis & 1)
    if tuple(array.shape) != wanted:
        raise ValueError(
            f"{what} has shape {tuple(array.shape)}, but the normalised axes have {wanted}"
        )
    are_last = axes == (1 << len(shape)) - (1 << len(shape) - len(wanted))
    return array if are_last else library_of(array).place(array, axes, len(shape))


def given_parameters(weight: Array, bias: Array) -> dict[str, Array]:
    parameters = {} if weight is None else {"weight": weight}
    return parameters if bias is None else {**parameters, "bias": bias}


def problem_for(
    name: str, x: Array, axis: Axes, where: Array, eps: float | None, parameters: dict[str, Array]
) -> Problem:
    """The problem of the function of that name. Only the norms have an `eps`."""
    x, mask = _real(x, "x"), mask_of(where)
    code, shape = types.code_of(x.dtype), tuple(x.shape)
    axes = axis_mask(axis, len(shape))
    if parameters:
        check_rising(axis, len(shape), "weight and bias")
    inputs = {what: _parameter(array, what, shape, axes) for what, array in parameters.items()}
    working = types.numpy_dtype(working_type(code))
    return Problem(
        _steps(name, axes, _VALUES[tuple(parameters)], code),
        {"x" if code == result_type(code) else "element": x, **inputs},
        axes,
        scalars={} if eps is None else {"eps": np.array(eps, working)},
        mask=mask,
        shape=shape,  # A mask may not widen the array.
        initial=None if mask is None else 0,
        normalization=name,
    )


def _normalize(
    name: str,
    x: Array,
    axis: Axes,
    where: Array,
    out: Array,
    eps: float | None,
    parameters: dict[str, Array],
) -> Array:
    if is_compiling():  # As @untraced does, whose extra call would show in a small softmax.
        return graph_break(_normalize)(name, x, axis, where, out, eps, parameters)
    # The shortcut would not notice axes out of order.
    is_plain = where is None and out is None and not (parameters and isinstance(axis, tuple))
    if is_plain and explanations.get() is None:
        options = (axis, name, _VALUES[tuple(parameters)], eps, parameters)
        output = library_for(x.__class__).shortcut(
            _native.normalize, x, options, parameters.values()
        )
        if output is not None:
            return output
    return run(problem_for(name, x, axis, where, eps, parameters), [out])[0]


def _eps(eps: float) -> float:
    return eps if type(eps) is float else float(python_number(eps, "eps"))  # type: ignore[arg-type]


def softmax(x: Array, axis: Axes = -1, *, where: Array = None, out: Array = None) -> Array:
    """exp(x), divided by its sum along the axes, without overflow."""
    return _normalize("softmax", x, axis, where, out, None, {})


def log_softmax(x: Array, axis: Axes = -1, *, where: Array = None, out: Array = None) -> Array:
    """The logarithm of softmax(), without underflow."""
    return _normalize("log_softmax", x, axis, where, out, None, {})


def rms_norm(
    x: Array,
    weight: Array = None,
    eps: float = 1e-6,
    axis: Axes = -1,
    *,
    where: Array = None,
    out: Array = None,
) -> Array:
    """x / sqrt(mean(x * x) + eps) * weight. The weight has the shape of the axes."""
    return _normalize("rms_norm", x, axis, where, out, _eps(eps), given_parameters(weight, None))


def layer_norm(
    x: Array,
    weight: Array = None,
    bias: Array = None,
    eps: float = 1e-5,
    axis: Axes = -1,
    *,
    where: Array = None,
    out: Array = None,
) -> Array:
    """(x - mean(x)) / sqrt(var(x) + eps) * weight + bias. Those two have the shape of the axes."""
    return _normalize("layer_norm", x, axis, where, out, _eps(eps), given_parameters(weight, bias))
