"""The suite's Markdown table, a line at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from peers import PEERS

TITLES = {
    "samefold": PEERS["samefold"].title,
    "copy": "Copy",
    "read": "Read",
    "torch": PEERS["torch"].title,
    "torch-compile": PEERS["torch-compile"].title,
    "torch-matmul": "PyTorch, matmul",
    "liger": "Liger",
    "tiled": "Tiled, fast maths",
    "scipy": "SciPy",
    "cupy": "CuPy",
    "cub": PEERS["cub"].title,
    "numpy": "NumPy",
}
# What the memory allows a job that writes as much as it reads, and one that only reads.
YARDSTICKS = ("copy", "read")


@dataclass(frozen=True)
class Outcome:
    """One peer's, on one job. It has a time or an error."""

    microseconds: float = 0
    agrees: bool | None = None  # With Samefold's result, if they were compared.
    error: str = ""

    @property
    def is_trouble(self) -> bool:
        return bool(self.error) or self.agrees is False

    def __str__(self) -> str:
        if self.error:
            return "failed"
        return f"{self.microseconds:.1f}" + (" (disagrees)" if self.is_trouble else "")


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def heading(peers: Sequence[str]) -> str:
    titles = [*(TITLES[peer] for peer in peers), "Of memory speed", "Ratio to best peer"]
    return line(["Job", *titles]) + "\n" + line(["---", *["---:"] * len(titles)])


def row(job: str, peers: Sequence[str], outcomes: Mapping[str, Outcome]) -> str:
    times = {peer: each.microseconds for peer, each in outcomes.items() if not each.is_trouble}
    ours, floor = times.pop("samefold", None), max(times.pop(name, 0) for name in YARDSTICKS)
    is_checked = any(each.agrees is not None for each in outcomes.values())
    return line(
        [
            job if is_checked else f"{job} (unchecked)",
            *(str(outcomes.get(peer, "-")) for peer in peers),
            f"{floor / ours:.0%}" if ours and floor else "-",
            f"{ours / min(times.values()):.2f}" if ours and times else "-",
        ]
    )
