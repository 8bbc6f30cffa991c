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
CHINESE = [page for page in refresh.pages() if refresh.language_of(page) == "zh"]


def prose_of(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def comparable(tilewright):
    """The pages show g++ 12. Another compiler has its own name, and gives code to other lines."""
    built = tilewright("build", "operators/addcdiv")
    assert built.returncode == 0, built.stderr
    if re.search(r"(?m)^  compiler +g\+\+ 12$", built.stdout):
        return lambda text: text
    return lambda text: re.sub(r"(?m)^  compiler .*|(?<=kernel's )\d+|(?<=核函数的 )\d+", "", text)


@each_page
def test_examples_and_figures_are_fresh(page, environment, comparable):
    text = page.read_text("utf-8")
    fresh = refresh.refreshed(text, environment, refresh.language_of(page))
    assert comparable(text) == comparable(fresh.text), f"{page.name} {STALE}"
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
            assert set(re.findall(r"(?<=\s)--[a-z-]+", rest.partition(" -- ")[0])) <= known, (
                command,
                rest,
            )


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`|\\\[[^]]*\]", "", prose_of(page))
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)", prose):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        assert not anchor or anchor in anchors_of(path), f"{target}#{anchor}"


@pytest.mark.parametrize("name", ["findings.md", "findings.zh.md"])
def test_every_rule_is_in_the_section_of_its_kind(root, tilewright, name):
    text = (root / "docs" / name).read_text("utf-8")
    sections = dict(re.findall(r"(?ms)^### `([\w-]+)`$(.*?)(?=^#|\Z)", text))
    rules = tilewright("rules", "--json").json["rules"]
    assert sections.keys() == {rule["kind"] for rule in rules}
    for rule in rules:
        assert f"| `{rule['rule']}` |" in sections[rule["kind"]], f"{name} {STALE}"


def outline_of(page):
    """What a translation keeps: headings' levels, tables' rows, figures and code."""
    text = page.read_text("utf-8")
    marks = re.findall(r"(?m)^(#+(?= )|\||!\[)", prose_of(page))
    code = [
        "\n".join(found[1] for found in refresh.COMMAND.finditer(block))
        if kind == "console"
        else " ".join(re.findall(r"\S+=\S+", block))  # The shapes, among translated words.
        if block.startswith(("assumed:", "假定："))
        else re.sub(r"(?m)\s*(//|# ).*", "", block)
        for kind, block in FENCED.findall(text)
    ]
    return marks, [block.replace(" --lang zh", "") for block in code]


@pytest.mark.parametrize("page", CHINESE, ids=lambda page: page.name)
def test_a_chinese_page_is_in_step_with_its_original(page):
    original = page.with_name(page.name.replace(".zh.md", ".md"))
    assert outline_of(page) == outline_of(original)
    assert f"]({page.name})" in prose_of(original) and f"]({original.name})" in prose_of(page)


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
