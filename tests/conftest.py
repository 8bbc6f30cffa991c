"""Fixtures for the tests that drive the program."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str

    @property
    def json(self):
        value = json.loads(self.stdout)
        assert value["schema"] == 1
        return value


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def program():
    """$TILEWRIGHT_PROGRAM, or else the default build."""
    path = Path(os.environ.get("TILEWRIGHT_PROGRAM", ROOT / "build/bin/tilewright")).resolve()
    assert path.exists(), f"{path} is missing: run ./dev build"
    return path


@pytest.fixture(scope="session")
def environment(program):
    """One cache for the whole suite, beside the program, so that each operator is built once."""
    cache = os.environ.get("TILEWRIGHT_CACHE_DIR", program.parents[1] / "cache")
    path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    return {
        **os.environ,
        "TILEWRIGHT_CACHE_DIR": str(cache),
        "TILEWRIGHT_PYTHON": sys.executable,
        "PATH": path,
        "LC_ALL": "C.UTF-8",
    }


@pytest.fixture(scope="session")
def shell(environment):
    """shell(command) runs a shell command, such as a finding's, with the program on its PATH."""

    def run(command, cwd=ROOT, env=None):
        done = subprocess.run(
            command,
            shell=isinstance(command, str),
            cwd=cwd,
            env={**environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=900,
            check=False,
        )
        return Result(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def tilewright(program, shell):
    """tilewright(*args, cwd=the checkout, env={further variables}) runs the program."""

    def run(*args, cwd=ROOT, env=None):
        return shell([str(program), *map(str, args)], cwd=cwd, env=env)

    return run
