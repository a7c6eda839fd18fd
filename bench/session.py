"""harness/session.h, through ctypes: the cases' data, and Samefold's side of the comparison."""

import ctypes
import math
from ctypes import POINTER, byref, c_char, c_char_p, c_double, c_int32, c_int64, c_uint32, c_uint64
from ctypes import c_void_p as handle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from case import TYPE_SIZES
from numpy.typing import NDArray

# NumPy has no bf16, so its bits travel as u16.
STORED_AS = {"bool": "?", "bf16": "u2"} | {
    name: f"{name[0]}{size}" for name, size in TYPE_SIZES.items() if name[0] != "b"
}


class SamefoldError(Exception):
    pass


class Array(ctypes.Structure):
    """The start of a samefold_array."""

    _fields_ = (
        ("struct_size", c_uint32),
        *((name, c_int32) for name in ("type", "memory", "rank")),
        ("shape", POINTER(c_int64)),
        *((name, handle) for name in ("strides", "data")),
    )


class DeviceInfo(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("struct_size", "flags")),
        *((name, c_uint64) for name in ("memory_size", "largest_buffer", "cache_size")),
        *((name, c_uint32) for name in ("compute_units", "max_group_size")),
        ("id", c_char * 32),
        *((name, c_char * 128) for name in ("name", "driver")),
        ("problem", c_char * 256),
    )


class PlanInfo(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("struct_size", "launch_count")),
        *((name, c_uint64) for name in ("scratch_size", "bytes_read", "bytes_written")),
        *((name, c_char_p) for name in ("explanation", "source")),
    )


class Measurement(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("struct_size", "warnings")),
        *((name, c_double) for name in ("compile", "warm_up", "median", "spread", "fastest")),
        *((name, c_uint64) for name in ("run_count", "bytes")),
        ("ceiling_fraction", c_double),
    )


@dataclass(frozen=True)
class Operand:
    """A dense array of the current case, on the session's device."""

    session: "Session"
    buffer: int
    type: str
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        typestr = np.dtype(STORED_AS[self.type]).str
        return {"shape": self.shape, "typestr": typestr, "data": (self.buffer, False), "version": 2}

    def download(self, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        """A range of its elements, flat."""
        host = np.empty((self.size if stop is None else stop) - start, STORED_AS[self.type])
        self.session.call(
            "samefold_download",
            self.session.context,
            handle(host.ctypes.data),
            handle(self.buffer),
            c_uint64(start * host.itemsize),
            c_uint64(host.nbytes),
        )
        return host

    def to_numpy(self) -> NDArray[Any]:
        return self.download().reshape(self.shape)


class Session:
    """Lasts as long as the process."""

    def __init__(self, build: Path, device: str | None) -> None:
        self.build = build
        self.library = ctypes.CDLL(str(build / "bench" / "harness.so"))
        for name in ("samefold_error_message", "samefold_type_name", "samefold_version"):
            getattr(self.library, name).restype = c_char_p
        for name in ("bench_input", "bench_result"):
            getattr(self.library, name).restype = POINTER(Array)

        self.session = handle()
        self.call("bench_open", device.encode() if device else None, byref(self.session))
        self.context = handle.from_address(self.session.value or 0)  # Its first field.
        info = DeviceInfo(struct_size=ctypes.sizeof(DeviceInfo))
        self.call("samefold_context_describe", self.context, byref(info))
        self.id, self.name, self.driver = info.id.decode(), info.name.decode(), info.driver.decode()
        self.compute_units: int = info.compute_units
        self.is_gpu = bool(info.flags & 1)
        self.is_cuda = self.id.startswith("cuda")
        self.version: str = self.library.samefold_version().decode()

    def call(self, function: str, *arguments: object) -> None:
        if getattr(self.library, function)(*arguments) != 0:
            raise SamefoldError(self.library.samefold_error_message().decode(errors="replace"))

    def _ask(self, function: str, answer: Any) -> Any:  # noqa: ANN401
        self.call(function, self.session, byref(answer))
        return answer.value

    def _operands(self, function: str) -> list[Operand]:
        operands: list[Operand] = []
        while pointer := getattr(self.library, function)(self.session, len(operands)):
            array = pointer.contents
            name = self.library.samefold_type_name(array.type).decode()
            shape = tuple(array.shape[axis] for axis in range(array.rank))
            operands.append(Operand(self, array.data, name, shape))
        return operands

    def compile(self, line: str) -> None:
        self.call("bench_compile", self.session, line.encode())

    def load(self, line: str) -> None:
        self.call("bench_load", self.session, line.encode())

    def unload(self) -> None:
        self.library.bench_unload(self.session)

    def ceiling(self) -> float:
        return float(self._ask("bench_ceiling", c_double()))

    def read_rates(self) -> list[float]:
        """The bytes per second of one read in each of the ceiling's ways."""
        count = c_int32.in_dll(self.library, "bench_read_pattern_count").value
        rates = [c_double() for _ in range(count)]
        for pattern, rate in enumerate(rates):
            self.call("bench_read_rate", self.session, pattern, byref(rate))
        return [rate.value for rate in rates]

    def inputs(self) -> list[Operand]:
        return self._operands("bench_input")

    def outputs(self) -> list[Operand]:
        return self._operands("bench_result")

    def plan(self) -> handle:
        return handle(self._ask("bench_plan", handle()))

    def describe_plan(self) -> PlanInfo:
        info = PlanInfo(struct_size=ctypes.sizeof(PlanInfo))
        self.call("samefold_plan_describe", self.plan(), byref(info))
        return info

    def bytes(self) -> int:
        return int(self._ask("bench_bytes", c_uint64()))

    def digest(self, general: bool = False) -> int:
        return int(self._ask("bench_check_general" if general else "bench_check", c_uint32()))

    def measure(self, enqueue: object = None, user: object = None) -> Measurement:
        result = Measurement()
        self.call("bench_measure", self.session, enqueue, user, byref(result))
        return result
