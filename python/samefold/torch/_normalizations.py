"""torch.ops.samefold.normalize, for softmax and the norms, and the operator of its gradients."""

from collections.abc import Sequence
from typing import Any, NoReturn

import torch

from samefold._arrays.pytorch import DTYPES, LIBRARY, refuse_tangent
from samefold._core import types
from samefold._functions.normalizations import given_parameters, problem_for, result_type
from samefold.torch._normalization_gradients import of_norm, of_softmax
from samefold.torch._operator import Tensor

FORWARD, BACKWARD = "samefold::normalize", "samefold::normalize_backward"

# `name` is the function's. `axes` rise, and count from 0. Only the norms have an `eps`.
_ARGUMENTS = (
    "Tensor x, str name, int[] axes, Tensor? mask, float? eps, Tensor? weight, Tensor? bias"
)
torch.library.define(FORWARD, f"({_ARGUMENTS}) -> Tensor", tags=torch.Tag.pt2_compliant_tag)
# It gives the gradients that are `wanted`, of x, weight and bias. A softmax passes its output as x.
torch.library.define(
    BACKWARD,
    f"({_ARGUMENTS}, Tensor grad, bool[] wanted) -> Tensor[]",
    tags=torch.Tag.pt2_compliant_tag,
)


def _compute(
    x: Tensor,
    name: str,
    axes: Sequence[int],
    mask: Tensor,
    eps: float | None,
    weight: Tensor,
    bias: Tensor,
) -> Tensor:
    problem = problem_for(name, x, tuple(axes), mask, eps, given_parameters(weight, bias))
    return LIBRARY.run(problem, [None])[0]


def _outline(x: Tensor, *_: object) -> Tensor:
    return x.new_empty(x.shape, dtype=DTYPES[result_type(types.code_of(x.dtype))])


def _chosen(x: Tensor, weight: Tensor, bias: Tensor, wanted: Sequence[bool]) -> dict[str, Tensor]:
    listed = zip(("x", "weight", "bias"), (x, weight, bias), wanted, strict=True)
    return {what: tensor for what, tensor, is_wanted in listed if is_wanted}


def _compute_gradients(
    x: Tensor,
    name: str,
    axes: Sequence[int],
    mask: Tensor,
    eps: float | None,
    weight: Tensor,
    bias: Tensor,
    grad: Tensor,
    wanted: Sequence[bool],
) -> list[Tensor]:
    forward = problem_for(name, x, tuple(axes), mask, eps, given_parameters(weight, None))
    if eps is None:
        return [of_softmax(forward, grad)]
    chosen = _chosen(x, weight, bias, wanted)
    gradients = of_norm(forward, grad, {n: types.code_of(t.dtype) for n, t in chosen.items()})
    return [g.to(t.device) for g, t in zip(gradients, chosen.values(), strict=True)]


def _outline_gradients(
    x: Tensor,
    name: str,
    axes: Sequence[int],
    mask: Tensor,
    eps: float | None,
    weight: Tensor,
    bias: Tensor,
    grad: Tensor,
    wanted: Sequence[bool],
) -> list[Tensor]:
    return [tensor.new_empty(tensor.shape) for tensor in _chosen(x, weight, bias, wanted).values()]


def _save(ctx: Any, inputs: Sequence[Any], output: Tensor) -> None:  # noqa: ANN401
    x, ctx.function, ctx.axes, mask, ctx.eps, weight, bias = inputs
    ctx.save_for_backward(output if ctx.eps is None else x, mask, weight, bias)


def _backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:  # noqa: ANN401
    x, mask, weight, bias = ctx.saved_tensors
    wanted = [ctx.needs_input_grad[position] for position in (0, 5, 6)]
    refuse_tangent(grad)
    gradients = iter(
        torch.ops.samefold.normalize_backward.default(
            x, ctx.function, ctx.axes, mask, ctx.eps, weight, bias, grad, wanted
        )
    )
    return tuple(next(gradients) if needs else None for needs in ctx.needs_input_grad)


def _refuse_second_derivative(*_: object) -> NoReturn:
    raise NotImplementedError("Samefold has no second derivatives of softmax or the norms")


torch.library.impl(FORWARD, ("cpu", "cuda"), _compute)
torch.library.register_fake(FORWARD, _outline)
torch.library.register_autograd(FORWARD, _backward, setup_context=_save)
torch.library.impl(BACKWARD, ("cpu", "cuda"), _compute_gradients)
torch.library.register_fake(BACKWARD, _outline_gradients)
torch.library.register_autograd(BACKWARD, _refuse_second_derivative)


def normalize(
    x: Tensor,
    name: str,
    axes: Sequence[int],
    mask: Tensor,
    eps: float | None,
    weight: Tensor = None,
    bias: Tensor = None,
) -> Tensor:
    for tensor in (x, weight, bias):
        if tensor is not None:
            refuse_tangent(tensor)  # PyTorch would drop it silently.
    return torch.ops.samefold.normalize.default(x, name, axes, mask, eps, weight, bias)
