#!/usr/bin/env python3
"""Peak resident memory and time of summing .npy files of rising size through 64 MiB of staging.

Usage: large_file.py PROGRAM FOLDER, where FOLDER has room for 4 GiB.
"""

import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MEBIBYTE = 1 << 20
RUNS = 3


def write_ones(path: Path, mebibytes: int) -> int:
    """Writes f32 ones, and returns how many."""
    count = mebibytes * MEBIBYTE // 4
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({count},)}}".ljust(117) + "\n"
    block = struct.pack("<f", 1) * (MEBIBYTE // 4)
    with path.open("wb") as file:
        file.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode())
        for _ in range(mebibytes):
            file.write(block)
    return count


def run_sum(program: str, path: Path, count: int) -> tuple[float, float, float]:
    """Returns the seconds taken, the processor seconds used and the peak resident mebibytes."""
    start = time.perf_counter()
    with subprocess.Popen(
        [program, "reduce", "sum", path],
        env=os.environ | {"SAMEFOLD_STAGING_MB": "64"},
        stdout=subprocess.PIPE,
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output, _ = process.communicate()
    if status != 0 or struct.pack("<f", float(output)) != struct.pack("<f", count):
        sys.exit(f"the sum of {count} ones came out as {output!r}")
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, folder = sys.argv[1:]
    with tempfile.TemporaryDirectory(dir=folder) as temporary:
        path = Path(temporary) / "ones.npy"
        for mebibytes in (1, 410, 1024, 2048, 4096):
            count = write_ones(path, mebibytes)
            run_sum(program, path, count)  # Compiles the kernels.
            runs = [run_sum(program, path, count) for _ in range(RUNS)]
            times, busy_times, peaks = zip(*runs, strict=True)
            print(
                f"{mebibytes:5} MiB: {statistics.median(times):5.2f} s, "
                f"processor {statistics.median(busy_times):5.2f} s, "
                f"peak resident {max(peaks):4.0f} MiB",
                flush=True,
            )


if __name__ == "__main__":
    main()
