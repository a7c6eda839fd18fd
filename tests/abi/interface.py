#!/usr/bin/env python3
"""Compares the public headers, and the shared libraries' symbols, with interface.txt.

    interface.py [--extend] LIBRARY...

A line of that file is a promise to programs already built: it may never change or go away,
except that a limit may rise. --extend records what the headers have gained. CC names the compiler.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

PINNED = Path(__file__).with_name("interface.txt")
INCLUDE = Path(__file__).resolve().parents[2] / "include"


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def code_of(header):
    """The header on one line, without its comments and preprocessor lines."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    return " ".join(re.sub(r"^#(.*\\\n)*.*", "", text, flags=re.MULTILINE).split())


def prototypes(header):
    found = re.findall(r"SAMEFOLD_API (.*?);", code_of(header))
    return [prototype.replace("( ", "(") for prototype in found]


def questions(header):
    """C statements that print each constant's value and each field's place."""
    code = code_of(header)
    for body in re.findall(r"enum[\w ]*\{(.*?)\}", code):
        for name in re.findall(r"(?:^|,) (SAMEFOLD_\w+)", body):
            yield f'printf("{name} = %lld\\n", (long long){name});'
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", code):
        yield "end = 0;"
        for declaration in body.split(";")[:-1]:
            declaration = declaration.strip()
            field = re.findall(r"\w+(?=\)\(|\[|$)", declaration)[0]
            yield f'printf("{name} at %zu: {declaration}\\n", offsetof({name}, {field}));'
            yield f'if (offsetof({name}, {field}) != end) puts("padding before {name}.{field}");'
            yield f"end = offsetof({name}, {field}) + sizeof((({name} *)0)->{field});"
        yield f'if (sizeof({name}) != end) puts("padding at the end of {name}");'


def describe(headers):
    asked = {header: list(questions(header)) for header in headers}
    lines = ["#include <stdio.h>"]
    lines += [f'#include "{header}"' for header in headers if asked[header]]
    lines += ["int main(void) { size_t end;", *(q for h in headers for q in asked[h]), "}"]
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "ask.c"), Path(folder, "ask")
        source.write_text("\n".join(lines))
        output_of(*shlex.split(os.environ.get("CC", "cc")), source, "-o", program)
        answers = output_of(program).splitlines()
    return answers + [prototype for header in headers for prototype in prototypes(header)]


def export_faults(library, headers):
    """The MPI layer's library exports its own header's functions, and the core all the others."""
    own = [header for header in headers if ("mpi" in header.name) == ("mpi" in library.name)]
    declared = {re.findall(r"\w+(?=\()", line)[0] for header in own for line in prototypes(header)}
    symbols = output_of("nm", "--dynamic", "--defined-only", library).splitlines()
    exported = {line.split()[-1] for line in symbols}
    yield from (f"{library.name} lacks {name}" for name in sorted(declared - exported))
    yield from (f"{library.name} exports {name}" for name in sorted(exported - declared))


def is_kept(promise, present):
    limit = re.fullmatch(r"(SAMEFOLD_MAX_(?!RANK)\w+ = )(\d+)", promise)
    if not limit:
        return promise in present
    values = [int(line.removeprefix(limit[1])) for line in present if line.startswith(limit[1])]
    return any(value >= int(limit[2]) for value in values)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extend", action="store_true")
    parser.add_argument("libraries", nargs="*", type=Path)
    arguments = parser.parse_args()

    headers = sorted(INCLUDE.glob("*.h"))
    present = describe(headers)
    pinned = PINNED.read_text().splitlines()
    faults = [line for line in present if line.startswith("padding")]
    faults += [f"changed or removed: {line}" for line in pinned if not is_kept(line, present)]
    faults += [fault for path in arguments.libraries for fault in export_faults(path, headers)]
    if not arguments.extend:
        faults += [f"new, so run with --extend: {line}" for line in present if line not in pinned]
    elif not faults:
        PINNED.write_text("\n".join(present) + "\n")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
