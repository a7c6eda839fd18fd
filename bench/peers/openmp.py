"""The loops of openmp.c, compiled for this processor."""

import ctypes
from functools import cache
from pathlib import Path

import numpy as np
from case import Case, Form
from session import Session

from peers.base import Array, Function, Peer, as_rows, run_tool

# By operator and type: the element and the total in C, and the total in NumPy.
LOOPS = {
    ("sum", "f32"): ("float", "float", "f4"),
    ("sum", "f64"): ("double", "double", "f8"),
    ("sum", "c128"): ("double _Complex", "double _Complex", "c16"),
    ("sum", "u8"): ("uint8_t", "uint64_t", "u8"),
    ("max", "u8"): ("uint8_t", "uint8_t", "u1"),
}
FOLDS = {"sum": ("+", "((a) + (b))"), "max": ("max", "((a) > (b) ? (a) : (b))")}


@cache
def build(folder: Path, op: str, element: str) -> ctypes.CDLL:
    c_element, c_total, _ = LOOPS[op, element]
    operator, fold = FOLDS[op]
    library = folder / f"openmp_{op}_{element}.so"
    run_tool(
        *("cc", "-O3", "-march=native", "-fopenmp", "-shared", "-fPIC", "-o", library),
        *(f"-DELEMENT={c_element}", f"-DTOTAL={c_total}", f"-DOPERATOR={operator}"),
        *(f"-DFOLD(a,b)={fold}", Path(__file__).with_suffix(".c")),
    )
    return ctypes.CDLL(str(library))


class OpenMP(Peer):
    compiles = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.version = run_tool("cc", "--version").splitlines()[0]

    def function(self, case: Case) -> Function | None:
        extents = as_rows(case)
        if case.form is not Form.REDUCE or (case.op, case.type) not in LOOPS or not extents:
            return None
        library = build(self.session.build / "bench", case.op, case.type)
        totals = np.empty(extents[0] * extents[2], LOOPS[case.op, case.type][2])

        def fold(x: Array) -> Array:
            addresses = (ctypes.c_void_p(array.ctypes.data) for array in (x, totals))
            library.fold(*addresses, *map(ctypes.c_int64, extents))
            return totals

        return fold
