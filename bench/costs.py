#!/usr/bin/env python3
"""Measures streaming, MPI, large files and small calls, and keeps what each program prints.

Give the results the name of the device's file in bench/results/, as in
bench/results/costs/h100.jsonl, and report.py puts them in that device's part of the manual.
"""

import argparse
import datetime
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from session import SamefoldError, Session

ROOT = Path(__file__).resolve().parents[1]

# A title, and a command to run at the repository's root.
MEASUREMENTS = {
    "streaming": ("Streaming and partial results", "build/bench/distributed/streaming 512"),
    "mpi": ("MPI", "mpirun -n 8 build/bench/distributed/allreduce"),
    "files": ("Large files", "bench/distributed/large_file.py build/samefold build"),
    "calls": ("Start-up and small calls", "bench/embedding/run.sh"),
    "cold": ("First results with empty caches", "bench/embedding/cold_start.py"),
}


def measure(name: str, session: Session) -> dict[str, object]:
    title, command = MEASUREMENTS[name]
    output = subprocess.check_output(
        shlex.split(command), cwd=ROOT, env=os.environ | {"SAMEFOLD_BACKEND": session.id}, text=True
    )
    return {
        "title": title,
        "command": command,
        "date": datetime.date.today().isoformat(),
        "version": f"{session.version} on {session.driver}",
        "cores": len(os.sched_getaffinity(0)),
        "lines": output.splitlines(),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the file for the results")
    parser.add_argument("--device", help="as SAMEFOLD_BACKEND, which is the default")
    parser.add_argument("--only", nargs="+", choices=MEASUREMENTS, help="by default, all")
    options = parser.parse_args()
    try:
        session = Session(ROOT / "build", options.device)
    except (OSError, SamefoldError) as error:
        sys.exit(f"costs.py: {error}")

    status = 0
    options.out.parent.mkdir(parents=True, exist_ok=True)
    with options.out.open("w") as file:
        for name in options.only or MEASUREMENTS:
            try:
                print(json.dumps(measure(name, session)), file=file, flush=True)
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"costs.py: {name} is left out: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
