"""NumPy's warnings and errors for a slice with nothing to reduce.

They depend on the results, so they are given only for NumPy's arrays: others would have to wait.
"""

import warnings

import numpy as np

from samefold._core.types import Array

_ALL_NAN = "All-NaN slice encountered"
_EMPTY = "Mean of empty slice"
_NO_FREEDOM = "Degrees of freedom <= 0 for slice"
_WITHOUT_NAN = {
    "min": _ALL_NAN,
    "max": _ALL_NAN,
    "mean": f"{_EMPTY}, or of opposite infinities",
    "var": f"{_NO_FREEDOM}, or an element is infinite",
    "std": f"{_NO_FREEDOM}, or an element is infinite",
}
_TOO_FEW = {"mean": _EMPTY, "var": _NO_FREEDOM, "std": _NO_FREEDOM}


def check(name: str, skip_nan: bool, ddof: int, x: Array, result: Array) -> None:
    if not isinstance(result, np.ndarray | np.generic):
        return
    message = None
    if skip_nan and name.startswith("arg") and np.less(result, 0).any():
        raise ValueError(_ALL_NAN)
    if skip_nan and name in _WITHOUT_NAN and np.isnan(result).any():
        message = _WITHOUT_NAN[name]
    elif name in _TOO_FEW and result.size and x.size <= ddof * result.size:
        message = _TOO_FEW[name]
    if message:
        warnings.warn(message, RuntimeWarning, stacklevel=4)
