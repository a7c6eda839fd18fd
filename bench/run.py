#!/usr/bin/env python3
"""Runs Samefold and the installed peers on the same cases, and writes a report.

Each peer has processes of its own. All compile at once, and then they use the device in turn, so
none disturbs another's timing or can end the run. docs/performance.md gives the method.
"""

import argparse
import contextlib
import datetime
import importlib.util
import json
import math
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, TextIO

import cases
import report
import sweep
from case import Case
from peers import PEERS, takes_part
from results import Results
from session import SamefoldError, Session
from worker import Order

HERE = Path(__file__).resolve().parent
PATIENCE = 60  # Seconds that a process may stay silent in its turn, or compile past the limit.


class Recorder:
    """Writes the raw results as they come."""

    def __init__(self, file: TextIO) -> None:
        self.file, self.lock, self.began = file, threading.Lock(), time.monotonic()

    def add(self, record: dict[str, Any]) -> None:
        with self.lock:
            print(json.dumps(record), file=self.file, flush=True)
        if record["record"] in ("failure", "absent"):
            self.say(" ".join(map(str, record.values())))

    def say(self, text: str) -> None:
        print(f"{time.monotonic() - self.began:6.1f} s  {text}", file=sys.stderr, flush=True)


class Process:
    """A worker, or the examples' program, which speaks as one."""

    def __init__(self, peer: str, command: list[str], log: Path, results: Recorder) -> None:
        self.peer, self.log, self.results = peer, log, results
        self.signals: queue.Queue[str] = queue.Queue()
        self.finished = False
        environment = os.environ | (PEERS[peer].environment if peer in PEERS else {})
        with log.open("w") as errors:
            self.child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
            )
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        for line in self.child.stdout or ():
            with contextlib.suppress(ValueError):  # A line that a crash cut short.
                record = json.loads(line)
                if record["record"] not in ("ready", "done"):
                    self.results.add(record)
                if record["record"] == "ready":
                    self.results.say(f"{self.log.stem} has compiled")
                self.signals.put(record["record"])
        self.signals.put("ended")

    def tell(self, message: bytes) -> None:
        if self.child.stdin:
            with contextlib.suppress(BrokenPipeError):  # listen() reports the end.
                self.child.stdin.write(message)
                self.child.stdin.flush()

    def await_signal(self, wanted: str, seconds: float) -> None:
        """Gives up on the process if it ends, or says nothing for that long."""
        signal = ""
        while not self.finished and signal != wanted:
            try:
                signal = self.signals.get(timeout=max(seconds, 0.1))
            except queue.Empty:
                signal = "fell silent"
            if signal in ("ended", "fell silent"):
                self.child.kill()
                error = f"its process {signal}: {self.log.read_text(errors='replace')[-400:]}"
                self.results.add({"record": "failure", "peer": self.peer, "error": error})
            self.finished = signal in ("done", "ended", "fell silent")

    def take_turn(self) -> None:
        if not self.finished:
            self.tell(b"go\n")
            self.await_signal("done", PATIENCE)
            self.results.say(f"{self.log.stem} has had its turn")


def describe_run(session: Session, seed: int) -> dict[str, Any]:
    return {
        "record": "run",
        "date": datetime.date.today().isoformat(),
        "device": session.name,
        "id": session.id,
        "driver": session.driver,
        "gpu": session.is_gpu,
        "compute_units": session.compute_units,
        "seed": seed,
    }


def choose_peers(options: argparse.Namespace, session: Session, results: Recorder) -> list[str]:
    def by_default(peer: str) -> bool:
        entry = PEERS[peer]
        return entry.on_cuda if session.is_cuda else entry.on_cpu and not session.is_gpu

    chosen = []
    for peer, entry in PEERS.items():
        if peer != "samefold" and not (
            peer in options.peers if options.peers else by_default(peer)
        ):
            continue
        if entry.package and not importlib.util.find_spec(entry.package):
            results.add({"record": "absent", "peer": peer, "reason": "it is not installed"})
        else:
            chosen.append(peer)
    return chosen


def share_out(peer: str, selected: list[Case]) -> list[list[Case]]:
    own = [case for case in selected if takes_part(peer, case)]
    count = min(math.ceil(len(own) / PEERS[peer].cases_per_process), os.cpu_count() or 1)
    return [own[first::count] for first in range(count)]


def run_all(options: argparse.Namespace, session: Session, folder: Path, results: Recorder) -> None:
    patterns = options.cases or (["*"] if session.is_gpu else [*cases.COMPARISONS, "examples"])
    selected = cases.select(patterns, not session.is_gpu, options.seed)
    logs = options.out / "logs"
    logs.mkdir(exist_ok=True)
    deadline = time.time() + options.compile_seconds

    processes = []
    try:
        for peer in choose_peers(options, session, results):
            for number, share in enumerate(share_out(peer, selected)):
                command = [sys.executable, str(HERE / "worker.py")]
                processes.append(Process(peer, command, logs / f"{peer}.{number}.log", results))
                order = Order(peer, share, options.build, session.id, folder, deadline)
                processes[-1].tell(pickle.dumps(order))
        with_examples = any(fnmatch("examples", pattern) for pattern in patterns)
        command = [str(options.build / "bench" / "examples_against_plain"), session.id]
        if with_examples:  # A first run only fills the kernel cache.
            with contextlib.suppress(subprocess.TimeoutExpired):
                subprocess.run(command, capture_output=True, timeout=PATIENCE, check=False)
        for process in processes:
            process.await_signal("ready", deadline + PATIENCE - time.time())
        if with_examples:
            processes.insert(0, Process("examples", command, logs / "examples.log", results))
        for process in processes:
            process.take_turn()
    finally:
        for process in processes:
            process.child.kill()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--device", help="as SAMEFOLD_BACKEND, which is the default")
    add("--cases", nargs="+", metavar="PATTERN", help="as for cases.py, or 'examples'")
    add("--peers", nargs="+", choices=PEERS, help="by default, all that suit the device")
    add("--reuse", type=Path, metavar="FILE", help="raw results to copy the other peers' from")
    add("--seed", type=int, default=sweep.SEED, help="of the random sweep")
    add("--compile-seconds", type=float, default=600, help="after which peers drop what is left")
    add("--build", type=Path, default=HERE.parent / "build", help="Meson's build folder")
    add("--out", type=Path, help="the folder for the results; by default BUILD/bench/report")
    options = parser.parse_args()
    options.build = options.build.resolve()
    options.out = options.out or options.build / "bench" / "report"
    for pattern in options.cases or ():
        if pattern != "examples" and not cases.select([pattern], cpu=False):
            parser.error(f"no case matches '{pattern}'")
    return options


def main() -> int:
    options = parse_options()
    try:
        session = Session(options.build, options.device)
    except (OSError, SamefoldError) as error:
        sys.exit(f"run.py: {error}")

    earlier = Results(options.reuse) if options.reuse else None
    if earlier and earlier.run["device"] != session.name:
        sys.exit(f"run.py: {options.reuse} is from {earlier.run['device']}, not {session.name}")

    options.out.mkdir(parents=True, exist_ok=True)
    raw = options.out / "results.jsonl"
    with raw.open("w") as file, tempfile.TemporaryDirectory() as folder:
        results = Recorder(file)
        results.add(describe_run(session, options.seed))
        run_all(options, session, Path(folder), results)
        for record in earlier.others(set(Results(raw).versions)) if earlier else ():
            results.add(record)
    return report.write(raw)


if __name__ == "__main__":
    sys.exit(main())
