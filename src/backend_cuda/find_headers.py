#!/usr/bin/env python3
"""Prints the folder that holds the CUDA Toolkit's headers, or nothing."""

import os
import shutil
import sys
from pathlib import Path


def toolkit_roots() -> list[Path]:
    """The places where the Toolkit may be, the most deliberate first."""
    roots = []
    if path := os.environ.get("CUDA_PATH"):
        roots.append(Path(path))
    roots += [Path(folder, "nvidia", "cu13") for folder in sys.path]  # NVIDIA's wheels.
    if nvcc := shutil.which("nvcc"):
        roots.append(Path(nvcc).resolve().parent.parent)
    return [*roots, Path("/usr/local/cuda"), Path("/usr")]


def main() -> None:
    for root in toolkit_roots():
        if all((root / "include" / name).is_file() for name in ("cuda.h", "nvrtc.h")):
            print(root / "include")
            return


if __name__ == "__main__":
    main()
