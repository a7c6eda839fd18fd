#!/usr/bin/env python3
"""Derives the constants of the kernel files in this folder. It needs mpmath.

derive.py check    fails if a file holds other constants than these
derive.py write    puts them in the files; scripts/lint --fix then lays them out
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from fitting import F32, F64, Precision, Real
from mpmath import mp

# By the name of the variable that it initialises. An int is a u64.
Constants: TypeAlias = dict[str, Real | int | list[Real] | list[int]]

# A fit's weight turns the polynomial's error into the relative error of the function's result.
# It has enough terms for that to be a small part of the rounding errors.


def pick(precision: Precision, for_f32: int, for_f64: int) -> int:
    return for_f32 if precision is F32 else for_f64


def common(precision: Precision) -> Constants:
    return {"ln2": precision.parts(mp.ln2, 2), "log2_e": precision.parts(1 / mp.ln2, 2)}


def exp2(precision: Precision) -> Constants:
    terms = precision.fit(
        lambda r: (2**r - 1 - r * mp.ln2) / r**2,
        lambda r: r**2 / 2**r,
        (-0.5, 0.5),
        pick(precision, 5, 10),
    )
    return {"terms": terms}


def expm1(precision: Precision) -> Constants:
    reach = 0.347  # ln(2) / 2, and what rounding adds.
    terms = precision.fit(
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.expm1(r),
        (-reach, reach),
        pick(precision, 5, 11),
    )
    return {"terms": terms}


def logarithms(precision: Precision) -> Constants:
    terms = precision.fit(
        lambda f: (mp.log1p(f) - f) / f**2,
        lambda f: f**2 / mp.log1p(f),
        (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1),
        pick(precision, 9, 21),
    )
    return {"terms": terms}


def power(precision: Precision) -> Constants:
    greatest = (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)
    terms = precision.fit(
        lambda z: (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 3) / z**2 / mp.ln2,
        lambda z: z**2,
        (0, greatest**2),
        pick(precision, 3, 8),
    )
    return {"third": precision.parts(1 / (3 * mp.ln2), 2), "terms": terms}


def rsqrt(precision: Precision) -> Constants:
    """With u = x guess^2, the Newton step gives sqrt(u) (newton - u) times the right answer."""

    def number(bits: Real) -> Real:
        """What bits mean, if they are counted from those of 1 in units of the exponent field."""
        return 2 ** mp.floor(bits) * (1 + mp.frac(bits))

    def step(offset: Real) -> tuple[Real, Real, Real]:
        """The `newton` that is equally low at both ends of u's range, and the step's extremes."""
        corners = [2 * mp.frac(offset), *mp.linspace(0, 2, 257)]
        products = [number(bits) * number(offset - bits / 2) ** 2 for bits in corners]
        low, high = min(products), max(products)
        newton = low + high + mp.sqrt(low * high)
        return newton, mp.sqrt(low) * (newton - low), 2 * mp.sqrt(newton / 3) ** 3

    # The offset that centres the step's results on 1.
    offset = mp.mpf(-1)
    for bit in range(1, 21):
        if sum(step(offset + 2**-bit)[1:]) < 2:
            offset += 2**-bit
    return {"origin": number(offset + precision.greatest_exponent / 2), "newton": step(offset)[0]}


def sines(precision: Precision) -> Constants:
    reach = 0.792  # pi / 4, and what a rounded 2 / pi adds at the greatest k.
    sine_terms = precision.fit(
        lambda z: (mp.sinc(mp.sqrt(z)) - 1) / z,
        lambda z: z / mp.sinc(mp.sqrt(z)),
        (0, reach**2),
        pick(precision, 3, 6),
    )
    cosine_terms = precision.fit(
        lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
        lambda z: z / mp.cos(mp.sqrt(z)),
        (0, reach**2),
        pick(precision, 4, 7),
    )
    # Four words, from the one in which the greatest number's window starts.
    words = (precision.greatest_exponent - (precision.digits - 1) + 62) // 64 + 4
    with mp.workprec(64 * words + 64):
        two_over_pi = [int(mp.ldexp(2 / mp.pi, 64 * i)) % 2**64 for i in range(words)]
    return {
        "two_over_pi": two_over_pi,
        "quarter_pi": int(mp.nint(mp.ldexp(mp.pi, 62))),
        "inverse": 2 / mp.pi,
        "half_pi": precision.parts(mp.pi / 2, 3),
        "sine_terms": sine_terms,
        "cosine_terms": cosine_terms,
    }


def tanh(precision: Precision) -> Constants:
    border = mp.mpf(11) / 16
    terms = precision.fit(
        lambda z: (mp.tanh(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / mp.tanh(mp.sqrt(z)),
        (0, border**2),
        pick(precision, 5, 12),
    )
    return {"border": border, "terms": terms}


def erf(precision: Precision) -> Constants:
    limit = mp.mpf(pick(precision, 4, 6))
    inner_terms = precision.fit(
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
        (0, 1),
        pick(precision, 7, 13),
    )
    # The floor under the weight keeps erfc(limit) near enough for the result to round to 1.
    outer_terms = precision.fit(
        lambda t: mp.log(mp.erfc(1 + t)),
        lambda t: mp.erfc(1 + t) + 16 * mp.erfc(limit),
        (0, limit - 1),
        pick(precision, 7, 18),
    )
    return {"inner_terms": inner_terms, "outer_terms": outer_terms, "limit": limit}


def erfc(precision: Precision) -> Constants:
    pivot, limit = mp.mpf(pick(precision, 2, 3)), mp.mpf(pick(precision, 11, 28))

    def slope(u: Real) -> Real:
        """P / q, where u = q - 1/2."""
        a = pivot * (0.5 + u) / (0.5 - u)
        return (mp.erfc(a) * mp.exp(a**2) * (1 + 2 * a) - 1) / (0.5 + u)

    ends = (-0.5, limit / (limit + pivot) - 0.5)
    terms = precision.fit(slope, lambda u: 0.5 + u, ends, pick(precision, 10, 23))
    return {"pivot": pivot, "terms": terms, "limit": limit}


FILES: dict[str, Callable[[Precision], Constants]] = {
    "common.cl": common,
    "erf.cl": erf,
    "erfc.cl": erfc,
    "exp2.cl": exp2,
    "expm1.cl": expm1,
    "logarithms.cl": logarithms,
    "pow.cl": power,
    "rsqrt.cl": rsqrt,
    "sines.cl": sines,
    "tanh.cl": tanh,
}


def initialiser(precision: Precision, value: Real) -> str:
    if isinstance(value, list):
        return "{" + ", ".join(initialiser(precision, item) for item in value) + "}"
    return f"{value:#018x}" if isinstance(value, int) else precision.literal(value)


def with_constants(text: str, derive: Callable[[Precision], Constants]) -> str:
    """A constant is defined for f32 and then for f64, or once if the two are spelt alike."""
    derived = {precision: derive(precision) for precision in (F32, F64)}
    for name in derived[F32]:
        spellings = dict.fromkeys(initialiser(each, derived[each][name]) for each in derived)
        places = list(re.finditer(rf"\b{name}(?:\[\])? =\s+([-{{\d][^;]*);", text))
        for place, spelling in reversed(list(zip(places, spellings, strict=True))):
            if "".join(place[1].split()) != "".join(spelling.split()):
                text = text[: place.start(1)] + spelling + text[place.end(1) :]
    return text


def main(arguments: list[str]) -> str | None:
    if arguments not in (["check"], ["write"]):
        return __doc__
    stale = []
    for name, derive in FILES.items():
        path = Path(__file__).with_name(name)
        text = with_constants(path.read_text(), derive)
        if arguments == ["write"]:
            path.write_text(text)
        elif text != path.read_text():
            stale.append(f"{path} does not hold the constants that derive.py gives")
    return "\n".join(stale) or None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
