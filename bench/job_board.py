#!/usr/bin/env python3
"""The scoreboard of whole jobs, read from a table that run_jobs.py printed.

Run by itself, it prints the names of the jobs to give run_jobs.py, one to a line.
"""

import statistics
from collections.abc import Iterator
from pathlib import Path

import chart

SQUARE = "16384x16384"
SCATTERS = ("67108864x1x1048576", "67108864x1x4096", "65536x1x4096", "1048576x1x65536")
ROW_SCATTERS = ("16777216x3x1048576", "4194304x64x262144", "1048576x128x256", "32768x4096x50257")
LONG_AND_SHORT = ("131072x128", "32768x4096", "8192x32768", "2048x131072", "32x4096")

# Each entry has the names of the ways that the manual teaches to do one job. The fastest counts.
ENTRIES = [
    *([f"{norm} bf16 {shape}"] for norm in ("softmax", "rmsnorm") for shape in LONG_AND_SHORT),
    *([f"{norm} f32 32768x4096"] for norm in ("softmax", "rmsnorm")),
    ["layernorm bf16 32768x4096"],
    ["gaussian f32 65536x3"],
    ["nbody f32 65536x3"],
    ["nearest f32 1048576x256x3"],
    *(
        [f"nearest f32 {shape}", f"nearest-by-products f32 {shape}"]
        for shape in ("1048576x256x32", "131072x1024x128")
    ),
    *(
        [f"{way} {type} {SQUARE}"]
        for type in ("f32", "bf16")
        for way in ("gemv", "gemv-transposed")
    ),
    *([f"spmv {case}"] for case in ("f64 67108864x7", "f64 67108864x27", "f32 67108864x27")),
    *([f"scatter-add f32 {shape}"] for shape in SCATTERS),
    *([f"scatter-add f32 {shape}", f"scatter-add-sorted f32 {shape}"] for shape in ROW_SCATTERS),
    ["embedding-bag f32 65536x32x1048576x128"],
    ["monthly-nanmean f32 3653x65536"],
    *([f"{fold}-axis{axis} f32 {SQUARE}"] for axis in (0, 1) for fold in ("nanmean", "nanvar")),
    [f"masked-sum f32 {SQUARE}"],
    ["plus-transpose f32 16384"],
    [f"transposed-sum f32 {SQUARE}", f"transposed-exact-sum f32 {SQUARE}"],
    ["logsumexp bf16 2048x131072"],
    ["argmax bf16 131072"],
]

# The columns that hold a library's times, and its mark in the chart.
MARKS = {
    "Samefold": "samefold",
    "PyTorch": "torch",
    "torch.compile": "torch-compile",
    "PyTorch, matmul": "torch-matmul",
    "Liger": "liger",
    "Tiled, fast maths": "tiled",
}

Times = dict[str, float]  # Microseconds, by the column's title.


def read_table(path: Path) -> Iterator[tuple[str, Times]]:
    lines = [
        line.strip("| ").split(" | ") for line in path.read_text().splitlines() if " | " in line
    ]
    for name, *cells in lines[2:]:
        titled = zip(lines[0][1:], cells, strict=True)
        yield name, {title: float(cell) for title, cell in titled if title in MARKS and cell != "-"}


def read(path: Path) -> dict[str, Times]:
    """Each entry under its first name: every library's best time over the entry's ways."""
    table = dict(read_table(path))
    return {
        names[0]: {
            title: min(times)
            for title in MARKS
            if (times := [table[name][title] for name in names if title in table[name]])
        }
        for names in ENTRIES
    }


def ratio(times: Times) -> float:
    return times["Samefold"] / min(time for title, time in times.items() if title != "Samefold")


def headline(board: dict[str, Times], loss: float) -> str:
    """`loss` is the ratio beyond which it is no longer a draw."""
    ratios = {name: ratio(times) for name, times in board.items()}
    worst = max(ratios, key=ratios.__getitem__)
    mean = statistics.geometric_mean(ratios.values())
    wins = sum(each < 1 / loss for each in ratios.values())
    losses = sum(each > loss for each in ratios.values())
    return (
        f"over {len(board)} whole jobs, Samefold takes {mean:.2f} times as long as the best peer "
        f"on each, as a geometric mean. It is more than {loss - 1:.0%} faster on {wins}, and that "
        f"much slower on {losses}; the worst is `{worst}`, at {ratios[worst]:.2f}."
    )


def draw(board: dict[str, Times], device: str) -> str:
    shares = {
        name: {MARKS[title]: min(times.values()) / time for title, time in times.items()}
        for name, times in board.items()
    }
    legend = {mark: title for title, mark in MARKS.items()}
    return chart.draw(
        f"Whole jobs, as shares of the fastest library's speed: {device}", legend, shares
    )


if __name__ == "__main__":
    print(*(name for names in ENTRIES for name in names), sep="\n")
