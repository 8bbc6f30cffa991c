"""What check sweeps, what it says of the rest, and how it reports."""

import json
import shutil
from xml.etree import ElementTree

import pytest

SMALL = ("--dim", "n=1..2100")


@pytest.fixture(scope="module")
def check(tilewright):
    return lambda op, *flags: tilewright("check", "tests/operators", "--op", op, *flags)


def kinds(result):
    return {(finding["kind"], finding["severity"]) for finding in result.json["findings"]}


def test_addcdiv_is_clean_with_nothing_left_unreached(tilewright):
    result = tilewright("check", "operators/addcdiv", "--json")
    assert (result.json["findings"], result.json["not_reached"]) == ([], [])
    assert result.json["cases"] > 3 * 2 * 4096
    assert (result.json["refused"], result.returncode) == (0, 0)


def test_the_classic_tiling_has_hazards_but_no_error(tilewright):
    result = tilewright("check", "operators/addcdiv_classic", "--budget", "20", "--json")
    assert ("gm-padding-access", "warning") in kinds(result)
    assert result.returncode == 0


def test_a_failure_at_length_1_does_not_hide_the_rest(check):
    text = check("FullLastTile", *SMALL).stdout
    assert "smallest failing case: shape 1, float32, Ascend910B1 (1 core)" in text
    assert "smallest block-aligned failure: shape 8, float32, Ascend910B1" in text
    # The last 15 lengths of a tile overrun only into the allocation's padding.
    assert "seen in 2068 of 2100 cases (98%)" in text
    assert "lengths up to 2100 that pass: the multiples of 1024, and the 15 below each" in text


def test_the_result_does_not_depend_on_the_workers(check):
    one, three = (check("ExactMultiple", "--json", "--threads", n).json for n in (1, 3))
    assert one == three
    assert one["findings"]


def test_shards_divide_the_cases_and_agree_on_the_smallest(check):
    whole = check("FullLastTile", "--json").json
    parts = [check("FullLastTile", "--json", "--shard", f"{i}/3").json for i in (1, 2, 3)]
    assert sum(part["cases"] for part in parts) == whole["cases"]
    for part in parts:
        assert whole["cases"] / 4 < part["cases"] < whole["cases"] / 2
        assert part["findings"][0]["reproduce"] == whole["findings"][0]["reproduce"]


def test_a_small_budget_reports_what_it_left(check):
    result = check("NarrowOffset", "--json", "--budget", "1")
    assert any(
        "8589934592 elements" in gap and "--budget" in gap for gap in result.json["not_reached"]
    )


def test_a_workspace_that_would_fill_the_memory_is_not_reached(tilewright, root, tmp_path):
    folder = shutil.copytree(root / "tests/operators", tmp_path / "examples")
    splits = folder / "op_host/faulty_splits.h"
    greedy = "(request.shape.GetShapeSize() > 20 ? 1L << 26 : request.cores)"
    splits.write_text(splits.read_text().replace("(request.fixed ? request.cores : 40)", greedy))
    result = tilewright("check", folder, "--op", "SmallWorkspace", "--dim", "n=1..30", "--json")
    assert (result.returncode, result.json["cases"]) == (0, 20)
    assert any("workspace do not fit in memory" in gap for gap in result.json["not_reached"])


def test_an_inferred_shape_that_overflows_leaves_the_other_cases(tilewright, root, tmp_path):
    folder = shutil.copytree(root / "tests/operators", tmp_path / "examples")
    host = folder / "op_host/examples.cpp"
    infer = """SetInferShape([](gert::InferShapeContext* context) {
      const int64_t n = context->GetInputShape(0)->GetDim(0);
      *context->GetOutputShape(0) = n > 20 ? gert::Shape{n << 40, n << 40} : gert::Shape{n};
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling"""
    host.write_text(host.read_text().replace("AICore().SetTiling", infer))
    result = tilewright("check", folder, "--op", "ExactMultiple", "--dim", "n=1..30", "--json")
    assert (result.returncode, result.json["cases"]) == (0, 20)
    assert any("InferShape gives y more than" in gap for gap in result.json["not_reached"])


def test_an_attribute_that_is_given_twice_is_swept(check):
    result = check("ZeroCores", *SMALL, "--attr", "fixed=true", "--attr", "fixed=false", "--json")
    assert result.json["cases"] == 2 * 2100
    assert "fixed=false" in result.json["findings"][0]["reproduce"]


def test_small_declared_ranges_are_run_in_full(check):
    result = check(
        "PackedRows", "--shape", "m,n", "--dim", "m=1..5", "--dim", "n=8..64:8", "--json"
    )
    assert (result.json["cases"], result.json["findings"]) == (5 * 8, [])


