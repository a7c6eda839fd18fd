"""The one question for the CUDA driver that the library does not ask."""

import ctypes

from samefold._core.devices import context_for

_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9


def device_holding(address: int) -> int:
    context_for(0)  # Starts the driver, or says what to install.
    number = ctypes.c_int()
    ask = ctypes.CDLL("libcuda.so.1").cuPointerGetAttribute
    if ask(ctypes.byref(number), _POINTER_ATTRIBUTE_DEVICE_ORDINAL, ctypes.c_uint64(address)):
        raise ValueError(f"the array's address, {address:#x}, is not in CUDA memory")
    return number.value
