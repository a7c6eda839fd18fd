"""The backward passes of softmax and the norms, as chains. `grad` is the output's gradient."""

from collections.abc import Sequence

from samefold._arrays.pytorch import LIBRARY
from samefold._core import types
from samefold._core.problem import Problem, Result
from samefold._functions.normalizations import working_type
from samefold._native import OPS, TYPES
from samefold.torch._operator import Tensor


def _run(problem: Problem, results: Sequence[Result], **inputs: Tensor) -> list[Tensor]:
    problem = problem._replace(results=tuple(results), inputs=inputs, normalization=None)
    return LIBRARY.run(problem, [None] * len(problem.stored()))


def of_softmax(forward: Problem, grad: Tensor) -> Tensor:
    """For either softmax. The problem's input stands for its output, `y`."""
    y = forward.inputs["x"]
    code = types.code_of(y.dtype)
    if forward.normalization == "softmax":
        term, value = "grad * y", "y * (grad - total)"
    else:
        exp = "f64_exp" if code == TYPES["f64"] else "f32_exp"
        term, value = "grad", f"grad - {exp}(y) * total"
    total = Result(OPS["sum"], name="total", value=term)
    return _run(forward, [total, Result(value=value, type=code)], y=y, grad=grad)[0]


def _steps_for_x(forward: Problem, code: int) -> list[Result]:
    pull = "grad * weight" if "weight" in forward.inputs else "grad"
    steps = [Result(OPS["mean"], name="slope", value=f"{pull} * normed")]
    if forward.normalization == "layer_norm":
        steps.append(Result(OPS["mean"], name="level", value=pull))
        pull += " - level"
    return [*steps, Result(value=f"({pull} - normed * slope) * inverse_rms", type=code)]


def of_norm(forward: Problem, grad: Tensor, wanted: dict[str, int]) -> list[Tensor]:
    """`wanted` gives the types of the gradients, of those of x, weight and bias that need one.

    One chain runs along the rows, where it can be fused. It works the forward steps out again, and
    stores their folds if a second chain, across the rows, needs them for the weight.
    """
    elements = dict([next(iter(forward.inputs.items()))])
    (x,), steps = elements.values(), forward.results[:-1]
    kept = working_type(types.code_of(x.dtype)) if "weight" in wanted else 0
    along = [step._replace(type=kept) if step.is_folded else step for step in steps]

    outputs: list[Tensor] = []
    if "x" in wanted:
        along += _steps_for_x(forward, wanted["x"])
    else:
        along.pop()  # Nothing would use `normed`.
    if "x" in wanted or kept:
        outputs = _run(forward._replace(keepdims=bool(kept)), along, **forward.inputs, grad=grad)
    gradients = [outputs.pop()] if "x" in wanted else []

    other_axes = (1 << x.ndim) - 1 & ~forward.axes
    terms = {"weight": "grad * normed", "bias": "grad"}
    sums = [Result(OPS["sum"], value=terms[n], type=wanted[n]) for n in terms if n in wanted]
    if sums:
        maps = [step for step in steps if kept and not step.is_folded]
        folds = dict(
            zip((str(s.name) for s in steps if kept and s.is_folded), outputs, strict=True)
        )
        across = forward._replace(axes=other_axes, initial=None, scalars={})
        gradients += _run(across, [*maps, *sums], grad=grad, **(elements if kept else {}), **folds)
    return gradients