def test_an_operator_that_needs_rows_gets_them(check):
    result = check("PackedRows", "--budget", "1", "--json")
    assert "x=m,n" in result.json["assumed"][0]
    assert ("uninitialized-output", "error") in kinds(result)


def test_an_operator_that_no_vector_suits_is_told_so(check):
    result = check("Lookup", "--range", "index=9..9", "--dim", "n=8..64", "--json")
    assert any("none of which passed" in gap for gap in result.json["not_reached"])


def test_refusing_every_case_is_no_verdict(check):
    result = check("PackedRows", "--shape", "2,2,n", "--dim", "n=1..9", "--json")
    assert (result.returncode, result.json["cases"], result.json["refused"]) == (3, 9, 9)
    assert "refused every case" in result.stderr


@pytest.mark.parametrize("command", ["check", "run"])
def test_one_case_of_a_reduction_is_asked_for_its_output_shape(tilewright, command):
    result = tilewright(command, "tests/operators", "--op", "Total", "--shape", "1000")
    assert result.returncode == 3
    assert "--shape y=1" in result.stderr


def test_a_short_copy_is_a_fault_and_not_a_doubted_shape(tilewright):
    result = tilewright(
        "run", "tests/operators", "--op", "UnalignedRow", "--shape", "1,15", "--json"
    )
    assert ("unwritten-output", "error") in kinds(result)


def test_a_sum_may_round_differently_and_its_data_steers_no_address(check):
    result = check("Total", "--json")
    assert (result.returncode, result.json["findings"]) == (0, [])
    assert (result.json["assumed"][0], result.json["not_reached"]) == ("x=n y=1", [])


def test_data_that_steers_an_address_is_not_made_up(tilewright):
    flags = ("--op", "Lookup", "--shape", "1000000", "--no-data")
    result = tilewright("run", "tests/operators", *flags)
    assert (result.returncode, "reads its data" in result.stderr) == (3, True)


def test_a_comparison_that_could_not_be_made_is_reported(check):
    (gap,) = check("LostOffset", "--dim", "n=1..1024", "--json").json["not_reached"]
    assert "the tiling never changed" in gap


def test_a_fault_from_seeded_indices_is_a_warning_that_names_range(check):
    flags = ("--shape", "x=n", "--shape", "index=1", "--dim", "n=1..64", "--json")
    seeded = check("Lookup", *flags)
    assert ("gm-out-of-bounds", "warning") in kinds(seeded)
    assert "--range index=" in seeded.stdout
    assert seeded.returncode == 0
    assert check("Lookup", *flags, "--range", "index=1..2").returncode == 1
    assert check("Lookup", *flags, "--range", "index=0..0").json["findings"] == []


def test_a_reference_judges_each_case(check, shell, tmp_path):
    file = tmp_path / "reference.py"
    file.write_text("def reference(x, fixed):\n    return 2 * x + (x.size == 77)\n")
    flags = ("--dim", "n=1..100", "--attr", "fixed=true", "--reference", file, "--json")
    (finding,) = check("LostOffset", *flags).json["findings"]
    assert (finding["kind"], finding["shapes"]["x"]) == ("wrong-result", [77])
    assert shell(finding["reproduce"]).returncode == 1


def test_a_kind_can_be_silenced(tilewright, root, tmp_path):
    folder = shutil.copytree(root / "tests/operators", tmp_path / "examples")
    (folder / "tilewright.toml").write_text('silence = ["gm-out-of-bounds"]\n')
    result = tilewright("check", folder, "--op", "FullLastTile", "--dim", "n=1000..1024", "--json")
    assert {kind for kind, _ in kinds(result)} == {"gm-padding-access"}
    # Both of the family's core counts, as the file no longer names a chip.
    assert (result.returncode, result.json["cases"] <= 2 * 25) == (0, True)


def test_reports_are_written_for_ci(check, tmp_path):
    sarif, junit, page = (tmp_path / name for name in ("a.sarif", "a.xml", "a.html"))
    result = check(
        "FullLastTile", "--shape", "97", "--sarif", sarif, "--junit", junit, "--html", page
    )
    assert result.returncode == 1
    assert json.loads(sarif.read_text())["runs"][0]["results"][0]["ruleId"] == "gm-out-of-bounds"
    assert ElementTree.parse(junit).find(".//failure") is not None
    assert "<svg" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "flags",
    [
        ("--shard", "0/2"),
        ("--shard", "3/2"),
        ("--shard", "1"),
        ("--budget", "0"),
        ("--threads", "0"),
    ],
)
def test_a_bad_flag_is_named(check, flags):
    result = check("FullLastTile", *flags)
    assert result.returncode == 2
    assert flags[0] in result.stderr
