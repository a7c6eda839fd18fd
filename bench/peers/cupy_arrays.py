"""CuPy, with its own kernel classes for the fused cases."""

from typing import Any

import cupy
import numpy as np
from case import THRESHOLD, Case, Form
from cupyx.scipy.special import logsumexp
from numpy.typing import NDArray
from session import Operand

from peers.base import Array, Function, Peer
from peers.numpy_arrays import common_forms, reduction

squared_distance = cupy.ReductionKernel(
    "T x, T y", "T z", "(x - y) * (x - y)", "a + b", "z = a", "0", "squared_distance"
)
threshold = cupy.ElementwiseKernel(
    "bool x, float64 y", "bool z", f"z = x && y <= {THRESHOLD}", "threshold"
)


class CuPy(Peer):
    version = cupy.__version__
    compiles = True

    def function(self, case: Case) -> Function | None:
        forms = common_forms(cupy, case) | {
            Form.REDUCE: reduction(cupy, case, logsumexp),
            Form.SQUARED_DISTANCE: lambda x, y: squared_distance(x, y, axis=case.axes),
            Form.THRESHOLD: threshold,
        }
        return forms.get(case.form)

    def wrap(self, operand: Operand) -> Array:
        array = cupy.asarray(operand)
        if operand.type != "bf16":
            return array
        import ml_dtypes  # No other case needs it.

        return cupy.ndarray(operand.shape, ml_dtypes.bfloat16, array.data)

    def wait(self, result: Array) -> None:
        cupy.cuda.runtime.deviceSynchronize()

    def read(self, array: Array, windows: list[range]) -> NDArray[Any]:
        flat = array.reshape(-1)
        return np.concatenate([flat[window.start : window.stop].get() for window in windows])

    def release(self) -> None:
        cupy.get_default_memory_pool().free_all_blocks()
