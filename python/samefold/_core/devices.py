"""Which device a call runs on. Each is opened when first needed, and stays open."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from samefold import _native
from samefold._core import nvrtc

_NVRTC_ADVICE = "; with pip, install samefold[cuda13], or samefold[cuda12] for a CUDA 12 driver"

# The device for host arrays. None leaves the choice to SAMEFOLD_BACKEND.
chosen: ContextVar[str | None] = ContextVar("samefold.device", default=None)

# By every name that a device was asked for, so that it has one context and one set of kernels.
_contexts: dict[str | int | None, object] = {}


class Device(NamedTuple):
    id: str  # What selects it, such as "cuda:0".
    name: str
    driver: str
    is_gpu: bool
    memory_size: int  # In bytes.
    problem: str | None  # Why it cannot be used, and what to install.


def _advise(message: str) -> str:
    return message + _NVRTC_ADVICE if "NVRTC" in message else message


def devices() -> list[Device]:
    """Every device of both backends. A backend with none has one entry, which says why."""
    nvrtc.load()
    rows = itertools.takewhile(bool, map(_native.describe_device, itertools.count()))
    listed = [Device(*row) for row in rows if row]
    return [item._replace(problem=item.problem and _advise(item.problem)) for item in listed]


def _open(name: str | None) -> object:
    nvrtc.load()
    try:
        device_id, opened = _native.open_context(name)
    except RuntimeError as error:
        raise RuntimeError(_advise(str(error))) from None
    # No lock is held while opening, since a fork would leave it locked in the child.
    kept = _contexts.setdefault(device_id, opened)
    if kept is not opened:
        _native.close_context(opened)
    return kept


def context_for(cuda_number: int | None) -> object:
    """The context for arrays on that CUDA device, or with None for arrays on the host."""
    key = chosen.get() if cuda_number is None else cuda_number
    if key not in _contexts:
        _contexts[key] = _open(f"cuda:{key}" if isinstance(key, int) else key)
    return _contexts[key]


@contextmanager
def device(name: str | Device | None) -> Iterator[None]:
    """Within the block, this thread's host arrays run on that device, such as "opencl:cpu".

    None is the device that SAMEFOLD_BACKEND chooses. Arrays on a GPU always run where they are.
    """
    if not isinstance(name, str | Device | None):
        raise TypeError(f'a device is named by a string such as "cuda:0", not by {name!r}')
    token = chosen.set(name.id if isinstance(name, Device) else name)
    try:
        context_for(None)
        yield
    finally:
        chosen.reset(token)
