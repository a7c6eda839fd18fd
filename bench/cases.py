#!/usr/bin/env python3
"""Prints the standard cases, as lines for build/bench/tune."""

import argparse
import csv
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

import sweep
from case import THRESHOLD, Case, Form


def numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))


def workloads() -> Iterator[Case]:
    lines = Path(__file__).with_name("workloads.tsv").read_text().splitlines()
    for row in csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"):
        shape, axes = numbers(row["shape"]), numbers(row["axes"])
        yield Case("workloads", row["name"], row["op"], row["dtype"], shape, axes)


def fused() -> Iterator[Case]:
    yield Case(
        "fused",
        "fused_sqdist",
        "sum",
        "f32,f32",
        (131072, 1024),
        axes=(1,),
        form=Form.SQUARED_DISTANCE,
        words="value=(x-y)*(x-y)",
    )
    test = f"value=x&&y<={THRESHOLD}"
    yield Case("fused", "threshold", "map", "bool,f64", (2**27,), form=Form.THRESHOLD, words=test)
    yield Case("fused", "statistics", "min,max,mean,var", "f32", (2**28,), form=Form.STATISTICS)


def scans() -> Iterator[Case]:
    for name, shape, axis in (
        ("cumsum_all", (2**28,), 0),
        ("cumsum_axis0", (16384, 16384), 0),
        ("cumsum_axis1", (16384, 16384), 1),
    ):
        yield Case("scans", name, "sum", "f32", shape, (axis,), Form.SCAN, words="scan")
    yield Case("scans", "select_half", "select", "f32", (2**28,), (0,), Form.SELECT, 0, "where=x>0")


def groups() -> Iterator[Case]:
    def by_key(name: str, bins: int, words: str, peers: tuple[str, ...] | None = None) -> Case:
        return Case("groups", name, "sum", "f32", (2**26,), (0,), Form.KEYS, bins, words, peers)

    for name, spread, bins in (
        ("by_key_256", "uniform", 256),
        ("by_key_1M", "uniform", 2**20),
        ("by_key_skewed", "skewed", 2**20),
    ):
        yield by_key(name, bins, f"keys={spread}")
        yield by_key(f"{name}_prepared", bins, f"keys={spread} prepared", peers=())
    # PyTorch's deterministic mode is left out: its time grows with the largest bin.
    yield by_key("by_key_equal", 2**20, "keys=equal", peers=("torch", "cupy", "jax", "numpy"))
    for name, spread in (("histogram_256", "uniform"), ("histogram_equal", "equal")):
        words = f"keys={spread}"
        yield Case("groups", name, "count", "none", (2**28,), (0,), Form.HISTOGRAM, 256, words)
    words = "segments=power-law"
    yield Case(
        "groups", "segments_power_law", "sum", "f32", (2**22,), (0,), Form.SEGMENTS, 0, words
    )
    for name, edges in (("histogram_range", "range"), ("histogram_uneven", "uneven")):
        words = f"edges={edges}"
        yield Case("groups", name, "count", "f32", (2**28,), (0,), Form.HISTOGRAM, 256, words, ())
    for name, count, lengths in (
        ("segment_scan_power_law", 2**22, "power-law"),
        ("segment_scan_1000", 2**18, "even length=1000"),
        ("segment_scan_long", 2**8, "even length=1000003"),
    ):
        words = f"scan segments={lengths}"
        yield Case("groups", name, "sum", "f32", (count,), (0,), Form.SCAN, 0, words, ())


def sizes() -> Iterator[Case]:
    for power in range(10, 34):
        name = f"{2 ** (power % 10)}{'KMG'[power // 10 - 1]}iB"
        yield Case("sizes", name, "sum", "f32", (2**power // 4,), words="runs=31", peers=("cub",))


def exact() -> Iterator[Case]:
    """The other suites' sums of reals, done exactly."""
    for case in (*workloads(), *groups()):
        if case.op == "sum" and case.form != Form.SCAN and case.type in ("f16", "f32", "f64"):
            suite = "exact" if case.suite == "workloads" else "exact_groups"
            yield replace(case, suite=suite, name=f"exact_{case.name}", op="exact_sum", peers=())


# These are large enough to time by the host's clock, and are made smaller for a CPU.
COMPARISONS: dict[str, Callable[[], Iterator[Case]]] = {
    "workloads": workloads,
    "fused": fused,
    "scans": scans,
    "groups": groups,
}


def select(patterns: Iterable[str], cpu: bool, seed: int = sweep.SEED) -> list[Case]:
    """The cases whose suite, name or SUITE/NAME matches any of the shell-style patterns."""
    compared = [case for suite in (*COMPARISONS.values(), exact) for case in suite()]
    every = [
        *(case.for_cpu() if cpu else case for case in compared),
        *sizes(),
        *sweep.draw(seed, cpu),
    ]
    return [
        case
        for case in every
        if any(
            fnmatch(text, pattern)
            for pattern in patterns
            for text in (case.suite, case.name, f"{case.suite}/{case.name}")
        )
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    suites = ", ".join([*COMPARISONS, "exact", "exact_groups", "sizes", *sweep.SUITES])
    parser.add_argument("patterns", nargs="+", help=f"a suite ({suites}) or a name; * is allowed")
    parser.add_argument("--cpu", action="store_true", help="smaller cases, and fewer of the sweep")
    parser.add_argument("--seed", type=int, default=sweep.SEED, help="of the random sweep")
    options = parser.parse_args()
    cases = select(options.patterns, options.cpu, options.seed)
    if not cases:
        parser.error("no case matches")
    print("\n".join(case.line for case in cases))


if __name__ == "__main__":
    main()
