"""JAX, with every case under jit."""

from functools import cache
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from case import THRESHOLD, Case, Form
from numpy.typing import NDArray
from session import Operand, Session

from peers.base import Array, Function, Peer, UnavailableError
from peers.numpy_arrays import reduction

gather = jax.jit(lambda array, indices: array.reshape(-1)[indices])


@cache
def compiled(case: Case) -> Function | None:
    axes, bins = case.axes, case.bins
    forms: dict[Form, Function | None] = {
        Form.REDUCE: reduction(jnp, case, jax.nn.logsumexp),
        Form.STATISTICS: lambda x: (x.min(), x.max(), x.mean(), x.var()),
        Form.SQUARED_DISTANCE: lambda x, y: jnp.square(x - y).sum(axes),
        Form.THRESHOLD: lambda x, y: x & (y <= THRESHOLD),
        Form.SCAN: lambda x: x.cumsum(axes[0]),
        Form.KEYS: lambda x, keys: jax.ops.segment_sum(x, keys, bins),
        Form.HISTOGRAM: lambda keys: jnp.bincount(keys, length=bins),
    }
    function = forms.get(case.form)
    return jax.jit(function) if function else None


class Jax(Peer):
    version = jax.__version__
    compiles = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        if session.is_gpu != (jax.default_backend() == "gpu"):
            raise UnavailableError(f"JAX would run on the {jax.default_backend()}")

    def function(self, case: Case) -> Function | None:
        return compiled(case)

    def wrap(self, operand: Operand) -> Array:
        array = jnp.array(operand if self.session.is_cuda else operand.to_numpy())
        return (array.view(jnp.bfloat16) if operand.type == "bf16" else array).block_until_ready()

    def wait(self, result: Array) -> None:
        jax.block_until_ready(result)

    def read(self, array: Array, windows: list[range]) -> NDArray[Any]:
        if len(windows) == 1:
            return super().read(array, windows)
        return np.asarray(gather(array, np.concatenate(windows)))
