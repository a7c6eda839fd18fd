#!/usr/bin/env python3
"""Times the first results of ten common reductions, with every cache empty.

First each has a process to itself, whose time includes making the context. Then one process runs
all ten. Several builds of the library take turns, and the last is compared with the first.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
REDUCTIONS = range(10)
CACHES = ("XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")


def run_cold(program: Path, library: Path, numbers: list[int], column: int) -> dict[str, float]:
    """The seconds of each step."""
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | dict.fromkeys(CACHES, folder)
        env.pop("SAMEFOLD_CACHE_DIR", None)
        env["LD_PRELOAD"] = str(library.resolve() / "libsamefold.so.0")
        output = subprocess.check_output([program, *map(str, numbers)], env=env, text=True)
    rows = (line.split("\t") for line in output.splitlines())
    return {row[0]: float(row[column]) for row in rows}


def compare(given: argparse.Namespace, numbers: list[int]) -> float:
    """Prints a line of medians, and returns the last library's share of the first's time."""
    rounds = [
        [run_cold(given.program, each, numbers, 1 + given.processor) for each in given.libraries]
        for _ in range(given.rounds)
    ]
    totals, line = [], ""
    for runs in zip(*rounds, strict=True):
        totals.append(statistics.median(sum(run.values()) for run in runs))
        context = statistics.median(run["context"] for run in runs)
        line += f"{1e3 * totals[-1]:7.0f} ms ({1e3 * context:4.0f} in the context)"
    name = list(rounds[0][0])[-1] if len(numbers) == 1 else "all ten in one process"
    ratio = totals[-1] / totals[0]
    print(f"{name:28}{line}" + (f"{ratio:6.2f}" if len(totals) > 1 else ""), flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="*", type=Path, default=[BUILD], help="build folders")
    parser.add_argument("--program", type=Path, default=BUILD / "bench/embedding/first_results")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--processor", action="store_true", help="the processor's time, all threads"
    )
    given = parser.parse_args()
    ratios = [compare(given, [number]) for number in REDUCTIONS]
    if len(given.libraries) > 1:
        print(f"geometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")
    compare(given, list(REDUCTIONS))


if __name__ == "__main__":
    main()
