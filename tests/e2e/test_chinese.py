"""A Chinese report holds no English prose."""

import re

import pytest
from test_check_faults import OPERATORS

ADDCDIV = "operators/addcdiv --shape 8,2049 --dtype float32"
FAULTY = "tests/operators --op FullLastTile --shape 100 --dtype float32"
COMMANDS = "plan explain run check profile build new socs rules".split()

# Two lower-case words in a row, neither of them part of a flag, a path or an identifier.
WORDS = re.compile(r"(?<![\w./=<{-])[A-Za-z][a-z]*(?: [a-z]+)+(?![\w/=-]|\.\w)", re.ASCII)
# The vendor's Chinese pages leave these in English.
TERMS = re.compile(r"(?i)tiling key|block dim|cache line")
NOT_PROSE = re.compile(
    r"""^\s*\d+\ \|.*          # A line of the operator's source.
      | \btilewright\ [a-z-][ -~]*  # A command.
      | --[a-z-]+(\ [a-z]+\b)?      # A flag, with its value.
      | '[^'\n]*'                   # What the user typed.
    """,
    re.MULTILINE | re.VERBOSE,
)


def english_in(text):
    return WORDS.findall(TERMS.sub("_", NOT_PROSE.sub("_", text)))


@pytest.fixture
def assert_chinese(tilewright):
    def run(*args, exits=(0, 1)):
        done = tilewright(*args, "--lang", "zh")
        text = done.stdout + done.stderr
        assert done.returncode in exits, text
        assert re.search("[一-鿿]", text) and english_in(text) == [], text

    return run


def test_english_is_told_from_names_and_commands():
    assert english_in("核 0 写入 y[0, 8), but y has 1 element") == ["but y has"]
    assert english_in("提示：the last tile 太短") == ["the last tile"]
    assert (
        english_in("  13 | return x;\n复现：tilewright run my op\n用 --lang en 和 tiling key") == []
    )


@pytest.mark.parametrize("op", OPERATORS)
def test_a_check(assert_chinese, op):
    assert_chinese("check", "tests/operators", "--op", op, "--budget", 1, *OPERATORS[op])


@pytest.mark.parametrize(
    "command",
    [
        "--help",
        *(f"{command} --help" for command in COMMANDS),
        "socs",
        "rules",
        "plan --shape 1000,1001",
        "plan --shape 100 --policy classic",
        "explain --shape 7,13 --cores 5",
        *(f"{command} {ADDCDIV}" for command in ("build", "run", "explain", "profile")),
        *(f"{command} {FAULTY}" for command in ("run", "explain", "profile")),
    ],
)
def test_a_command(assert_chinese, command):
    assert_chinese(*command.split())


def test_new(assert_chinese, tmp_path):
    assert_chinese("new", "Twice", "--expr", "y=2*x", "-o", tmp_path / "twice")
    assert_chinese("new", "Twice", "--expr", "y=2*x", "-o", tmp_path / "twice", exits=[2])


@pytest.mark.parametrize(
    "command",
    [
        "chekc",
        "plan",
        "plan --shape 4,-3",
        "plan --shape 8 --polcy auto",
        "plan --shape 8 --soc 920",
        "plan --shape 8 --cores many",
        "plan --shape 8 --ub-bytes 32",
        "new Bad --expr y=sigmod(x)",
        "run nowhere",
        "run include",
        "run tests/operators",
        "run operators/addcdiv",
        "run operators/addcdiv --shape 8 --dtype int8",
        f"run {ADDCDIV} --attr valeu=1",
        f"run {ADDCDIV} --input x1=missing.npy",
        f"run {ADDCDIV} --input x1=README.md",
        f"run {ADDCDIV} --shape x1=7",
        f"run {ADDCDIV} --soc 950",
        f"check {ADDCDIV} --silence nothing",
        f"check {ADDCDIV} --shard 3/2",
        f"check {ADDCDIV} --reference missing.py",
    ],
)
def test_an_error(assert_chinese, command):
    assert_chinese(*command.split(), exits=[2, 3])
