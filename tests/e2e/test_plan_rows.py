"""plan and explain for rows, reductions and broadcasts."""

import re
from xml.etree import ElementTree

import pytest

SHORT_ROWS = ["--shape=10,5", "--reduce=-1", "--cores=4", "--tile-blocks=2"]
ONE_ROW = ["--shape=1,1000000", "--reduce=1"]
RANK_FOUR = ["--shape=8,16,128,17", "--broadcast=16,1,17", "--broadcast=8,1,128,1"]


def lengths(level):
    return [share["length"] for share in level["shares"]]


def words(result):
    assert result.returncode == 0, result.stderr
    return " ".join(result.stdout.split())


def test_short_rows_go_several_to_a_tile(tilewright):
    plan = tilewright("plan", *SHORT_ROWS, "--json").json
    assert (plan["reduced"], plan["tile"]) == ("rows", {"rows": 2, "columns": 5, "pitch": 16})
    assert (lengths(plan["lines"]), lengths(plan["pieces"])) == ([3, 3, 2, 2], [5])
    text = words(tilewright("explain", *SHORT_ROWS))
    assert "2 former cores get 3 rows, and 2 tail cores get 2 rows." in text


def test_one_row_is_shared_through_the_workspace(tilewright):
    plan = tilewright("plan", *ONE_ROW, "--json").json
    assert (plan["block_dim"], sum(lengths(plan["pieces"]))) == (48, 10**6)
    assert plan["workspace_bytes"] == 48 * 64 * 4


def test_a_broadcast_says_what_each_input_repeats(tilewright):
    plan = tilewright("plan", *RANK_FOUR, "--json").json
    strides = [(one["row_stride"], one["column_stride"]) for one in plan["inputs"]]
    assert (plan["batches"], strides) == (128, [(17, 1), (0, 1), (1, 0)])
    assert "copies 1 × 17, and repeats it for each of" in words(tilewright("plan", *RANK_FOUR))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "flags",
    [
        SHORT_ROWS,
        ONE_ROW,
        RANK_FOUR,
        ["--shape=0,5", "--reduce=0"],
        ["--shape=5,0", "--reduce=0"],
        ["--shape=1000000,1000003,1001", "--reduce=1"],
        ["--shape=1000000007,1,300", "--broadcast=1000,1"],
    ],
)
def test_any_shape_gives_a_small_figure(tilewright, tmp_path, flags, language):
    words(tilewright("explain", *flags, f"--lang={language}", "-o", tmp_path / "rows.svg"))
    assert (tmp_path / "rows.svg").stat().st_size < 100_000
    text = " ".join(ElementTree.parse(tmp_path / "rows.svg").getroot().itertext())
    assert bool(re.search(r"\b(rows?|columns?)\b", text)) == (language == "en")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--reduce=2"], "no such axis"),
        (["--broadcast=4"], "do not broadcast"),
        (["--reduce=0", "--policy=classic"], "only a flat tensor"),
    ],
)
def test_bad_usage_names_its_cause(tilewright, flags, cause):
    result = tilewright("plan", "--shape=4,3", *flags)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


def test_the_first_small_example_is_pointed_to_align(tilewright):
    assert "--align 1" in words(tilewright("explain", "--shape=4,3", "--cores=5"))
    assert "--align 1" not in words(tilewright("explain", "--shape=4000,3", "--cores=5"))


def test_a_row_operator_is_explained_in_rows(tilewright):
    text = words(tilewright("explain", "operators/softmax", "--shape=8192,17", "--dtype=float16"))
    assert re.search(r"core gets [\d,]+ rows", text)


def test_reading_a_broadcast_input_again_is_no_overlap(tilewright):
    shapes = ["--shape=input_data=200,30000", "--shape=x1=30000", "--shape=x2=200,1"]
    text = words(tilewright("explain", "operators/addcdiv_broadcast", *shapes, "--dtype=float32"))
    assert "reads x1 more than once" in text
    assert "moved back" not in text
