#!/usr/bin/env python3
"""Checks that the manual's C is the C that is tested: quotes.py FIRST_EXAMPLE_PROGRAM"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def c_blocks(page):
    return re.findall(r"^```c\n(.*?)^```$", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def squeezed(text):
    return " ".join(text.split())


def faults(first_program):
    if (ROOT / "examples/first.c").read_text() not in c_blocks("README.md"):
        yield "README.md has no code block equal to examples/first.c"
    if subprocess.check_output(first_program, text=True) != "5 7 9\n":
        yield "examples/first.c does not print what its comment says"

    examples = squeezed(" ".join(path.read_text() for path in ROOT.glob("examples/**/*.[ch]")))
    for page in ("docs/recipes.md", "docs/expressions.md"):
        if not c_blocks(page):
            yield f"{page} has no code"
        for block in c_blocks(page):
            if squeezed(block) not in examples:
                yield f"{page} has code that is in no example:\n{block}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(sys.argv[1])) or None)
