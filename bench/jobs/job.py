"""What a row of the suite is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import torch
from peers.base import Array, Function

Shape: TypeAlias = tuple[int, ...]

TYPES = {"f32": torch.float32, "f64": torch.float64, "bf16": torch.bfloat16}


def beside_pytorch(samefold: Function, pytorch: Function) -> dict[str, Function]:
    """A task's functions, where PyTorch's runs both as it is and compiled."""
    return {"samefold": samefold, "torch": pytorch, "torch-compile": pytorch}


@dataclass(frozen=True)
class Task:
    """A computation of any size, and each peer's way to do it.

    A function takes the inputs, which are tensors, and gives one array or a tuple of them.
    """

    name: str
    inputs: Callable[["Job"], tuple[Array, ...]]
    functions: Mapping[str, Function]  # By the names in report.TITLES.
    # Samefold's way to a peer's result, where that peer defines it otherwise. These are not timed.
    checks: Mapping[str, Function] = field(default_factory=dict)
    longest: Mapping[str, int] = field(
        default_factory=dict
    )  # Some peers' limits on the last extent.
    waiting: tuple[str, ...] = ()  # The peers that may wait for the device within a call.
    unsorted: tuple[str, ...] = ()  # The peers whose rows must be sorted, falling, to be compared.


@dataclass(frozen=True)
class Job:
    task: Task
    type: str
    shape: Shape  # Its meaning is the task's.

    @property
    def name(self) -> str:
        return f"{self.task.name} {self.type} {'x'.join(map(str, self.shape))}"

    def is_offered_by(self, peer: str) -> bool:
        length = self.shape[-1]
        return peer in self.task.functions and length <= self.task.longest.get(peer, length)

    def shrunk(self, divisor: int) -> "Job":
        """The same with its first extent divided."""
        first, *rest = self.shape
        return replace(self, shape=(max(first // divisor, min(first, 2)), *rest))

    def normal(self, *shape: int) -> Array:
        return torch.randn(shape, dtype=TYPES[self.type])
