"""One peer's process: compiles its share of the cases, waits for its turn, and times them.

It reads a pickled Order, and writes JSON lines: records for the results, and "ready" and "done".
"""

import importlib
import json
import os
import pickle
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import sweep
from case import Case
from cases import COMPARISONS
from numpy.typing import NDArray
from peers import PEERS
from peers.base import Array, Peer, UnavailableError
from peers.samefold import Samefold
from session import SamefoldError, Session

BATCHES, BATCH_SECONDS, FEWEST_CALLS, MOST_CALLS = 3, 0.025, 4, 40
CASE_SECONDS = 0.15  # For calls too slow to batch.
SHORT_SECONDS, SHORT_TURNS = 20e-6, 100
IN_TURNS, TURNS = ("workloads", *sweep.SUITES), 9  # On a CPU, with the plain read.
WINDOWS, WINDOW = 16, 4096
# By the bytes in a real number. Loose, because some peers add millions of terms one by one.
TOLERANCES = {2: 2e-2, 4: 5e-3, 8: 1e-9}


@dataclass(frozen=True)
class Order:
    peer: str
    cases: list[Case]
    build: Path
    device: str
    folder: Path  # Where Samefold leaves its results for the others to compare with.
    compile_until: float  # By time.time().


def time_calls(peer: Peer, call: Callable[[], Array]) -> tuple[dict[str, Any], Array]:
    """By the host's clock, over batches of calls that each end in a wait."""
    result: Array = None

    def batch(count: int) -> float:
        nonlocal result
        start = time.perf_counter()
        for _ in range(count):
            result = None  # So that the peer's allocator can use its memory again.
            result = call()
        peer.wait(result)
        return time.perf_counter() - start

    batch(1)
    once = batch(1)
    count = min(MOST_CALLS, int(BATCH_SECONDS / once))
    if count >= FEWEST_CALLS:
        # Less a batch of one, since starting and waiting cost some libraries as much as a call.
        single = min(batch(1) for _ in range(BATCHES))
        samples = [(batch(count + 1) - single) / count for _ in range(BATCHES)]
    else:
        count, repeats = 1, min(FEWEST_CALLS, int(CASE_SECONDS / once))
        samples = [once, *(batch(1) for _ in range(repeats))]
    low, high = np.quantile(samples, (0.25, 0.75))
    return timing(statistics.median(samples), high - low, len(samples) * count), result


def time_on_device(peer: Peer, case: Case) -> dict[str, Any]:
    """The cost of a launch and its events shifts by about 0.4 us from one measurement to the next,
    whatever the kernel. Where that would show, this averages many measurements."""
    turns = [peer.measure(case)]
    if turns[0].median < SHORT_SECONDS:
        turns += [peer.measure(case) for _ in range(SHORT_TURNS - 1)]
    return timing(
        statistics.mean(turn.median for turn in turns),
        statistics.mean(turn.spread for turn in turns),
        sum(turn.run_count for turn in turns),
    )


def share_in_turns(peer: Peer, call: Callable[[], Array]) -> float:
    """The call's speed as a share of a plain read's at the same moment, for memory whose speed
    drifts. It takes turns with the ceiling's ways of reading, and the fastest of those counts."""
    size = peer.session.bytes()
    turns: list[list[float]] = []
    peer.session.read_rates()  # Which leaves none of the case in the cache.
    for _ in range(TURNS):
        start = time.perf_counter()
        peer.wait(call())
        speed = size / (time.perf_counter() - start)
        turns.append([speed / rate for rate in peer.session.read_rates()])
    return float(np.median(turns, axis=0).min())


def timing(median: float, spread: float, runs: int) -> dict[str, Any]:
    return {"median_us": round(median * 1e6, 2), "spread_us": round(spread * 1e6, 2), "runs": runs}


