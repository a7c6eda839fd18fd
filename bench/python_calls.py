#!/usr/bin/env python3
"""What the Python package adds to the library's time. It needs the package and PyTorch.

`small` times calls whose cost is all the host's, `scatter` a forward and backward pass, and
`scoreboard` the cases of workloads.tsv through the package and through a C plan.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import samefold as sf
import samefold.torch
import torch
from case import Case
from cases import workloads
from peers.base import Array
from peers.pytorch import Eager
from peers.samefold import Samefold
from session import Session
from worker import sample, time_calls

TURNS = 7
SMALL_CALLS = 500


def back_to_back(call: Callable[[Array], object], tensors: Sequence[Array]) -> float:
    """Microseconds a call, with one wait at the end."""
    start = time.perf_counter()
    for x in tensors:
        call(x)
    if tensors[0].is_cuda:
        torch.cuda.synchronize()
    return 1e6 * (time.perf_counter() - start) / len(tensors)


def compare(
    title: str, calls: dict[str, Callable[[Array], object]], batches: Sequence[Sequence[Array]]
) -> None:
    """The calls take turns. The first batch only warms up, and the first call is the yardstick."""
    turns = [[back_to_back(call, batch) for call in calls.values()] for batch in batches]
    times = np.median(turns[1:], axis=0)
    print(title)
    for name, microseconds in zip(calls, times, strict=True):
        print(f"  {name:44} {microseconds:9.2f} us {microseconds / times[0]:6.2f} x")


def small(place: str) -> None:
    whole = torch.rand(1000 + (TURNS + 1) * SMALL_CALLS, 16, device=place)
    calls: dict[str, Callable[[Array], object]] = {
        "x.sum(0)": lambda x: x.sum(0),
        "sf.sum(x, 0)": lambda x: sf.sum(x, 0),
    }
    others: dict[str, Callable[[Array], object]] = {
        "x.new_empty(size=(16,))": lambda x: x.new_empty(size=(16,)),
        'sf.reduce("sum", x=x, axis=0)': lambda x: sf.reduce("sum", x=x, axis=0),
        "samefold.torch.sum(x, 0)": lambda x: samefold.torch.sum(x, 0),
    }
    for rows in (100, 1000):
        compare(f"f32 {rows}x16", calls | others, [[whole[:rows]] * SMALL_CALLS] * (TURNS + 1))
    shapes = [whole[:rows] for rows in range(1000, len(whole))]
    batches = [shapes[turn :: TURNS + 1] for turn in range(TURNS + 1)]
    compare(f"f32 Nx16, with a new N from 1000 to {len(whole)} in every call", calls, batches)


def scatter(place: str) -> None:
    rows, bins = (2**22, 2**16) if place == "cuda" else (2**14, 2**8)
    keys = torch.randint(bins, (rows,), device=place)

    def index_add(deterministic: bool, x: Array) -> None:
        torch.use_deterministic_algorithms(deterministic)
        sums = x.new_zeros(bins, x.shape[1]).index_add(0, keys, x)
        torch.autograd.grad(sums, x, sums)
        torch.use_deterministic_algorithms(False)

    def group_reduce(x: Array) -> None:
        sums = samefold.torch.group_reduce(x, keys, "sum", size=bins)
        torch.autograd.grad(sums, x, sums)

    calls: dict[str, Callable[[Array], object]] = {
        "index_add": partial(index_add, False),
        "index_add, deterministic": partial(index_add, True),
        "samefold.torch.group_reduce": group_reduce,
    }
    for columns in (1, 64):
        x = torch.rand(rows, columns, device=place, requires_grad=True)
        compare(f"f32 {rows}x{columns} into {bins} bins, and back", calls, [[x] * 3] * 4)


def python_over_c(session: Session, case: Case) -> float:
    """Both run on the same buffers, in turns, and must give the same bits."""
    plan, pytorch = Samefold(session), Eager(session)
    session.load(case.line)
    function = getattr(sf, "vector_norm" if case.op == "norm2" else case.op)
    in_python = partial(function, pytorch.wrap(session.inputs()[0]), case.axes)
    in_c = plan.function(case)
    turns = [(time_calls(plan, in_c)[0], time_calls(pytorch, in_python)[0]) for _ in range(3)]
    c, python = (statistics.median(turn[side]["median_us"] for turn in turns) for side in (0, 1))
    if sample(plan, case, None)[0].tobytes() != sample(pytorch, case, in_python())[0].tobytes():
        raise SystemExit(f"{case.name}: the results differ")
    session.unload()
    print(f"  {case.name:24} {c:10.1f} {python:10.1f} {python / c:7.4f}")
    return float(python / c)


def scoreboard(build: Path) -> None:
    session = Session(build, None)
    print(f"{'The scoreboard, in us':26} {'C':>10} {'Python':>10} {'ratio':>7}")
    cases = [case if session.is_gpu else case.for_cpu() for case in workloads()]
    ratios = [python_over_c(session, case) for case in cases]
    print(f"  geometric mean {statistics.geometric_mean(ratios):.4f}, worst {max(ratios):.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["small", "scatter", "scoreboard"], nargs="+")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build")
    options = parser.parse_args()
    place = "cuda" if torch.cuda.is_available() else "cpu"
    name = torch.cuda.get_device_name() if place == "cuda" else "the CPU"
    print(f"Samefold {sf.__version__} and PyTorch {torch.__version__} on {name}")
    parts = {
        "small": partial(small, place),
        "scatter": partial(scatter, place),
        "scoreboard": partial(scoreboard, options.build),
    }
    for part in options.part:
        parts[part]()


if __name__ == "__main__":
    main()
