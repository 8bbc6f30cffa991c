"""`tilewright explain` as text and as SVG."""

import re
import unicodedata
from xml.etree import ElementTree

import pytest

SMALL = ("--shape", "4,3", "--align", "1")
SVG = "{http://www.w3.org/2000/svg}"


def columns(text):
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


@pytest.mark.parametrize(
    ("cores", "tile", "english", "chinese"),
    [
        (2, 2, ("inter-core even", "intra-core even"), ("核间均分", "核内均分")),
        (2, 4, ("inter-core even", "intra-core uneven"), ("核间均分", "核内不可均分")),
        (5, 1, ("inter-core uneven", "intra-core even"), ("核间不可均分", "核内均分")),
        (5, 2, ("inter-core uneven", "intra-core uneven"), ("核间不可均分", "核内不可均分")),
    ],
)
def test_names_each_of_the_four_cases(tilewright, cores, tile, english, chinese):
    for language, terms in (("en", english), ("zh", chinese)):
        options = ("--cores", cores, "--tile-blocks", tile, "--lang", language)
        text = tilewright("explain", *SMALL, *options).stdout
        assert all(term in text for term in terms)
        assert "\x1b" not in text


def test_follows_the_locale_unless_told(tilewright):
    chinese = {"LC_ALL": "", "LC_MESSAGES": "", "LANG": "zh_CN.UTF-8"}
    assert "核间" in tilewright("explain", *SMALL, env=chinese).stdout
    assert "inter-core" in tilewright("explain", *SMALL, "--lang", "en", env=chinese).stdout


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("shape", ["4,3", "1000", "1000000000007"])
def test_bars_line_up_within_eighty_columns(tilewright, language, shape):
    text = tilewright("explain", "--shape", shape, "--align", "1", "--lang", language).stdout
    bars = re.findall(r"^(  (?:core|核) \d+ .*?)\[[=-]", text, re.MULTILINE)
    assert len(bars) > 1
    assert len(set(map(columns, bars))) == 1
    assert max(map(columns, text.splitlines())) <= 80


def test_marks_hazards_without_colour(tilewright):
    options = ("--shape", 200, "--cores", 4, "--tile-blocks", 4)
    classic = tilewright("explain", *options, "--policy", "classic").stdout
    assert re.search(r"core 3  tail +\[#+=+64=+\.+!+\]", classic)
    balanced = tilewright("explain", *options).stdout
    for legend in ("### overlap", "... padding", "!!! overrun"):
        assert legend in classic
        assert legend not in balanced


def test_the_figure_shows_the_tiles_of_the_plan(tilewright, tmp_path):
    options = ("--shape", "7,13", "--dtype", "float32", "--cores", 5, "--tile-blocks", 2)
    plan = tilewright("explain", *options, "--json", "-o", tmp_path / "plan.svg").json
    assert plan == tilewright("plan", *options, "--json").json
    tips = "".join(tip.text for tip in ElementTree.parse(tmp_path / "plan.svg").iter(SVG + "title"))
    drawn = [tuple(map(int, pair)) for pair in re.findall(r"elements \[(\d+), (\d+)\)", tips)]
    planned = [
        (begin, min(begin + core["tile_length"], core["offset"] + core["length"]))
        for core in plan["cores"]
        for begin in range(core["offset"], core["offset"] + core["length"], core["tile_length"])
    ]
    assert drawn == planned


@pytest.mark.parametrize("length", [0, 48 * 16 * 10**9, 2**63 - 1])
def test_any_length_gives_a_small_figure(tilewright, tmp_path, length):
    figure = tmp_path / "large.svg"
    assert tilewright("explain", "--shape", length, "-o", figure).returncode == 0
    text = "".join(ElementTree.parse(figure).getroot().itertext())
    assert f"{length:,} float16" in text
    assert ("46 more like this" in text) == (length == 48 * 16 * 10**9)
    assert figure.stat().st_size < 40_000


def test_a_tile_too_long_to_count_is_given_in_blocks_alone(tilewright):
    options = ("--shape", 100, "--policy", "classic", "--tile-blocks", 2**63 - 1)
    assert f"{2**63 - 1:,} blocks, as given" in tilewright("explain", *options).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "--shape"),
        ((*SMALL, "--lang", "fr"), "language"),
        ((*SMALL, "-o", "picture.png"), ".svg or .html"),
        ((*SMALL, "-o", "missing/picture.svg"), "missing"),
        ((*SMALL, "--attr", "value=2"), "--attr needs an operator"),
        (("operators/addcdiv", "--shape", "64", "--policy", "auto"), "--policy describes a plan"),
    ],
)
def test_bad_usage_names_its_cause(tilewright, arguments, cause):
    result = tilewright("explain", *arguments)
    assert result.returncode == 2
    assert cause in result.stderr


@pytest.mark.parametrize("length", [1_000_003, 2**33])
def test_an_operator_on_the_planner_copies_what_the_plan_says(tilewright, length):
    options = ("--shape", length, "--dtype", "float32")
    real = tilewright("explain", "operators/addcdiv", *options)
    planned = tilewright("explain", *options, "--inputs", 3)
    assert real.returncode == 0, real.stderr
    lanes = re.compile(r"^  core \d+ .*\[=.*\n.*", re.MULTILINE)
    assert lanes.findall(real.stdout) == lanes.findall(planned.stdout) != []
    assert "writes y and reads input_data, x1, x2" in real.stdout
    assert re.search(rf"length +{length}\n", real.stdout)
    assert re.search(r"UB bytes in use +(\S+ \S+) +\1\n", real.stdout)
