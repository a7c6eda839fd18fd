"""PyOpenCL, whose arrays reduce and scan only as a whole."""

from typing import Any

import numpy as np
import pyopencl
import pyopencl.algorithm
import pyopencl.array
import pyopencl.tools
from case import Case, Form
from numpy.typing import NDArray
from session import Operand, Session

from peers.base import Array, Function, Peer, UnavailableError


def positives(x: Array) -> Array:
    values, count, _ = pyopencl.algorithm.copy_if(x, "ary[i] > 0")
    return values[: int(count.get())]


class PyOpenCL(Peer):
    version = pyopencl.VERSION_TEXT
    compiles = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        devices = [each for platform in pyopencl.get_platforms() for each in platform.get_devices()]
        same = [device for device in devices if device.name.strip() == session.name]
        if not same:
            raise UnavailableError(f"PyOpenCL does not see {session.name}")
        self.queue = pyopencl.CommandQueue(pyopencl.Context(same[:1]))
        self.pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(self.queue))

    def function(self, case: Case) -> Function | None:
        if len(case.shape) > 1 or case.type not in ("u8", "f32", "f64"):
            return None
        total = np.dtype(np.uint64) if case.type == "u8" else None
        forms: dict[tuple[Form, str], Function] = {
            (Form.REDUCE, "sum"): lambda x: pyopencl.array.sum(x, total),
            (Form.SCAN, "sum"): pyopencl.array.cumsum,
            (Form.SELECT, "select"): positives,
        }
        return forms.get((case.form, case.op))

    def wrap(self, operand: Operand) -> Array:
        return pyopencl.array.to_device(self.queue, operand.to_numpy(), self.pool)

    def wait(self, result: Array) -> None:
        self.queue.finish()

    def read(self, array: Array, windows: list[range]) -> NDArray[Any]:
        return super().read(array.get(), windows)

    def release(self) -> None:
        self.pool.free_held()
