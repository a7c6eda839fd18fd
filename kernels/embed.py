#!/usr/bin/env python3
"""Writes the C file that holds the kernels' text: embed.py OUTPUT ROOT FILE..."""

import sys
from pathlib import Path

LOOKUP = """
const char *sf_kernel_file(const char *name)
{
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++)
        if (strcmp(files[i].name, name) == 0)
            return files[i].text;
    return NULL;
}
"""


def main(output: Path, root: Path, files: list[Path]) -> None:
    lines = ['#include "core/source/files.h"', "", "#include <string.h>", ""]
    # Arrays rather than string literals, whose length C limits.
    for number, file in enumerate(files):
        text = file.read_text(encoding="ascii").encode() + b"\0"
        lines.append(f"static const char text{number}[] = {{{','.join(map(str, text))}}};")
    lines.append("static const struct { const char *name, *text; } files[] = {")
    for number, file in enumerate(files):
        name = file.resolve().relative_to(root.resolve()).as_posix()
        lines.append(f'    {{"{name}", text{number}}},')
    output.write_text("\n".join([*lines, "};", LOOKUP]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
