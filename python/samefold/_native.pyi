"""The C library's public interface. A function that may compile or wait releases the GIL."""

from collections.abc import Callable, Mapping
from typing import Any

from samefold._core.launch import Call
from samefold._core.problem import Problem
from samefold._core.types import Array, Axes, DType, Shape
from samefold._core.views import View

VERSION: str
MAX_PARTIALS: int
TYPES: dict[str, int]
OPS: dict[str, int]

REDUCE: int
SEGMENTS: int
KEYS: int
SCAN: int
SELECT: int

SKIP_NAN: int
MAY_OVERFLOW: int
ACCUMULATE: int
EXCLUSIVE: int
POSITIONS: int
DROP_BAD_KEYS: int

class ArgumentError(ValueError, TypeError):
    """The library refused a shape, a type or a name, and wrote nothing."""

def describe_device(position: int, /) -> tuple[str, str, str, bool, int, str | None] | None:
    """The fields of a Device, or None past the end of the list."""

def open_context(device: str | None, /) -> tuple[str, object]:
    """The device's id, and a context that lasts until close_context()."""

def close_context(context: object, /) -> None: ...
def wait(context: object, stream: int, /) -> None: ...
def read_dlpack(context: object, capsule: object, /) -> tuple[tuple[Any, ...], bool]:
    """The fields of a View, and whether writing to it is forbidden or would be lost."""

def prepare_grouping(context: object, stream: int, keys: View, size: int, flags: int, /) -> object:
    """A capsule that owns the grouping."""

def describe_outputs(problem: Problem, /) -> list[tuple[int, Shape]]:
    """Each stored result's usual type and its shape. The Views need no addresses."""

def describe_normalization(name: str, axes: int, value: str, /) -> list[dict[str, Any]]:
    """The fields of each Result that the header's macro of that name gives."""

def compute(call: Call, /) -> None: ...
def enqueue(call: Call, /) -> None: ...
def explain(call: Call, /) -> str: ...
def capture(call: Call, allocate: Callable[[int], View], /) -> None:
    """Like enqueue(), for a stream that a graph is capturing. `allocate` gives the scratch."""

def compute_partial(call: Call, origin: int, extent: int, /) -> bytes: ...
def merge_partials(call: Call, partials: tuple[bytes, ...], /) -> bytes: ...
def finish_partials(call: Call, partials: tuple[bytes, ...], /) -> None: ...
def fold(
    array: Array,
    options: tuple[Axes, int, int, int, bool],
    lend: object,
    empty: Callable[[Shape, Shape, DType], Array],
    dtypes: Mapping[int, DType],
    context: object,
    stream: int,
    /,
) -> Array | None:
    """One operator over axes of one array. The options are (axis, op, flags, ddof, keepdims).

    `lend` is a function from an array to its DLPack capsule, or else the capsule of its type's C
    exchange interface, which then also gives the stream. `empty` allocates the output, from its
    shape, its row-major strides in elements, and the entry of `dtypes` for its type.

    Gives None for any call that is unusual or wrong, which the general route then takes.
    """

def normalize(
    array: Array,
    options: tuple[Axes, str, str, float | None, dict[str, Array]],
    lend: object,
    empty: Callable[[Shape, Shape, DType], Array],
    dtypes: Mapping[int, DType],
    context: object,
    stream: int,
    /,
) -> Array | None:
    """Like fold(), for a ready-made chain. The options are (axis, name, value, eps, parameters).

    The parameters are the weight and the bias by name, where there are any.
    """
