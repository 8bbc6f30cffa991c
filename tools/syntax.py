"""Checks that a build's compiler accepts the sources: syntax.py BUILD [PART-OF-PATH]..."""

import sys
from pathlib import Path

from compile_commands import Unit, run_on_each, units_of


def command(unit: Unit) -> list[str]:
    return [unit.compiler, *unit.flags, "-w", "-O0", "-fsyntax-only", str(unit.file)]


if __name__ == "__main__":
    sys.exit(run_on_each(units_of(Path(sys.argv[1]), sys.argv[2:]), command))
