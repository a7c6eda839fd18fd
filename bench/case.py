"""A benchmark case, which prints itself as the line that tests/language/case.h defines."""

from dataclasses import dataclass, replace
from enum import Enum, auto

TYPE_SIZES = {
    **{"bool": 1, "i8": 1, "i16": 2, "i32": 4, "i64": 8, "u8": 1, "u16": 2, "u32": 4, "u64": 8},
    **{"f16": 2, "bf16": 2, "f32": 4, "f64": 8, "c64": 8, "c128": 16},
}
THRESHOLD = 0.25


class Form(Enum):
    """What a peer has to compute. The operands are the inputs, then any keys or offsets."""

    REDUCE = auto()
    STATISTICS = auto()  # min, max, mean and var of everything
    SQUARED_DISTANCE = auto()  # the sum of (x - y)^2
    THRESHOLD = auto()  # x and y <= THRESHOLD
    SCAN = auto()
    SELECT = auto()  # the values above 0
    KEYS = auto()
    HISTOGRAM = auto()
    SEGMENTS = auto()


@dataclass(frozen=True)
class Case:
    suite: str
    name: str
    op: str
    type: str
    shape: tuple[int, ...]
    axes: tuple[int, ...] = (0,)
    form: Form = Form.REDUCE
    bins: int = 0
    words: str = ""
    peers: tuple[str, ...] | None = None  # Besides Samefold. None is all that offer it.

    @property
    def line(self) -> str:
        parts = [
            f"{self.op} {self.type} {'x'.join(map(str, self.shape))}",
            f"axes={','.join(map(str, self.axes))}" if len(self.shape) > 1 else "",
            self.words,
            f"bins={self.bins}" if self.bins else "",
            f"name={self.suite}/{self.name}",
        ]
        return " ".join(filter(None, parts))

    def for_cpu(self) -> "Case":
        """The same with its largest extent divided by 4."""
        shape = list(self.shape)
        shape[shape.index(max(shape))] //= 4
        return replace(self, shape=tuple(shape))
