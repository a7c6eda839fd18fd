"""Random axis reductions of 256 to 512 MiB of elements, the same for the same seed.

The suite "sweep" has the problems that should run near the ceiling. "sweep-other" has those that
need not: floating-point statistics of integers, and transposed views folded in row-major order.
"""

import math
from collections.abc import Iterator
from random import Random

from case import TYPE_SIZES, Case

SEED = 1
SUITES = {"sweep": 300, "sweep-other": 60}
CPU_PART = 3  # A CPU takes the first third of each.
SMALLEST = 256 << 20

COMPLEX = ("c64", "c128")
FLOATING = ("f16", "bf16", "f32", "f64", *COMPLEX)
INTEGERS = tuple(name for name in TYPE_SIZES if name not in FLOATING)
STATISTICS = ("var", "std", "norm1", "norm2", "norminf", "logsumexp")
ORDERED = ("min", "max", "argmin", "argmax", "logsumexp")
OPERATORS = ("sum", "prod", "mean", "any", "all", "count", *ORDERED[:-1], *STATISTICS)
VIEWS = ("dense", "dense", "sliced", "reversed", "transposed")


def next_prime(number: int) -> int:
    while any(number % factor == 0 for factor in range(2, math.isqrt(number) + 1)):
        number += 1
    return number


def roughen(random: Random, extent: int) -> int:
    """Leaves an extent as it is, or raises it to an odd or a prime one."""
    return random.choice((extent, extent | 1, next_prime(extent)))


def draw_extent(random: Random) -> int:
    """As likely to be below 10 as a power of two; twice as likely to be anything up to 2^14."""
    anything = roughen(random, round(2 ** random.uniform(3, 14)))
    return random.choice((random.randint(2, 9), 2 ** random.randint(4, 14), anything, anything))


def draw_shape(random: Random, element_size: int) -> tuple[int, ...]:
    """One axis, anywhere, takes up what the others leave of the size."""
    rank = random.randint(1, 5)
    elements = SMALLEST * random.uniform(1, 1.5) / element_size
    while True:
        shape = [draw_extent(random) for _ in range(rank - 1)]
        rest = roughen(random, math.ceil(elements / math.prod(shape)))
        if rest > 1 and rest * math.prod(shape) * element_size <= 2 * SMALLEST:
            shape.insert(random.randrange(rank), rest)
            return tuple(shape)


def draw_subset(random: Random, rank: int) -> tuple[int, ...]:
    bits = random.randrange(1, 2**rank)
    return tuple(axis for axis in range(rank) if bits >> axis & 1)


def dense_strides(shape: list[int]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def sliced(random: Random, shape: tuple[int, ...]) -> tuple[list[int], int]:
    """Some axes lose a margin at each end, and one in three views also steps along one."""
    rank = len(shape)
    steps, starts, whole = [1] * rank, [0] * rank, list(shape)
    if random.randrange(3) == 0:
        axis = random.randrange(rank)
        steps[axis] = random.choice((2, 3))
        whole[axis] *= steps[axis]
    for axis in draw_subset(random, rank):
        widest = 1 + min(shape[axis] // 8, 63)
        starts[axis] = random.randint(0, widest)
        whole[axis] += starts[axis] + random.randint(starts[axis] == 0, widest - (starts[axis] > 0))
    strides = dense_strides(whole)
    offset = sum(start * stride for start, stride in zip(starts, strides, strict=True))
    return [step * stride for step, stride in zip(steps, strides, strict=True)], offset % 256


def view_words(random: Random, view: str, shape: tuple[int, ...]) -> str:
    strides, offset = dense_strides(list(shape)), 0
    if view == "dense":
        return ""
    if view == "sliced":
        strides, offset = sliced(random, shape)
    elif view == "reversed":
        for axis in draw_subset(random, len(shape)):
            strides[axis] *= -1
    else:
        order = list(range(len(shape)))
        while order == sorted(order):
            random.shuffle(order)
        for axis, stride in zip(order, dense_strides([shape[a] for a in order]), strict=True):
            strides[axis] = stride
    return f"strides={','.join(map(str, strides))}" + (f" offset={offset}" if offset else "")


def draw_type(random: Random, op: str, types: tuple[str, ...]) -> str:
    return random.choice([name for name in types if op not in ORDERED or name not in COMPLEX])


def draw_case(random: Random, suite: str, name: str) -> Case:
    op, view, order = random.choice(OPERATORS), random.choice(VIEWS), " order=memory"
    types = FLOATING if op in STATISTICS else (*INTEGERS, *FLOATING)
    if suite != "sweep" and random.randrange(2):
        op, types = random.choice(STATISTICS), INTEGERS
    elif suite != "sweep":
        view, order = "transposed", ""

    element = draw_type(random, op, types)
    shape = draw_shape(random, TYPE_SIZES[element])
    while view == "transposed" and len(shape) == 1:
        shape = draw_shape(random, TYPE_SIZES[element])
    words = view_words(random, view, shape) + (order if view == "transposed" else "")
    axes = draw_subset(random, len(shape))
    return Case(suite, name, op, element, shape, axes, words=words, peers=())


def draw(seed: int, cpu: bool = False) -> Iterator[Case]:
    for suite, count in SUITES.items():
        for number in range(count // CPU_PART if cpu else count):
            yield draw_case(Random(f"{seed} {suite} {number}"), suite, str(number))
