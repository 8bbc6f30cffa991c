#!/usr/bin/env python3
"""Runs the examples in the docs, and rewrites their output and figures.

    python3 docs/refresh.py [PAGE]...

In a `console` block, each line that starts with "$ " is a command, and the lines under it are its
standard output. A comment `<!-- $ command -->` is run too: it makes a figure in docs/figures. A
page's commands run in order, in an empty folder that links to the checkout's operators.

The text between `<!-- rules -->` and `<!-- end of rules -->` lists the rules of the kind that the
heading above it names, as `tilewright rules` gives them. A page named *.zh.md gets them in Chinese.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIGURES = Path("docs/figures")
LINKED = ("examples", "operators", "tests/operators", "tests/projects", "include")

EXAMPLE = re.compile(
    r"^```console\n(?P<block>.*?)^```$|^<!-- \$ (?P<hidden>[^\n]*) -->$", re.MULTILINE | re.DOTALL
)
# A command goes on after a backslash, and through a here-document.
COMMAND = re.compile(
    r"^\$ ((?:.*\\\n)*(?:.*<<-? ?['\"]?(\w+)['\"]?.*\n(?:.*\n)*?\2$|.*))", re.MULTILINE
)
RULES = re.compile(
    r"(?P<before>^### `(?P<kind>[\w-]+)`\n(?:(?!^#).*\n)*?<!-- rules -->\n)"
    r"(?:.*\n)*?(?=<!-- end of)",
    re.MULTILINE,
)
RULES_HEADER = {"en": "| Rule | Message | Hint |", "zh": "| 规则 | 消息 | 提示 |"}
TIME = re.compile(r'[\d.]+ (?:ms|s|seconds)\b|"kernel_seconds": [\d.e-]+')


@dataclass
class Fresh:
    """What a page should hold."""

    text: str
    figures: dict[Path, str]


def pages() -> list[Path]:
    return sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def language_of(page: Path) -> str:
    return "zh" if page.name.endswith(".zh.md") else "en"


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


def cell(text: str | None) -> str:
    """Plain text as a table's cell. What the program fills in, such as {core}, is set as code."""
    parts = re.split(r"(\{[^{}]*\})", text or "")
    parts[::2] = [re.sub(r"([\\`*_<\[|$])", r"\\\1", part) for part in parts[::2]]
    parts[1::2] = [f"`{part}`" for part in parts[1::2]]
    return "".join(parts).replace("``", "").replace("\n", " ")


def with_rules(text: str, language: str, environment: dict[str, str]) -> str:
    if not RULES.search(text):
        return text
    rules = json.loads(run(f"tilewright rules --json --lang {language}", ROOT, environment))[
        "rules"
    ]

    def table(section: re.Match[str]) -> str:
        rows = [
            f"| `{rule['rule']}` | {cell(rule['message'])} | {cell(rule['hint'])} |"
            for rule in rules
            if rule["kind"] == section["kind"]
        ]
        return "\n".join([section["before"], RULES_HEADER[language], "|---|---|---|", *rows, "\n"])

    return RULES.sub(table, text)


def refreshed(text: str, environment: dict[str, str], language: str = "en") -> Fresh:
    text = with_rules(text, language, environment)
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
            fresh = refreshed(page.read_text("utf-8"), environment, language_of(page))
        except RuntimeError as failure:
            sys.exit(f"{page.name}: {failure}")
        for path, text in {page: fresh.text, **fresh.figures}.items():
            if not path.exists() or path.read_text("utf-8") != text:
                path.parent.mkdir(exist_ok=True)
                path.write_text(text, "utf-8")
                print(f"updated {os.path.relpath(path)}")


if __name__ == "__main__":
    main()
