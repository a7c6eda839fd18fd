"""Keeps torch.compile out of the functions, which pass addresses that it cannot follow."""

from collections.abc import Callable
from functools import wraps
from sys import modules
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def is_compiling() -> bool:
    """Whether torch.compile is reading the caller, rather than Python running it."""
    return "torch._dynamo" in modules and modules["torch"].compiler.is_dynamo_compiling()


def graph_break(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """While is_compiling(), a form of the function that is left out of the graph and run as is."""
    plain: Callable[Arguments, Returned] = modules["torch"].compiler.disable(function)
    return plain


def untraced(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """torch.compile breaks its graph at a call, and runs the call as it is."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        if is_compiling():
            return graph_break(function)(*args, **kwargs)
        return function(*args, **kwargs)

    return call
