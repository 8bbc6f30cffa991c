"""Checks that a build's compiler accepts the sources: syntax.py BUILD [PATH-PREFIX]...

Most of its time goes on the standard headers, so the files of a target are read as one batch.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tidy import Flags, batches


def errors_in(compiler: str, flags: Flags, files: list[Path]) -> str:
    """Files whose private names clash with an earlier file's make another batch."""
    source = "".join(f'#include "{file}"\n' for file in files)
    command = [compiler, *flags, "-w", "-O0", "-fsyntax-only", "-x", "c++", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if done.returncode == 0 or len(files) == 1:
        return done.stderr
    blamed = re.findall(r"^(.*\.cpp):\d+:\d+: error:", done.stderr, re.MULTILINE)
    apart = [file for file in files[1:] if str(file) in blamed] or files[len(files) // 2 :]
    rest = [file for file in files if file not in apart]
    return errors_in(compiler, flags, rest) + errors_in(compiler, flags, apart)


def main() -> int:
    build = Path(sys.argv[1])
    commands = json.loads((build / "compile_commands.json").read_text())
    compiler = shlex.split(commands[0]["command"])[0]
    work = sorted(batches(build, sys.argv[2:]), key=lambda batch: -len(batch[1]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        errors = "".join(pool.map(lambda batch: errors_in(compiler, *batch), work))
    print(errors, end="")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
