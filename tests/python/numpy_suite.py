"""Runs NumPy's installed tests of its nan functions on the package's, and explains each failure.

It exits with 1 if a test fails for a reason that docs/python.md does not list.
"""

import re
import sys
from collections import Counter

import numpy as np
import pytest
import samefold as sf

OTHER_FUNCTIONS = "median or percentile or quantile or _nan_mask or _replace_nan or memmap"

# The first pattern that matches a failure's name and traceback explains it.
REASONS = {
    r"no type (float128|complex256)": "there is no long double",
    r"no type object": "there are no object arrays",
    r"complex numbers have no order": "complex numbers have no min or max",
    r"ddof must be a whole number": "ddof is a whole number",
    r"unexpected keyword argument 'mean'": "var and std take no `mean`",
    r"a masked array's mask": "masked arrays are refused",
    r"test_subclass.*isinstance\(res, MyNDArray\)": "a subclass gives a plain array",
    r"test_signature_match": "the signatures have annotations",
    r"does not match .argm.. over an empty axis": "the same error has other words",
}


class Tally:
    def __init__(self):
        self.counts = Counter[str]()
        self.unexplained = []

    def pytest_runtest_logreport(self, report):
        if not report.failed:
            self.counts[report.outcome] += report.when == "call" or report.skipped
            return
        failure = f"{report.nodeid} {report.longreprtext}"
        reasons = [
            why for pattern, why in REASONS.items() if re.search(pattern, failure, re.DOTALL)
        ]
        self.counts[f"differ: {reasons[0]}" if reasons else "unexplained"] += 1
        if not reasons:
            self.unexplained.append(failure)


def main():
    for name in sf.__all__:
        if name.startswith("nan"):
            setattr(np, name, getattr(sf, name))
    tally = Tally()
    options = ["-qq", "--tb=short", "--no-summary", "-p", "no:cacheprovider"]
    chosen = ["--pyargs", "numpy.lib.tests.test_nanfunctions", "-k", f"not ({OTHER_FUNCTIONS})"]
    pytest.main(options + chosen, [tally])
    print(*tally.unexplained, f"NumPy {np.__version__}:", sep="\n")
    for outcome, count in tally.counts.most_common():
        print(f"{count:5} {outcome}")
    return bool(tally.unexplained) or not tally.counts["passed"]


if __name__ == "__main__":
    sys.exit(main())
