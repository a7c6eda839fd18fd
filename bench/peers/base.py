"""What the worker needs of a peer."""

import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from case import Case, Form
from numpy.typing import NDArray
from session import Measurement, Operand, Session

Array: TypeAlias = Any  # The peer's own.
Function: TypeAlias = Callable[..., Array]  # Gives one array, or a sequence of them.


class UnavailableError(Exception):
    """The peer is not installed, or cannot use this device."""


class Peer:
    version = ""
    compiles = False  # Whether a first call is slow enough to be made ahead.

    def __init__(self, session: Session) -> None:
        self.session = session

    def function(self, case: Case) -> Function | None:
        """The case as the peer's manual would have it, or None if it does not offer it."""
        raise NotImplementedError

    def wrap(self, operand: Operand) -> Array:
        """The operand as one of the peer's arrays."""
        return operand.to_numpy()

    def wait(self, result: Array) -> None:
        """Returns once the call that gave `result`, and all before it, have finished."""

    def arrays(self, case: Case, result: Array) -> Sequence[Array]:
        """The outputs in `result`."""
        return result if isinstance(result, tuple) else (result,)

    def size(self, array: Array) -> int:
        return int(array.size)

    def read(self, array: Array, windows: list[range]) -> NDArray[Any]:
        """Those of its elements whose flat indices lie in the windows."""
        return np.asarray(array).reshape(-1)[np.concatenate(windows)]

    def release(self) -> None:
        """Gives cached device memory back, for the other processes."""

    def measure(self, case: Case) -> Measurement:
        """Times the loaded case through samefold_measure()."""
        raise NotImplementedError


class InSession(Peer):
    """A peer that works on the session's own buffers."""

    def wrap(self, operand: Operand) -> Array:
        return operand

    def arrays(self, case: Case, result: Array) -> Sequence[Array]:
        outputs = self.session.outputs()
        if case.form is Form.SELECT:
            return [replace(outputs[0], shape=(int(outputs[1].download()[0]),))]
        return outputs

    def read(self, array: Array, windows: list[range]) -> NDArray[Any]:
        return np.concatenate([array.download(window.start, window.stop) for window in windows])


def as_rows(case: Case) -> tuple[int, int, int] | None:
    """The extents before, along and after the reduced axes, if those are neighbours."""
    first, last = case.axes[0], case.axes[-1] + 1
    if last - first != len(case.axes):
        return None
    parts = case.shape[:first], case.shape[first:last], case.shape[last:]
    before, along, after = (int(np.prod(part, dtype=np.int64)) for part in parts)
    return before, along, after


def run_tool(*command: str | Path) -> str:
    if not shutil.which(command[0]):
        raise UnavailableError(f"{command[0]} is not on the PATH")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed: {done.stderr}")
    return done.stdout
