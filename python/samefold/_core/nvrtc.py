"""Finds the NVRTC that came with a Python package, which is off the loader's path."""

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

_LIBRARIES = ("libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2")
# NVIDIA's wheels for CUDA 13, those for earlier releases, and PyTorch's own copy.
_PACKAGE_FOLDERS = ("nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib", "torch/lib")


def find() -> list[Path]:
    """The first copy of each release."""
    folders = [Path(root, name) for root in sys.path if root for name in _PACKAGE_FOLDERS]
    folders.append(Path(sys.prefix, "lib"))  # A conda environment's.
    found = []
    for name in _LIBRARIES:
        found += [folder / name for folder in folders if os.access(folder / name, os.R_OK)][:1]
    return found


def _is_loaded(name: str) -> bool:
    with suppress(OSError):
        return bool(ctypes.CDLL(name, os.RTLD_NOLOAD))
    return False


@cache
def load() -> None:
    """Loads those copies, so that the library finds them by name and picks one for its GPU."""
    for path in find():
        if _is_loaded(path.name):
            continue
        # A copy that does not load is as good as absent, and the library says what to install.
        with suppress(OSError):
            for builtins in path.parent.glob("libnvrtc-builtins.so.*"):
                ctypes.CDLL(str(builtins))
            ctypes.CDLL(str(path))
