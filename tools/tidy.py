"""Runs clang-tidy on the sources of a build: tidy.py BUILD [PART-OF-PATH]..."""

import sys
from pathlib import Path

from compile_commands import ROOT, Unit, run_on_each, units_of


def command(unit: Unit) -> list[str]:
    flags = [flag for flag in unit.flags if not flag.startswith("-mtls")]
    config = f"--config-file={ROOT}/.clang-tidy"
    return ["clang-tidy", "--quiet", config, str(unit.file), "--", *flags]


if __name__ == "__main__":
    sys.exit(run_on_each(units_of(Path(sys.argv[1]), sys.argv[2:]), command))
