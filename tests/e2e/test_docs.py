"""The docs' examples, figures, flags and links are those of today's program."""

import re
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "docs"))
import refresh  # noqa: E402

each_page = pytest.mark.parametrize("page", refresh.pages(), ids=lambda page: page.name)
STALE = "is stale: run python3 docs/refresh.py"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@each_page
def test_examples_and_figures_are_fresh(page, environment):
    text = page.read_text("utf-8")
    fresh = refresh.refreshed(text, environment)
    assert text == fresh.text, f"{page.name} {STALE}"
    for path, figure in fresh.figures.items():
        assert path.exists() and path.read_text("utf-8") == figure, f"{path.name} {STALE}"


def test_every_figure_is_made_by_a_page(root):
    text = "".join(page.read_text("utf-8") for page in refresh.pages())
    commands = "\n".join(example[0] for example in refresh.EXAMPLE.finditer(text))
    made = set(re.findall(r"docs/figures/([\w.-]+)", commands))
    assert made == {path.name for path in (root / refresh.FIGURES).iterdir()}


@each_page
def test_commands_that_are_not_run_have_real_flags(page, tilewright):
    for kind, block in FENCED.findall(page.read_text("utf-8")):
        if kind not in ("sh", "yaml"):
            continue
        calls = re.findall(r"(?:^|[\s/])tilewright ([a-z]+)([^#|;&\n]*)", block.replace("\\\n", ""))
        for command, rest in calls:
            usage = tilewright(command, "--help")
            assert f"tilewright {command}" in usage.stdout
            known = set(re.findall(r"--[a-z-]+", usage.stdout))
            assert set(re.findall(r"(?<=\s)--[a-z-]+", rest)) <= known, (command, rest)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text("utf-8")))
    for target in re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("$ echo new\nold\n", "$ echo new\nnew\n"),
        ("$ echo took 5.1 ms\ntook 7 ms\n", "$ echo took 5.1 ms\ntook 7 ms\n"),
        ("$ echo a \\\n  b\n", "$ echo a \\\n  b\na b\n"),
        ("$ cat >f <<'END'\nx\nEND\n$ cat f\n", "$ cat >f <<'END'\nx\nEND\n$ cat f\nx\n"),
    ],
)
def test_refreshing_rewrites_only_what_changed(written, wanted, environment):
    fresh = refresh.refreshed(f"```console\n{written}```\n", environment)
    assert fresh.text == f"```console\n{wanted}```\n"


def test_a_broken_example_is_not_taken_for_an_empty_one(environment):
    with pytest.raises(RuntimeError, match="exit 2"):
        refresh.refreshed("```console\n$ tilewright plan --no-such-flag\n```\n", environment)
