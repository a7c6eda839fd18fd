"""What one process does with a job: compiles it for each peer, and later times and checks it."""

import time
import traceback
from dataclasses import dataclass
from functools import cache, partial

import samefold as sf
import torch
from peers.base import Array, Function
from worker import TOLERANCES

from jobs import clocks
from jobs.job import Job
from jobs.report import YARDSTICKS, Outcome
from jobs.table import JOBS

# Peers round distances differently, so this share of the integers may differ, at near ties.
MOST_TIES = 1e-3
# The driver may still be clearing the memory that the last job freed.
SETTLING_SECONDS = 0.1
WITHOUT_BF16 = ("scipy", "cub")


@dataclass(frozen=True)
class Trial:
    number: int  # In JOBS.
    divisor: int
    device: str  # "cuda" or "cpu"
    peers: tuple[str, ...]  # Samefold is the first.
    compile_until: float  # By time.time().

    @property
    def job(self) -> Job:
        return JOBS[self.number].shrunk(self.divisor)

    @property
    def entrants(self) -> list[str]:
        offered = [peer for peer in self.peers if self.job.is_offered_by(peer)]
        return [peer for peer in offered if peer not in WITHOUT_BF16 or self.job.type != "bf16"]

    def inputs(self) -> tuple[Array, ...]:
        torch.manual_seed(0)
        with torch.device(self.device):
            return self.job.task.inputs(self.job)


@cache
def function_for(trial: Trial, peer: str) -> Function:
    function = trial.job.task.functions[peer]
    if peer != "torch-compile":
        return function
    if time.time() > trial.compile_until:
        raise TimeoutError("the time for compiling ran out")
    # Jobs share their functions' code, and past this limit PyTorch would stop compiling it.
    torch._dynamo.config.cache_size_limit = 1000
    compiled: Function = torch.compile(function, fullgraph=True, dynamic=False)
    return compiled


def agree(ours: Array, theirs: Array) -> bool:
    if isinstance(ours, tuple):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    theirs = torch.as_tensor(theirs)
    if ours.shape != theirs.shape:
        return False
    if not ours.is_floating_point():
        return bool((ours != theirs).sum() <= MOST_TIES * ours.numel())
    gaps = ours.isnan() & theirs.isnan()
    ours, theirs = ours.masked_fill(gaps, 0), theirs.masked_fill(gaps, 0)
    error, size = (torch.linalg.vector_norm(x, dtype=torch.float64) for x in (ours - theirs, ours))
    return bool(error <= TOLERANCES[ours.element_size()] * size)


def attempt(trial: Trial, timed: bool) -> dict[str, Outcome]:
    inputs, ours = trial.inputs(), None
    if timed and trial.device == "cuda":
        time.sleep(SETTLING_SECONDS)
    outcomes = {}
    for peer in trial.entrants:
        on_device = partial(clocks.on_device, may_wait=peer in trial.job.task.waiting)
        clock = on_device if trial.device == "cuda" else clocks.on_host
        try:
            call = partial(function_for(trial, peer), *inputs)
            result, agrees = call(), None
            if timed and peer == "samefold":
                ours = result
            elif ours is not None and peer not in YARDSTICKS:
                check = trial.job.task.checks.get(peer)
                if peer in trial.job.task.unsorted:
                    result = result.sort(descending=True).values
                agrees = agree(check(*inputs) if check else ours, result)
            del result
            outcomes[peer] = Outcome(clock(call) if timed else 0, agrees)
        except Exception as error:
            if timed:
                traceback.print_exc(limit=-3)
            outcomes[peer] = Outcome(error=f"{error!r:.400}")
    return outcomes


def run(trial: Trial, timed: bool) -> dict[str, Outcome]:
    """Without `timed` it only makes each call once, which compiles it."""
    torch.set_float32_matmul_precision("highest")
    try:
        with sf.device("cuda:0" if trial.device == "cuda" else "opencl:cpu"):
            return attempt(trial, timed)
    finally:
        if trial.device == "cuda":  # Leaves the device idle, and its memory to other processes.
            torch.cuda.synchronize()
            torch.cuda.empty_cache()
