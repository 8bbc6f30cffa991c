"""Coverage, baselines, and one check of a whole repository."""

import json
import shutil
from xml.etree import ElementTree

import pytest

KERNEL = "op_kernel/scalar_add.cpp"
SMALL = ("--dim", "n=1..40", "--soc", "910b")
FREE = "    loads.FreeTensor(in);\n"
LONG_TILES = "    if (tile.offset >= 64) {\n      out.SetValue(0, in.GetValue(0) + 1.0F);\n    }\n"


def make(root, folder, old="", new=""):
    shutil.copytree(root / "bench/scalar_add", folder)
    text = (folder / KERNEL).read_text()
    assert old in text
    (folder / KERNEL).write_text(text.replace(old, new, 1))


@pytest.fixture(scope="module")
def tree(root, tmp_path_factory):
    top = tmp_path_factory.mktemp("tree")
    make(root, top / "math/sound", FREE, LONG_TILES + FREE)
    make(root, top / "math/short & <odd>", "index = 0;", "index = 1;")
    make(root, top / "nn/typo", "TPipe pipe;", "TPipe pipes;")
    make(root, top / ".git/hidden")
    make(root, top / "build/copy")
    (top / "build/CMakeCache.txt").touch()
    return top


def test_coverage_names_the_line_that_never_ran(tilewright, tree, tmp_path):
    folder = tree / "math/sound"
    line = 1 + (folder / KERNEL).read_text().splitlines().index(LONG_TILES.splitlines()[1])
    lcov = tmp_path / "lcov.info"
    few = tilewright("check", folder, *SMALL, "--json", "--lcov", lcov).json["coverage"]
    assert few["never_ran"] == [{"file": KERNEL, "line": line, "last_line": line}]
    assert few["kernel_lines"] == pytest.approx(1 - 1 / few["compiled"])
    assert f"SF:{folder / KERNEL}\n" in lcov.read_text()
    assert f"DA:{line - 1},1\nDA:{line},0\n" in lcov.read_text()
    assert f"never did: {KERNEL}:{line}\n" in tilewright("check", folder, *SMALL).stdout

    for threads in (1, 3):
        flags = ("--dim", "n=1..400", "--soc", "910b", "--threads", threads, "--json")
        more = tilewright("check", folder, *flags).json["coverage"]
        assert (more["kernel_lines"], more["compiled"]) == (1, few["compiled"])


def test_a_tree_has_one_report_of_each_form(tilewright, tree, tmp_path):
    files = [word for form in ("sarif", "junit", "html") for word in (f"--{form}", tmp_path / form)]
    result = tilewright("check", ".", *SMALL, "--json", *files, cwd=tree)
    short, sound, typo = result.json["operators"]
    assert [one["dir"] for one in (short, sound, typo)] == [
        "math/short & <odd>",
        "math/sound",
        "nn/typo",
    ]
    assert result.returncode == 1
    assert [finding["kind"] for finding in short["findings"]] == ["uninitialized-output"]
    assert (sound["findings"], typo["reason"], typo["file"]) == ([], "compile-error", KERNEL)
    assert result.json["cases"] == short["cases"] + sound["cases"]

    (run,) = json.loads((tmp_path / "sarif").read_text())["runs"]
    (place,) = (found["locations"][0]["physicalLocation"] for found in run["results"])
    assert place["artifactLocation"]["uri"] == f"math/short%20%26%20%3Codd%3E/{KERNEL}"
    suites = ElementTree.parse(tmp_path / "junit").getroot()
    assert [(suite.get("failures"), suite.get("errors")) for suite in suites] == [
        ("2", "0"),
        ("0", "0"),
        ("0", "1"),
    ]
    page = (tmp_path / "html").read_text()
    assert "short &amp; &lt;odd&gt;" in page
    assert "<odd>" not in page

    text = tilewright("check", tree, *SMALL).stdout
    assert text.endswith("3 operators: 1 passed, 1 with errors, 1 with no verdict\n")


def test_shards_divide_the_operators(tilewright, tree):
    shards = [tilewright("check", tree, *SMALL, "--json", "--shard", f"{i}/3") for i in (1, 2, 3)]
    assert [len(shard.json["operators"]) for shard in shards] == [1, 1, 1]
    assert [shard.returncode for shard in shards] == [1, 0, 3]


def test_a_baseline_fails_only_on_what_is_new(tilewright, tree, tmp_path):
    baseline = tmp_path / "baseline.json"
    baseline.write_text(tilewright("check", tree, *SMALL, "--json").stdout, encoding="utf-8-sig")
    again = tilewright("check", tree, *SMALL, "--json", "--baseline", baseline)
    assert again.returncode == 0
    assert [len(one.get("known", [])) for one in again.json["operators"]] == [1, 0, 0]

    # The report of a check with a baseline is the next baseline, even once lines have moved.
    report = again.json
    (known,) = report["operators"][0]["known"]
    short = ("check", tree / "math/short & <odd>", *SMALL, "--baseline", baseline)
    for change, code in (({"line": 3}, 0), ({"severity": "warning"}, 1), ({"rule": "other"}, 1)):
        report["operators"][0]["known"] = [{**known, **change}]
        baseline.write_text(json.dumps(report))
        assert tilewright(*short).returncode == code, change


def test_a_folder_of_several_operators_is_checked_whole(tilewright, root, tmp_path):
    make(root, tmp_path / "pair")
    for side in ("op_host", "op_kernel"):
        text = (tmp_path / "pair" / side / "scalar_add.cpp").read_text()
        other = text.replace("ScalarAdd(", "Other(").replace("ScalarAdd ", "Other ")
        other = other.replace("(ScalarAdd)", "(Other)").replace("scalar_add(", "other(")
        (tmp_path / "pair" / side / "other.cpp").write_text(other)
    result = tilewright("check", tmp_path, *SMALL, "--json")
    assert sorted(one["operator"] for one in result.json["operators"]) == ["Other", "ScalarAdd"]
    assert result.returncode == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--op", "ScalarAdd"), "--op is about one operator"),
        (("--dim", "n=9..1"), "--dim"),
        (("--baseline", "math/sound/" + KERNEL), "--baseline needs what"),
    ],
)
def test_a_bad_flag_ends_the_whole_check(tilewright, tree, flags, words):
    result = tilewright("check", ".", *flags, cwd=tree)
    assert result.returncode == 2
    assert words in result.stderr
