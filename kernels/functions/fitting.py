"""Finds floating-point numbers and polynomials that approximate exact ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from mpmath import mp

Real: TypeAlias = Any  # mpmath's, which has no annotations.
Function: TypeAlias = Callable[[Real], Real]

# The normal equations of a fit lose about twice as many bits as its result has.
mp.prec = 320

NODES_PER_TERM = 10
REWEIGHTINGS = 8


@dataclass(frozen=True)
class Precision:
    digits: int
    greatest_exponent: int
    suffix: str

    def rounded(self, x: Real) -> Real:
        with mp.workprec(self.digits):
            return +mp.mpf(x)

    def literal(self, x: Real) -> str:
        significand, exponent = float(self.rounded(x)).hex().split("p")
        return f"{significand.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"

    def parts(self, x: Real, count: int) -> list[Real]:
        """Numbers whose sum is nearest to x, the largest first."""
        found: list[Real] = []
        for _ in range(count):
            found.append(self.rounded(x - mp.fsum(found)))
        return found

    def fit(
        self, target: Function, weight: Function, ends: tuple[Real, Real], count: int
    ) -> list[Real]:
        """The `count` coefficients, highest power first, that keep weight * (P - target) least.

        This is Lawson's method: least squares at Chebyshev's nodes, repeated with more weight
        wherever the error was large, which tends to the minimax polynomial.
        """
        middle, radius = mp.fsum(ends) / 2, mp.fsub(ends[1], ends[0]) / 2
        total = NODES_PER_TERM * count
        nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * total)) for i in range(total)]
        values, weights = [*map(target, nodes)], [*map(weight, nodes)]
        powers = [[node**power for node in nodes] for power in range(2 * count - 1)]
        emphasis = [each**2 for each in weights]
        for _ in range(REWEIGHTINGS):
            terms = least_squares(powers, values, emphasis, mp.mpf)
            for i, node in enumerate(nodes):
                emphasis[i] *= abs(weights[i] * (mp.polyval(terms, node) - values[i]))
        return least_squares(powers, values, emphasis, self.rounded)


def least_squares(
    powers: Sequence[Sequence[Real]],
    values: Sequence[Real],
    emphasis: Sequence[Real],
    rounded: Function,
) -> list[Real]:
    """Each coefficient is rounded as it is found, so that the higher ones can make up for that."""
    count = (len(powers) + 1) // 2
    moments = [mp.fdot(emphasis, row) for row in powers]
    weighted = [each * value for each, value in zip(emphasis, values, strict=True)]
    rows = [[*moments[i : i + count], mp.fdot(weighted, powers[i])] for i in range(count)]
    for last in reversed(range(count)):
        for i in range(last):
            factor = rows[i][last] / rows[last][last]
            rows[i] = [a - factor * b for a, b in zip(rows[i], rows[last], strict=True)]
    terms: list[Real] = []
    for i, row in enumerate(rows):
        terms.append(rounded((row[count] - mp.fdot(row[:i], terms)) / row[i]))
    return terms[::-1]


F32 = Precision(24, 127, "f")
F64 = Precision(53, 1023, "")
