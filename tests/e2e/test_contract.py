"""What check works out about an operator's shapes, and what it does with that."""

import shutil

import numpy as np
import pytest

QUICK = ("--budget", "1", "--soc", "910b", "--max-elements", "8192")
SHAPES = "x=m,n gamma=n mean=m --attr epsilon=1e-05"
GOLDEN = """
__golden__ = {"kernel": {"layer_norm": "golden"}}

def golden(x, gamma, epsilon, **kwargs):
    assert kwargs["output_dtypes"] == ["float32", "float32"]
    mean = x.mean(axis=1)
    y = (x - mean[:, None]) / (x.var(axis=1, keepdims=True) + epsilon) ** 0.5 * gamma
    return y, mean + ERROR
"""
IN_PLACE = """
def reference(x, gamma, epsilon):
    centred = x - x.mean(axis=1, keepdims=True)
    return centred / (x.var(axis=1, keepdims=True) + epsilon) ** 0.5 * gamma + ERROR, None
"""
ONE_CASE = ("--shape=x=3,8", "--shape=gamma=8", "--shape=mean=3", "--attr=epsilon=0.1")


@pytest.fixture(scope="module")
def folder(root, tmp_path_factory):
    return shutil.copytree(root / "tests/projects/layer_norm", tmp_path_factory.mktemp("op") / "op")


def test_the_shapes_are_found_said_and_saved(tilewright, root, folder):
    saved = folder / "tilewright.toml"
    try:
        found = tilewright("check", folder, *QUICK, "--json", "--save-settings", saved)
        assert (found.returncode, found.json["coverage"]["kernel_lines"]) == (0, 1)
        assert found.json["assumed"] == [SHAPES, SHAPES + " --attr in_place=true"]
        assert SHAPES in (root / "docs/check.md").read_text(encoding="utf-8")
        given = tilewright("check", folder, *QUICK, "--json")
        assert (given.returncode, given.json["assumed"], given.json["refused"]) == (0, [], 0)
        assert tilewright("run", folder, "--shape", "x=5,7").returncode == 0
        again = tilewright("check", folder, "--save-settings", saved)
        assert (again.returncode, "exists" in again.stderr) == (2, True)
    finally:
        saved.unlink(missing_ok=True)


def test_its_own_cases_run_and_a_broken_file_is_skipped(tilewright, folder):
    tests = folder / "tests"
    tests.mkdir()
    (tests / "broken_case.json").write_bytes(b"\xff[{")
    (tests / "ttk_kernel_cases.csv").write_text(
        'input_shapes,output_shapes\n"((5, 9), (9,))","((5, 9), (5, 1))"\n', encoding="utf-8-sig"
    )
    assumed = tilewright("check", folder, *QUICK, "--json").json["assumed"]
    shutil.rmtree(tests)
    assert assumed[0].startswith("x=m,n gamma=n mean=m,1 ")
    assert assumed[-1] == "1 case from tests/ttk_kernel_cases.csv"


def test_a_refusal_shows_every_line_of_its_log(tilewright, folder):
    result = tilewright("run", folder, "--shape", "8", "--attr", "epsilon=1")
    assert "x must be a matrix; the tiling failed" in result.stderr


@pytest.mark.parametrize("error", [0, 1])
def test_a_golden_file_serves_as_the_reference(tilewright, folder, tmp_path, error):
    golden = tmp_path / "golden.py"
    golden.write_text(GOLDEN.replace("ERROR", str(error)))
    assert tilewright("run", folder, *ONE_CASE, "--reference", golden).returncode == error


def test_an_input_that_is_updated_in_place_is_saved_and_compared(tilewright, folder, tmp_path):
    x, y = tmp_path / "x.npy", tmp_path / "y.npy"
    run = ("run", folder, *ONE_CASE)
    tilewright(*run, "--attr=in_place=true", f"--output=x={x}", f"--output=y={y}")
    assert np.array_equal(np.load(x), np.load(y))
    assert tilewright(*run, "--attr=in_place=true", f"--expect=x={y}").returncode == 0
    assert tilewright(*run, f"--expect=x={y}").returncode == 1


@pytest.mark.parametrize("error", [0, 1])
def test_a_reference_judges_an_input_that_takes_the_only_result(tilewright, root, tmp_path, error):
    folder = shutil.copytree(root / "tests/projects/layer_norm", tmp_path / "op")
    kernel = folder / "op_kernel/layer_norm.cpp"
    lines = kernel.read_text().splitlines(keepends=True)
    kernel.write_text("".join(line for line in lines if not line.lstrip().startswith("At(")))
    reference = tmp_path / "reference.py"
    reference.write_text(IN_PLACE.replace("ERROR", str(error)))
    flags = ("--attr=in_place=true", "--silence=unwritten-output", "--json")
    result = tilewright("run", folder, *ONE_CASE, *flags, "--reference", reference)
    assert [one["message"][:2] for one in result.json["findings"]] == ["x "] * error


def test_indices_are_bounded_by_a_letter(tilewright):
    flags = ("--shape=x=n", "--shape=index=1", "--dim=n=1..64", "--json")
    check = ("check", "tests/operators", "--op", "Lookup", *flags)
    assert tilewright(*check, "--range=index=0..0:distinct").json["findings"] == []
    assert tilewright(*check, "--range=index=n+32..n+32").returncode == 1
