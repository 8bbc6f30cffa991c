#!/usr/bin/env python3
"""Runs the examples in the docs, and rewrites their output and figures.

    python3 docs/refresh.py [PAGE]...

In a `console` block, each line that starts with "$ " is a command, and the lines under it are its
standard output. A comment `<!-- $ command -->` is run too: it makes a figure in docs/figures. A
page's commands run in order, in an empty folder that links to the checkout's operators.
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIGURES = Path("docs/figures")
LINKED = ("operators", "tests/operators", "include")

EXAMPLE = re.compile(
    r"^```console\n(?P<block>.*?)^```$|^<!-- \$ (?P<hidden>[^\n]*) -->$", re.MULTILINE | re.DOTALL
)
# A command goes on after a backslash, and through a here-document.
COMMAND = re.compile(
    r"^\$ ((?:.*\\\n)*(?:.*<<-? ?['\"]?(\w+)['\"]?.*\n(?:.*\n)*?\2$|.*))", re.MULTILINE
)
TIME = re.compile(r'[\d.]+ (?:ms|s|seconds)\b|"kernel_seconds": [\d.e-]+')


@dataclass
class Fresh:
    """What a page should hold."""

    text: str
    figures: dict[Path, str]


def pages() -> list[Path]:
    return sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def without_times(text: str) -> str:
    return TIME.sub("TIME", text)


def run(command: str, folder: Path, environment: dict[str, str]) -> str:
    """Exit 1 reports a finding. An example may fail otherwise only if it shows the message."""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    broken_pipe = 141
    shown = "2>&1" in command and done.returncode in (2, 3)
    if (done.returncode not in (0, 1, broken_pipe) and not shown) or "Traceback" in done.stderr:
        raise RuntimeError(f"`{command}` ended with exit {done.returncode}:\n{done.stderr}")
    output = done.stdout.replace(f"{folder}/", "").replace(f"{ROOT}/", "")
    return output.rstrip("\n") + "\n" if output.strip() else ""


def refreshed(text: str, environment: dict[str, str]) -> Fresh:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / FIGURES).mkdir(parents=True)
        for link in LINKED:
            (folder / link).parent.mkdir(exist_ok=True)
            (folder / link).symlink_to(ROOT / link)

        def redo(example: re.Match[str]) -> str:
            if example["hidden"]:
                run(example["hidden"], folder, environment)
                return example[0]
            commands = [found[1] for found in COMMAND.finditer(example["block"])]
            block = "".join(f"$ {line}\n{run(line, folder, environment)}" for line in commands)
            same = without_times(block) == without_times(example["block"])
            return example[0] if same else f"```console\n{block}```"

        text = EXAMPLE.sub(redo, text)
        made = sorted((folder / FIGURES).iterdir())
        return Fresh(text, {ROOT / FIGURES / path.name: path.read_text("utf-8") for path in made})


def main() -> None:
    program = Path(os.environ.get("TILEWRIGHT_PROGRAM", ROOT / "build/bin/tilewright")).resolve()
    environment = {
        "TILEWRIGHT_CACHE_DIR": str(program.parents[1] / "cache"),
        **os.environ,
        "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
        "LC_ALL": "C.UTF-8",
    }
    for page in [Path(name).resolve() for name in sys.argv[1:]] or pages():
        try:
            fresh = refreshed(page.read_text("utf-8"), environment)
        except RuntimeError as failure:
            sys.exit(f"{page.name}: {failure}")
        for path, text in {page: fresh.text, **fresh.figures}.items():
            if not path.exists() or path.read_text("utf-8") != text:
                path.parent.mkdir(exist_ok=True)
                path.write_text(text, "utf-8")
                print(f"updated {os.path.relpath(path)}")


if __name__ == "__main__":
    main()
