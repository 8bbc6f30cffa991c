"""Runs clang-tidy on every source file of a build: tidy.py BUILD [PATH-PREFIX]...

Most of its time goes on the standard headers, so the files of a target are linted as one batch.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PARSE_ONLY = "--checks=-*,misc-unused-alias-decls"

Flags = tuple[str, ...]


def batches(build: Path, prefixes: list[str]) -> list[tuple[Flags, list[Path]]]:
    groups: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        name = os.path.relpath(file, ROOT)
        if name.startswith(".") or not name.startswith(tuple(prefixes) or ""):
            continue
        words = shlex.split(entry["command"])
        flags = tuple(w for w in words[1 : words.index("-o")] if not w.startswith("-mtls"))
        # Highway includes such a file again for each SIMD target.
        alone = "HWY_TARGET_INCLUDE" in file.read_text()
        groups[file if alone else file.parent, flags].append(file)
    return [(flags, sorted(files)) for (_, flags), files in groups.items()]


def run(flags: Flags, files: list[Path], *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as batch:
        batch.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
        batch.flush()
        source = batch.name if len(files) > 1 else str(files[0])
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", *options, source]
        return subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=False)


def lint(flags: Flags, files: list[Path]) -> str:
    """What is wrong. Files whose private names clash with an earlier file's make another batch."""
    if len(files) > 1 and (probe := run(flags, files, PARSE_ONLY)).returncode != 0:
        blamed = re.findall(r"^(.*\.cpp):\d+:\d+: error:", probe.stdout, re.MULTILINE)
        apart = [file for file in files[1:] if str(file) in blamed] or files[len(files) // 2 :]
        return lint(flags, [file for file in files if file not in apart]) + lint(flags, apart)
    done = run(flags, files)
    return "" if done.returncode == 0 else done.stdout or done.stderr


def main() -> int:
    work = sorted(batches(Path(sys.argv[1]), sys.argv[2:]), key=lambda batch: -len(batch[1]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        faults = "".join(pool.map(lambda batch: lint(*batch), work))
    print(faults, end="")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
