"""The `tilewright` command of a pip installation. It imports nothing slow on the way."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "tilewright/_root/bin/tilewright")
    os.environ.setdefault("TILEWRIGHT_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and a program inherits that.
    os.execv(program, ["tilewright", *sys.argv[1:]])
