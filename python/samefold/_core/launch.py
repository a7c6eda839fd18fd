"""Hands a bound problem to the library."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple, ParamSpec

from samefold import _native
from samefold._core.problem import Problem
from samefold._core.views import View

Arguments = ParamSpec("Arguments")

# Within explain(), the plans so far.
explanations: ContextVar[list[str] | None] = ContextVar("samefold.explanations", default=None)


class Call(NamedTuple):
    context: object
    stream: int
    problem: Problem
    outputs: tuple[View, ...]


def _has_no_work(call: Call) -> bool:
    if call.problem.is_chain:  # The softmax of empty rows is empty, although they have no max.
        return all(0 in output.shape for output in call.outputs)
    return call.problem.is_only_initial()


def launch(call: Call) -> None:
    """Only enqueues the work if all the arrays are on the device, and otherwise waits for it."""
    if _has_no_work(call):
        return
    if (texts := explanations.get()) is not None:
        texts.append(_native.explain(call))
    if all(view.on_device for view in (*call.outputs, *call.problem.arrays())):
        _native.enqueue(call)
    else:
        _native.compute(call)


def explain(
    function: Callable[Arguments, object], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> str:
    """Makes the call, and describes the passes and tiles of each plan that it ran.

    For example, `explain(sum, x, axis=0)`. The text is for people, and its wording may change.
    """
    texts: list[str] = []
    token = explanations.set(texts)
    try:
        function(*args, **kwargs)
    finally:
        explanations.reset(token)
    if not texts:
        raise ValueError("the call ran no plan; for a JAX or Dask array, explain a NumPy one")
    return "\n".join(texts)
