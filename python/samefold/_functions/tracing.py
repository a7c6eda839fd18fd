"""Keeps torch.compile out of the functions, which pass addresses that it cannot follow."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def untraced(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """torch.compile breaks its graph at a call, and runs the call as it is."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        if "torch._dynamo" in sys.modules and sys.modules["torch"].compiler.is_dynamo_compiling():
            plain: Callable[Arguments, Returned] = sys.modules["torch"].compiler.disable(function)
            return plain(*args, **kwargs)
        return function(*args, **kwargs)

    return call
