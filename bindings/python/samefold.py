"""As much of samefold.h as reductions of NumPy arrays and DLPack tensors need, through ctypes."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_int, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from typing import Any

library = ctypes.CDLL("libsamefold.so.0")
library.samefold_error_message.restype = c_char_p
library.samefold_op_name.restype = c_char_p
library.samefold_type_name.restype = c_char_p
library.samefold_context_destroy.restype = None


class Sized(ctypes.Structure):
    """A struct that begins with its own size. It keeps alive whatever its fields were given."""

    def __init__(self, **fields: object) -> None:
        super().__init__(struct_size=ctypes.sizeof(type(self)), **fields)


def fields(kind: type, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class ContextOptions(Sized):
    _fields_ = (
        fields(c_uint32, "struct_size flags")
        + fields(c_char_p, "device cache_directory")
        + fields(c_uint64, "staging_limit")
    )


class Array(Sized):
    _fields_ = (
        fields(c_int32, "struct_size type memory rank")
        + fields(POINTER(c_int64), "shape strides")
        + fields(c_void_p, "data")
        + fields(c_uint64, "offset buffer_size")
        + fields(c_char_p, "name")
    )


class Result(Sized):
    _fields_ = (
        fields(c_uint32, "struct_size op axes flags ddof value_type")
        + fields(c_char_p, "value")
        + fields(c_void_p, "custom")
        + fields(c_char_p, "finish")
        + fields(POINTER(Array), "output")
    )


class Problem(Sized):
    _fields_ = (
        fields(c_uint32, "struct_size kind order flags")
        + fields(c_uint32, "input_count table_count scalar_count result_count")
        + fields(POINTER(POINTER(Array)), "inputs tables scalars")
        + fields(POINTER(POINTER(Result)), "results")
        + fields(c_char_p, "source body where")
        + fields(POINTER(Array), "mask offsets keys")
        + fields(c_void_p, "grouping")
        + fields(POINTER(Array), "count")
        + fields(POINTER(c_int64), "shape")
        + fields(c_int64, "rank")
    )


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(library.samefold_error_message().decode())


def look_up(enumeration: str, name: str) -> int:
    """The value of an "op" such as "argmin", or of a "type" such as "f32"."""
    name_of = getattr(library, f"samefold_{enumeration}_name")
    value = 1
    while (found := name_of(c_int(value))) is not None:
        if found.decode() == name:
            return value
        value += 1
    raise ValueError(f"Samefold has no {enumeration} called {name}")


@contextmanager
def open_context(device: str | None = None) -> Iterator[c_void_p]:
    """Opens a device such as "cuda:0", or else the one that SAMEFOLD_BACKEND chooses."""
    options = ContextOptions(device=device.encode() if device else None)
    context = c_void_p()
    check(library.samefold_context_create(byref(options), byref(context)))
    try:
        yield context
    finally:
        library.samefold_context_destroy(context)


def from_dlpack(context: c_void_p, capsule: object) -> Array:
    """Describes the tensor in a capsule from `__dlpack__()`, without copying or consuming it."""
    get_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    array = Array()
    array.owner = capsule
    # The capsule holds a DLManagedTensor, whose first member is the DLTensor.
    tensor = c_void_p(get_pointer(capsule, b"dltensor"))
    check(library.samefold_array_from_dlpack(context, tensor, byref(array)))
    return array


def reduction(op: str, source: Array, axes: set[int], output: Array, value: str = "x") -> Problem:
    """The problem that folds the expression `value` of each element `x` over `axes`."""
    result = Result(
        op=look_up("op", op),
        axes=sum(1 << axis for axis in axes),
        value=value.encode(),
        output=ctypes.pointer(output),
    )
    return Problem(
        input_count=1,
        inputs=ctypes.pointer(ctypes.pointer(source)),
        result_count=1,
        results=ctypes.pointer(ctypes.pointer(result)),
    )


def reduce(
    context: c_void_p,
    op: str,
    source: Array,
    axes: set[int],
    output: Array,
    value: str = "x",
    stream: int | None = None,
) -> None:
    """Computes a reduction, and waits for the result."""
    problem = reduction(op, source, axes, output, value)
    check(library.samefold_compute(context, byref(problem), c_void_p(stream)))


def enqueue(context: c_void_p, problem: Problem, stream: int | None = None) -> None:
    """Enqueues a problem whose arrays are on the device, and does not wait."""
    check(library.samefold_enqueue(context, byref(problem), c_void_p(stream)))


def wait(context: c_void_p, stream: int | None = None) -> None:
    """Waits for the stream, and raises the first data error of the problems enqueued on it."""
    check(library.samefold_wait(context, c_void_p(stream)))
