"""PyTorch: eager, compiled, and in its deterministic mode."""

from typing import Any

import numpy as np
import torch
from case import THRESHOLD, Case, Form
from numpy.typing import NDArray
from session import Operand, Session

from peers.base import Array, Function, Peer


class Eager(Peer):
    version = torch.__version__

    def function(self, case: Case) -> Function | None:
        axes, axis, bins = case.axes, case.axes[0], case.bins
        reductions: dict[str, Function] = {
            "sum": lambda x: x.sum(axes),
            "var": lambda x: x.var(axes, correction=0),
            "norm2": lambda x: torch.linalg.vector_norm(x, dim=axes),
            "max": lambda x: x.amax(axes),
            "argmin": lambda x: x.argmin(axis),
            "argmax": lambda x: x.argmax(axis),
            "logsumexp": lambda x: x.logsumexp(axes),
        }
        forms: dict[Form, Function | None] = {
            Form.REDUCE: reductions.get(case.op),
            Form.STATISTICS: lambda x: (*x.aminmax(), *torch.var_mean(x, correction=0)[::-1]),
            Form.SQUARED_DISTANCE: lambda x, y: (x - y).square().sum(axes),
            Form.THRESHOLD: lambda x, y: x & (y <= THRESHOLD),
            Form.SCAN: lambda x: x.cumsum(axis),
            Form.SELECT: lambda x: x[x > 0],
            Form.KEYS: lambda x, keys: x.new_zeros(bins).index_add_(0, keys, x),
            Form.HISTOGRAM: lambda keys: keys.bincount(minlength=bins),
            Form.SEGMENTS: lambda x, at: torch.segment_reduce(x, "sum", offsets=at, unsafe=True),
        }
        return forms[case.form]

    def wrap(self, operand: Operand) -> Array:
        if self.session.is_cuda:
            tensor = torch.as_tensor(operand, device=self.session.id)
        else:
            tensor = torch.from_numpy(operand.to_numpy())
        return tensor.view(torch.bfloat16) if operand.type == "bf16" else tensor

    def wait(self, result: Array) -> None:
        if self.session.is_cuda:
            torch.cuda.synchronize(self.session.id)

    def size(self, array: Array) -> int:
        return int(array.numel())

    def read(self, array: Array, windows: list[range]) -> NDArray[Any]:
        flat = array.reshape(-1)
        return np.concatenate([flat[window.start : window.stop].cpu() for window in windows])

    def release(self) -> None:
        torch.cuda.empty_cache()


class Compiled(Eager):
    compiles = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # Cases share their lambdas' code, and past this limit PyTorch would stop compiling it.
        torch._dynamo.config.cache_size_limit = 1000
        self.compiled: dict[Case, Function] = {}

    def function(self, case: Case) -> Function | None:
        eager = super().function(case)
        if eager is None or case.type in ("c64", "c128"):  # It generates no complex kernels.
            return None
        if case not in self.compiled:
            self.compiled[case] = torch.compile(eager, fullgraph=True, dynamic=False)
        return self.compiled[case]


class Deterministic(Eager):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        torch.use_deterministic_algorithms(True)
        torch.utils.deterministic.fill_uninitialized_memory = False