def sample(peer: Peer, case: Case, result: Array) -> list[NDArray[Any]]:
    """All of a small output, and evenly spaced windows of a large one, out to both its ends."""
    samples = []
    for array in peer.arrays(case, result):
        size = peer.size(array)
        starts = [(size - WINDOW) * i // (WINDOWS - 1) for i in range(WINDOWS)]
        spaced = [range(start, start + WINDOW) for start in starts]
        samples.append(peer.read(array, spaced if size > WINDOWS * WINDOW else [range(size)]))
    return samples


def agree(ours: NDArray[Any], theirs: NDArray[Any]) -> bool:
    if ours.shape != theirs.shape:
        return False
    if ours.dtype.kind not in "fc":
        return bool(np.array_equal(ours, theirs))
    wide = ours.astype(np.complex128)
    tolerance = TOLERANCES[ours.real.itemsize]
    return bool(np.linalg.norm(wide - theirs) <= tolerance * np.linalg.norm(wide))


class Worker:
    def __init__(self, order: Order, channel: TextIO) -> None:
        self.order, self.channel = order, channel

    def send(self, record: str, **fields: object) -> None:
        message = {"record": record, "peer": self.order.peer, **fields}
        print(json.dumps(message), file=self.channel, flush=True)

    def start(self) -> Peer:
        entry = PEERS[self.order.peer]
        module, name = entry.source.split(".")
        try:
            session = Session(self.order.build, entry.device or self.order.device)
        except SamefoldError as error:
            raise UnavailableError(str(error)) from error
        peer: Peer = getattr(importlib.import_module(f"peers.{module}"), name)(session)
        self.send("peer", version=peer.version)
        return peer

    def attempt(self, step: Callable[[Peer, Case], None], peer: Peer, case: Case) -> bool:
        try:
            step(peer, case)
        except Exception as error:
            traceback.print_exc()
            self.send("failure", suite=case.suite, case=case.name, error=f"{error!r:.400}")
            return False
        finally:
            peer.session.unload()
        return True

    def bind(self, peer: Peer, case: Case) -> Callable[[], Array] | None:
        peer.release()
        peer.session.load(case.line)
        function = peer.function(case)
        if function is None:
            return None
        arguments = [peer.wrap(operand) for operand in peer.session.inputs()]
        return lambda: function(*arguments)

    def compile(self, peer: Peer, case: Case) -> None:
        if isinstance(peer, Samefold) and peer.session.is_gpu:
            peer.session.compile(case.line)
        elif isinstance(peer, Samefold):  # PoCL finishes compiling a kernel at its first launch.
            peer.session.load(case.line)
            peer.facts(case)
        elif peer.compiles and time.time() > self.order.compile_until:
            raise TimeoutError("the time for compiling ran out")
        elif peer.compiles and (call := self.bind(peer, case)):
            result = call()
            peer.wait(result)
            sample(peer, case, result)

    def compare(self, case: Case, samples: list[NDArray[Any]]) -> dict[str, Any]:
        path = self.order.folder / f"{case.suite}.{case.name}.npz"
        if self.order.peer == "samefold":
            np.savez(path, *samples)
            return {}
        if not path.exists():
            return {"agrees": None}
        with np.load(path) as ours:
            pairs = zip(ours.values(), samples, strict=True)
            return {"agrees": all(agree(*pair) for pair in pairs)}

    def time(self, peer: Peer, case: Case) -> None:
        call = self.bind(peer, case)
        if call is None:
            return
        if case.suite in COMPARISONS:
            fields, result = time_calls(peer, call)
        else:
            fields, result = time_on_device(peer, case), None
        if case.peers != () or case.suite in COMPARISONS:
            fields |= self.compare(case, sample(peer, case, result))
        if isinstance(peer, Samefold):
            fields |= {"line": case.line, **peer.facts(case)}
        if PEERS[self.order.peer].in_turns and case.suite in IN_TURNS and not peer.session.is_gpu:
            fields["share_in_turns"] = round(share_in_turns(peer, call), 4)
        self.send("time", suite=case.suite, case=case.name, **fields)

    def run(self) -> None:
        if PEERS[self.order.peer].is_samefold:
            os.nice(10)  # Its many short compiles can fill the gaps between the peers' long ones.
        peer = self.start()
        cases = [case for case in self.order.cases if self.attempt(self.compile, peer, case)]
        peer.release()
        self.send("ready")
        if not sys.stdin.buffer.readline():
            return
        if isinstance(peer, Samefold):
            self.send("ceiling", bytes_per_second=round(peer.session.ceiling()))
        for case in cases:
            self.attempt(self.time, peer, case)
        peer.release()
        self.send("done")
        sys.stdin.buffer.read()  # Closing a device takes time, which would disturb the next turn.


def main() -> None:
    # What the peers print goes to the log, not among the records.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    worker = Worker(pickle.load(sys.stdin.buffer), channel)
    try:
        worker.run()
    except (ImportError, UnavailableError) as error:
        worker.send("absent", reason=str(error).strip().splitlines()[0].rstrip("."))
        worker.send("done")
    os._exit(0)


if __name__ == "__main__":
    main()
