#!/usr/bin/env python3
"""Writes the kernel files and their declarations as C: embed.py SOURCE HEADER DEPFILE"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from declarations import Catalogue, DeclarationError, File


def file_id(name: str) -> str:
    return "SF_FILE_" + re.sub(r"\W", "_", name.removesuffix(".cl")).upper()


def setting_id(name: str | None) -> str:
    return "SF_SETTING_" + name if name else "SF_NO_SETTING"


def enumeration(name: str, members: Iterable[str]) -> str:
    return f"typedef enum {name} {{\n    " + ",\n    ".join(members) + f"\n}} {name};\n"


def header(catalogue: Catalogue) -> str:
    settings = map(setting_id, catalogue.settings)
    return "\n".join(
        [
            "/* Made by kernels/embed.py from the kernel files' declarations. */",
            "#ifndef SF_KERNEL_NAMES_H\n#define SF_KERNEL_NAMES_H\n",
            enumeration("sf_file", [*map(file_id, catalogue.files), "SF_FILES", "SF_NO_FILE"]),
            enumeration("sf_setting", [*settings, "SF_SETTINGS", "SF_NO_SETTING = SF_SETTINGS"]),
            enumeration("sf_argument", ("SF_ARGUMENT_" + name for name in catalogue.arguments)),
            "#endif\n",
        ]
    )


def counted(item_type: str, items: list[str]) -> str:
    """A list's length, and then the list."""
    return f"{len(items)}, (const {item_type}[]){{{', '.join(items)}}}" if items else "0, 0"


def file_row(number: int, file: File) -> str:
    needs = [
        f"{{{file_id(need.file)}, {setting_id(need.condition)}, {int(need.wanted)}}}"
        for need in file.needs
    ]
    fields = [
        f'"{file.name}"',
        f"text{number}",
        f'"{file.prefix}"' if file.prefix else "0",
        counted("sf_need", needs),
        counted("sf_setting", [*map(setting_id, file.settings)]),
        counted("sf_setting", [*map(setting_id, file.parameters)]),
        counted("char *const", [f'"{name}"' for name in file.names]),
        counted("sf_file", [*map(file_id, file.includes)]),
    ]
    return f"    {{{', '.join(fields)}}},"


def source(catalogue: Catalogue) -> str:
    lines = ['#include "core/source/files.h"', ""]
    # Arrays rather than string literals, whose length C limits.
    for number, file in enumerate(catalogue.files.values()):
        text = file.text.encode() + b"\0"
        lines.append(f"static const char text{number}[] = {{{','.join(map(str, text))}}};")
    lines.append("const sf_file_info sf_files[] = {")
    lines += [file_row(number, file) for number, file in enumerate(catalogue.files.values())]
    lines += ["};", "const sf_setting_info sf_settings[] = {"]
    for name, setting in catalogue.settings.items():
        default = f"{int(setting.default is not None)}, {setting.default or 0}"
        lines.append(f'    {{"{name}", SF_AS_{setting.kind.upper()}, {default}}},')
    lines += ["};", "const sf_argument_info sf_arguments[] = {"]
    for name, kind in catalogue.arguments.items():
        field_type = f"SF_{kind.removesuffix('[]').upper()}_FIELD"
        lines.append(f'    {{"{name}", {field_type}, {int(kind.endswith("[]"))}}},')
    return "\n".join([*lines, "};", ""])


def main(source_path: Path, header_path: Path, dependencies_path: Path) -> None:
    root = Path(__file__).resolve().parent
    paths = sorted(root.rglob("*.cl"))
    catalogue = Catalogue()
    try:
        for path in paths:
            catalogue.add(path.relative_to(root).as_posix(), path.read_text(encoding="ascii"))
        catalogue.check()
    except DeclarationError as error:
        sys.exit(f"kernels/{error}")
    source_path.write_text(source(catalogue))
    # Most edits leave the header as it is, and then nothing that includes it is compiled again.
    if not header_path.exists() or header_path.read_text() != header(catalogue):
        header_path.write_text(header(catalogue))
    watched = sorted({*paths, *(path.parent for path in paths), root})
    escaped = (str(path).replace(" ", "\\ ") for path in watched)
    dependencies_path.write_text(f"{source_path}: {' '.join(escaped)}\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
