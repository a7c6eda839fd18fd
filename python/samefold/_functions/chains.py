"""Chains: named steps that later steps and the results can use. docs/chains.md has the rules."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias

from samefold._arrays import run
from samefold._core import types
from samefold._core.problem import Problem, Result
from samefold._core.types import Array, Axes, DType
from samefold._functions.arguments import axis_mask
from samefold._functions.operators import Op, result_for
from samefold._native import MAY_OVERFLOW


@dataclass(frozen=True)
class Fold:
    """A step that folds a formula: `let={"peak": Fold("max", "x", axis=1)}`.

    The arguments are reduce()'s. The folded axes stay with extent 1, so the step broadcasts. With a
    `dtype` it is rounded to that type and stored; a `finish` of an integer result needs one. A mean
    that `may_overflow` keeps no second sum against that, and is cheaper.
    """

    op: Op
    value: str | None = None
    axis: Axes = None
    _: KW_ONLY
    skip_nan: bool = False
    ddof: float = 0
    finish: str | None = None
    dtype: DType = None
    value_type: DType = None
    may_overflow: bool = False


Let: TypeAlias = Mapping[str, Fold | str] | None


def _fold_step(name: str, fold: Fold, rank: int) -> Result:
    result = result_for(fold.op, fold.skip_nan, fold.ddof)
    if fold.may_overflow and fold.op != "mean":
        raise ValueError("only a mean takes may_overflow")
    return result._replace(
        flags=result.flags | (MAY_OVERFLOW if fold.may_overflow else 0),
        name=name,
        value=fold.value,
        axes=axis_mask(fold.axis, rank),
        finish=fold.finish,
        type=result.type if fold.dtype is None else types.code_of(fold.dtype),
        value_type=0 if fold.value_type is None else types.code_of(fold.value_type),
    )


def _step(name: str, step: Fold | str, rank: int) -> Result:
    if not isinstance(name, str):
        raise TypeError(f"a step's name must be a string, not {name!r}")
    if isinstance(step, str):
        return Result(name=name, value=step)
    if not isinstance(step, Fold):
        raise TypeError(f'step "{name}" must be a Fold or an expression, not {type(step).__name__}')
    try:
        return _fold_step(name, step, rank)
    except (ValueError, TypeError) as error:
        raise type(error)(f'step "{name}": {error}') from None


def _by_name(message: str, steps: Sequence[Result]) -> str:
    """The library numbers the steps and the results together, and the caller does not."""

    def rename(found: re.Match[str]) -> str:
        number = int(found[2]) - len(steps)
        return f'step "{steps[number].name}"' if number < 0 else f"{found[1]} {number}"

    # The compiler's messages give no number for the first.
    message = re.sub(r"\b(value|finish)(?=:\d+:\d+)", r"\1 of result 0", message)
    return re.sub(r"\b(result|output) (\d+)\b", rename, message)


def run_chain(let: Let, problem: Problem, outs: Sequence[Array]) -> list[Array]:
    """Gives the problem's results, having put the steps before them."""
    if not isinstance(let, Mapping):
        raise TypeError(f"let must be a dictionary of steps, not {type(let).__name__}")
    if not problem.results:
        raise ValueError("the chain has no results")
    steps = [_step(name, step, problem.rank) for name, step in let.items()]
    unwanted = [None for step in steps if step.is_stored]
    try:
        outputs = run(problem._replace(results=(*steps, *problem.results)), [*unwanted, *outs])
    except (ValueError, NotImplementedError) as error:
        error.args = (_by_name(str(error), steps),)
        raise
    return outputs[len(unwanted) :]
