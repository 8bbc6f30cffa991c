"""Both layouts, with g++ and clang++: what the host side reads arrives in the kernel."""

import shutil

import numpy as np
import pytest

SINH = ("--shape", "x=7,2", "--shape", "count=1", "--fill", "count=40", "--shape", "parts=3")


@pytest.fixture(scope="module", params=["g++", "clang++"])
def compiler(request):
    if shutil.which(request.param) is None:
        pytest.skip(f"{request.param} is not installed")
    return {"CXX": request.param}


@pytest.fixture(scope="module")
def sinh(root, tmp_path_factory):
    """In a folder with an awkward name, with a byte-order mark, CRLF and a GBK comment."""
    folder = tmp_path_factory.mktemp("habits") / '算子 "it\'s" $(a) \\'
    shutil.copytree(root / "tests/projects/msopgen", folder)
    for path in folder.glob("*/*"):
        text = path.read_bytes().replace(b"\n", " // 切分\n".encode("gbk"), 1)
        path.write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    return folder


@pytest.fixture
def output(tilewright, tmp_path):
    def run(*args, env=None):
        result = tilewright("run", *args, "--output", f"y={tmp_path}/y.npy", env=env)
        assert result.returncode == 0, result.stdout + result.stderr
        return np.load(tmp_path / "y.npy").tolist()

    return run


def line_of(path, text):
    return next(
        i for i, line in enumerate(path.read_bytes().split(b"\n"), 1) if text.encode() in line
    )


def test_fields_attributes_and_macros_reach_the_kernel(output, sinh, compiler):
    before = sorted(sinh.rglob("*"))
    values = output(sinh, *SINH, "--attr", "number=2", env=compiler)
    # Bytes: flag 0, total 8, dims 16, inner 32, scale 40, softmax 48..72.
    assert values == [1, 42, 7, 6, -1, -1, 5, 16, 4, 0, 220, 72]
    assert sorted(sinh.rglob("*")) == before


def test_another_type_and_chip_and_an_optional_input(output, sinh):
    attributes = ("--attr", "number=-1", "--attr", "list=9,8", "--attr", "flag=false")
    values = output(
        sinh, *SINH, *attributes, "--shape", "bias=5", "--dtype", "half", "--soc", "310p"
    )
    assert values == [0, 39, 7, 9, 5, -1, 5, 16, 2, 16, 200, 72]


def test_a_key_has_its_own_struct_and_integers_wrap(output, sinh):
    values = output(sinh, *SINH, "--attr", "number=4", "--attr", "mode=short")
    assert values[:2] + values[11:] == [3, 1, 8]


@pytest.mark.parametrize(
    ("mode", "kind", "file", "text"),
    [
        ("short", "crash", "op_kernel/sinh.cpp", "12 / data.divisor"),
        ("host_division", "crash", "op_host/sinh.cpp", "1 / number"),
        ("no_return", "crash", "op_host/sinh.cpp", "static int Unfinished"),
        ("null", "crash", "op_host/sinh.cpp", "GetInputShape(9)"),
        ("throw", "crash", "op_host/sinh.cpp", "graphStatus TilingFunc"),
        ("other_key", "invalid-launch", None, None),
    ],
)
def test_a_fault_is_at_the_users_line(tilewright, sinh, compiler, mode, kind, file, text):
    options = ("--attr", "number=0", "--attr", f"mode={mode}", "--json")
    result = tilewright("run", sinh, *SINH, *options, env=compiler)
    assert result.returncode == 1, result.stdout + result.stderr
    [finding] = result.json["findings"]
    assert finding["kind"] == kind
    if file:
        assert (finding["file"], finding["line"]) == (file, line_of(sinh / file, text))


def test_build_prints_what_is_declared(tilewright, sinh):
    built = tilewright("build", sinh, "--dtype", "float32", "--json").json
    assert (built["operator"], built["soc"]) == ("Sinh", "Ascend910B1")
    assert (built["socs"], built["tiling_keys"]) == (["ascend910b", "ascend310p"], [1, 2])
    assert [tuple(one.values()) for one in built["inputs"] + built["outputs"]] == [
        ("x", "required", ["float32"]),
        ("bias", "optional", ["float32"]),
        ("count", "required", ["int32"]),
        ("parts", "dynamic", ["float32"]),
        ("y", "required", ["int64"]),
    ]
    assert [one["default"] for one in built["attributes"]] == ["fields", None, 2.5, [5, 6], True]


@pytest.mark.parametrize(
    ("options", "length", "value"),
    [
        ((), 8, 100 + 48 + 1),
        (("--cores", 5), 33, 1100 + 5 + 2),
        ((), 66, 300 + 48 + 3),
    ],
)
def test_a_template_kernel_gets_the_arguments_of_its_key(output, compiler, options, length, value):
    values = output("tests/projects/repository", "--shape", length, *options, env=compiler)
    assert values == [value] * length


def test_keys_follow_the_types_that_are_modelled(tilewright, output):
    built = tilewright("build", "tests/projects/repository", "--json").json
    assert built["inputs"][0]["dtypes"] == ["float32", "int16"]
    # The type's number, then the mode's place at bit 8, then the flag at bit 10.
    assert built["tiling_keys"] == [0, 6, 256, 262, 1024, 1030]
    assert output("tests/projects/repository", "--shape", 2, "--dtype", "int16") == [149, 149]


def test_a_key_that_is_not_selected_has_no_kernel(tilewright):
    result = tilewright("run", "tests/projects/repository", "--shape", 67, "--json")
    assert [finding["kind"] for finding in result.json["findings"]] == ["invalid-launch"]


@pytest.mark.parametrize(("length", "reason"), [(13, "13 is unlucky"), (5000, "tiling classes")])
def test_a_refusal_gives_the_logged_reason(tilewright, length, reason):
    result = tilewright("run", "tests/projects/repository", "--shape", length)
    assert result.returncode == 3
    assert reason in result.stderr


def test_tiling_data_is_listed_by_field(tilewright, sinh):
    plain = tilewright("explain", "tests/projects/repository", "--shape", 66).stdout
    assert "terms.values" in plain and "[48, 3]" in plain
    macro = tilewright("explain", sinh, *SINH, "--attr", "number=2").stdout
    assert "inner.small" in macro and "[7, 6, -1]" in macro
