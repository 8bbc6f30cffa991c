"""Runs a command on each unit that a build compiles. A unit holds all the files of a folder."""

import json
import os
import shlex
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass
class Unit:
    compiler: str
    flags: list[str]
    file: Path


def units_of(build: Path, words: list[str]) -> list[Unit]:
    """The project's own, the largest first. With `words`, those that have one in their path."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        command = shlex.split(entry["command"])
        if "nanobind-static" in entry["command"]:
            continue
        if not words or any(word in entry["file"] for word in words):
            units.append(Unit(command[0], command[1 : command.index("-o")], Path(entry["file"])))
    return sorted(units, key=lambda unit: -unit.file.read_text().count('.cpp"'))


def run_on_each(units: list[Unit], command: Callable[[Unit], list[str]]) -> int:
    """Prints what the commands that fail say, and gives the exit code."""

    def run(unit: Unit) -> bool:
        done = subprocess.run(command(unit), capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(done.stdout or done.stderr, end="", flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(run, units))) else 1
