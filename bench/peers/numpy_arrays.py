"""NumPy, whose spelling of most cases CuPy and JAX share."""

from types import ModuleType

import numpy as np
from case import THRESHOLD, Case, Form

from peers.base import Array, Function, Peer


def reduction(module: ModuleType, case: Case, logsumexp: Function | None) -> Function | None:
    axes = case.axes if len(case.axes) > 1 else case.axes[0]
    function = {"norm2": module.linalg.norm, "logsumexp": logsumexp}.get(
        case.op, getattr(module, case.op, None)
    )
    return (lambda x: function(x, axis=axes)) if function else None


def common_forms(module: ModuleType, case: Case) -> dict[Form, Function | None]:
    def add_at(x: Array, keys: Array) -> Array:
        sums = module.zeros(case.bins, x.dtype)
        module.add.at(sums, keys, x)
        return sums

    return {
        Form.STATISTICS: lambda x: (x.min(), x.max(), x.mean(), x.var()),
        Form.SCAN: lambda x: x.cumsum(case.axes[0]),
        Form.SELECT: lambda x: x[x > 0],
        Form.KEYS: add_at,
        Form.HISTOGRAM: lambda keys: module.bincount(keys, minlength=case.bins),
    }


def squared_distance(x: Array, y: Array) -> Array:
    difference = x - y
    return np.einsum("ij,ij->i", difference, difference)


class NumPy(Peer):
    version = np.__version__

    def function(self, case: Case) -> Function | None:
        forms = common_forms(np, case) | {
            Form.REDUCE: reduction(np, case, None),
            Form.SQUARED_DISTANCE: squared_distance,
            Form.THRESHOLD: lambda x, y: x & (y <= THRESHOLD),
            Form.SEGMENTS: lambda x, offsets: np.add.reduceat(x, offsets[:-1]),
        }
        return None if case.type == "bf16" else forms[case.form]
