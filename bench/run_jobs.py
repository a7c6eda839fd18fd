#!/usr/bin/env python3
"""Times whole jobs through the Python package beside its peers, and prints a Markdown table.

It needs the package and PyTorch, and also CuPy on a GPU or SciPy on a CPU. CUB's top-k runs if
nvcc and the cuda-cccl wheel are there, and Liger Kernel if it is. The jobs are shared out among
processes, which all compile at once and then use the device in turn.
It exits with 1 if anything failed or disagreed.
"""

import argparse
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor, wait
from fnmatch import fnmatch

import samefold as sf
import torch
from jobs import report, trials
from jobs.report import Outcome
from jobs.table import JOBS
from jobs.trials import Trial
from peers import PEERS

USUAL_PEERS = {
    "cuda": [
        "copy",
        "read",
        "torch",
        "torch-compile",
        "torch-matmul",
        "liger",
        "tiled",
        "cupy",
        "cub",
    ],
    "cpu": ["copy", "read", "torch", "torch-matmul", "scipy", "numpy"],
}
CPU_DIVISOR = 16
# glibc then keeps freed memory, as a GPU's pool does. Otherwise page faults swamp a CPU's times.
KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 32)}


def choose_trials(options: argparse.Namespace) -> list[Trial]:
    wanted = ["samefold", *(options.peers or USUAL_PEERS[options.device])]
    peers = tuple(peer for peer in report.TITLES if peer in wanted)
    divisor = options.shrink or (1 if options.device == "cuda" else CPU_DIVISOR)
    deadline = time.time() + options.compile_seconds
    return [
        Trial(number, divisor, options.device, peers, deadline)
        for number, job in enumerate(JOBS)
        if any(fnmatch(job.name, pattern) for pattern in options.patterns)
    ]


def take_turn(process: ProcessPoolExecutor, trial: Trial) -> dict[str, Outcome]:
    try:
        return process.submit(trials.run, trial, timed=True).result()
    except Exception as error:  # The process has died, or can no longer use the device.
        return dict.fromkeys(trial.entrants, Outcome(error=f"{error!r:.400}"))


def run_all(chosen: list[Trial], process_count: int) -> bool:
    """Tells whether all went well."""
    began = time.monotonic()
    os.environ.update(PEERS["torch-compile"].environment | KEEP_MEMORY)
    spawn = multiprocessing.get_context("spawn")
    processes = [ProcessPoolExecutor(1, spawn) for _ in range(min(process_count, len(chosen)))]
    shares = [(processes[i % len(processes)], trial) for i, trial in enumerate(chosen)]
    # Whatever fails here fails again in its turn, and is reported then.
    wait([process.submit(trials.run, trial, timed=False) for process, trial in shares])
    print(f"Compiling took {time.monotonic() - began:.0f} s.", file=sys.stderr)

    print(report.heading(chosen[0].peers), flush=True)
    is_well = True
    for process, trial in shares:
        outcomes = take_turn(process, trial)
        print(report.row(trial.job.name, trial.peers, outcomes), flush=True)
        for peer, outcome in outcomes.items():
            is_well &= not outcome.is_trouble
            if outcome.error:
                print(f"{trial.job.name}, {peer}: {outcome.error}", file=sys.stderr)
    return is_well


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", default=["*"], help="of the names in --list, such as 'softmax*'")
    add("--list", action="store_true", help="print the jobs' names at full size, and run nothing")
    add("--peers", nargs="+", choices=report.TITLES, help="by default, all that suit the device")
    add("--device", choices=USUAL_PEERS, default="cuda" if torch.cuda.is_available() else "cpu")
    add("--shrink", type=int, help=f"divides each first extent; by default {CPU_DIVISOR} on a CPU")
    add("--processes", type=int, default=min(len(os.sched_getaffinity(0)), 16))
    add("--compile-seconds", type=float, default=600, help="after which no torch.compile starts")
    options = parser.parse_args()
    if options.processes < 1 or (options.shrink is not None and options.shrink < 1):
        parser.error("--processes and --shrink must be at least 1")
    if options.device == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch finds no CUDA device")
    for pattern in options.patterns:
        if not any(fnmatch(job.name, pattern) for job in JOBS):
            parser.error(f"no job matches '{pattern}'")
    return options


def main() -> int:
    options = parse_options()
    chosen = choose_trials(options)
    if options.list:
        print(*(JOBS[trial.number].name for trial in chosen), sep="\n")
        return 0
    name = torch.cuda.get_device_name() if options.device == "cuda" else "the CPU"
    print(f"Samefold {sf.__version__} and PyTorch {torch.__version__} on {name}, in microseconds.")
    print(flush=True)
    return 0 if run_all(chosen, options.processes) else 1


if __name__ == "__main__":
    sys.exit(main())
