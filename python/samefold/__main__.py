"""The `samefold` command: the C program inside the package, shown where NVRTC is."""

import os
import signal
import sys
from pathlib import Path

from samefold._core import nvrtc


def main() -> None:
    folders = [os.environ.get("LD_LIBRARY_PATH"), *(str(path.parent) for path in nvrtc.find())]
    environment = os.environ | {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders))}
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(Path(__file__).with_name("_program"), ["samefold", *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
