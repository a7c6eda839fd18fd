#!/usr/bin/env python3
"""Builds the first release's examples against its own headers, and runs them with today's library.

Usage: released_examples.py SHARED_LIBRARY. The release's files come from the Git history.
"""

import io
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASE = "d26b9e0"
SKIPPED = 77  # Meson's status for a skipped test.


def main():
    library = Path(sys.argv[1]).resolve()
    archive = subprocess.run(
        ["git", "archive", RELEASE, "include", "examples"],
        cwd=Path(__file__).resolve().parents[2],
        capture_output=True,
        check=False,
    )
    if archive.returncode != 0:
        print(f"Skipped: this copy's history lacks commit {RELEASE}.")
        return SKIPPED

    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder)
        examples = Path(folder, "examples")
        programs = [[path] for path in examples.glob("*.c") if "mpi.h" not in path.read_text()]
        programs += [list(path.glob("*.c")) for path in examples.iterdir() if path.is_dir()]
        assert len(programs) == 9, programs
        for sources in programs:
            print("Running", sources[0].relative_to(examples), flush=True)
            compiler = shlex.split(os.environ["CC"])
            link = [str(library), f"-Wl,-rpath,{library.parent}", "-lm"]
            subprocess.run([*compiler, "-O1", "-Iinclude", *sources, *link], cwd=folder, check=True)
            subprocess.run(["./a.out"], cwd=folder, check=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
