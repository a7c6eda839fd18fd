"""CUB, through the functions of cub.cu."""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_size_t, c_uint32, c_void_p
from dataclasses import replace
from pathlib import Path

from case import Case, Form
from session import Measurement, Session

from peers.base import Array, Function, InSession, UnavailableError, as_rows, run_tool

SOURCE = Path(__file__).with_suffix(".cu")


class Job(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("input", "output", "other")),
        *((name, c_uint32) for name in ("length", "outputs")),
        ("scratch_size", c_size_t),
    )


def entry_name(case: Case) -> str:
    """The function in cub.cu that would serve the case, if it is there."""
    rows, _, columns = as_rows(case) or (0, 0, 0)
    if columns != 1 or (rows != 1 and case.form is not Form.REDUCE):
        return ""
    names = {
        Form.REDUCE: f"{'rows_' * (rows > 1)}{case.op}_{case.type}",
        Form.SEGMENTS: f"segments_{case.op}_{case.type}",
        Form.SCAN: f"scan_{case.op}_{case.type}",
        Form.SELECT: f"select_{case.type}",
        Form.HISTOGRAM: "histogram",
    }
    return names.get(case.form, "")


class Cub(InSession):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        if session.id != "cuda:0":
            raise UnavailableError("CUB runs only on cuda:0")
        library = session.build / "bench" / "cub.so"
        if not library.exists() or library.stat().st_mtime < SOURCE.stat().st_mtime:
            run_tool(
                *("nvcc", "-O3", "-std=c++17", "-arch=native", "-shared", "-Xcompiler=-fPIC"),
                *(f"-I{SOURCE.parents[2] / 'include'}", "-o", library, SOURCE),
            )
        self.library = ctypes.CDLL(str(library))
        number = self.library.cub_version()
        self.version = f"{number // 100000}.{number // 100 % 1000}.{number % 100}"

    def job(self) -> Job:
        (first, *inputs), (output, *outputs) = self.session.inputs(), self.session.outputs()
        other = [operand.buffer for operand in (*inputs, *outputs)]
        return Job(
            first.buffer, output.buffer, other[0] if other else None, first.shape[-1], output.size
        )

    def function(self, case: Case) -> Function | None:
        name = entry_name(case)
        if not name or not hasattr(self.library, name):
            return None
        enqueue, job = getattr(self.library, name), byref(self.job())

        def call(*_: Array) -> None:
            if enqueue(job, None) != 0:
                raise RuntimeError(f"CUB's {name} failed")

        return call

    def wait(self, result: Array) -> None:
        if error := self.library.wait_for_device():
            raise RuntimeError(f"CUDA error {error}")

    def arrays(self, case: Case, result: Array) -> Sequence[Array]:
        outputs = super().arrays(case, result)
        # It counts in 32 bits, as its manual does.
        return [replace(outputs[0], type="u32")] if case.form is Form.HISTOGRAM else outputs

    def measure(self, case: Case) -> Measurement:
        return self.session.measure(getattr(self.library, entry_name(case)), byref(self.job()))
