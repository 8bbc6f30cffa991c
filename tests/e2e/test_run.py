"""tilewright run: tensor files, comparisons and bad input."""

import io

import ml_dtypes
import numpy as np
import pytest

ADDCDIV = "operators/addcdiv"
NAMES = ("input_data", "x1", "x2")


def tensors(shape, dtype=np.float32):
    values = np.random.default_rng(1).uniform(0.5, 2, (3, *shape)).astype(dtype)
    a, b, c = values.astype(np.float32)
    return list(values), (a + b / c).astype(dtype)


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version=version)
    return file.getvalue()


def input_flags(folder, contents, suffix="npy"):
    flags = []
    for name, content in zip(NAMES, contents):
        (folder / f"{name}.{suffix}").write_bytes(content)
        flags += ["--input", f"{name}={folder}/{name}.{suffix}"]
    return flags


@pytest.mark.parametrize("shape", [(3, 5, 7), (), (0, 4)])
def test_reads_npy_as_numpy_writes_it(tilewright, tmp_path, shape):
    (a, b, c), expected = tensors(shape)
    files = [npy(np.array(a, order="F"), (1, 0)), npy(np.array(b, ">f4"), (2, 0)), npy(c, (3, 0))]
    done = tilewright("run", ADDCDIV, *input_flags(tmp_path, files), f"--output=y={tmp_path}/y.npy")
    assert done.returncode == 0, done.stderr
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), expected, strict=True)


@pytest.mark.parametrize("suffix", ["bin", "npy"])
def test_bfloat16_files(tilewright, tmp_path, suffix):
    inputs, expected = tensors((4, 25), ml_dtypes.bfloat16)
    encode = npy if suffix == "npy" else np.ndarray.tobytes
    gold, out = tmp_path / f"gold.{suffix}", tmp_path / f"y.{suffix}"
    gold.write_bytes(encode(expected))
    flags = input_flags(tmp_path, map(encode, inputs), suffix)
    flags += ["--shape=[4, 25]", "--dtype=bf16", f"--expect=y={gold}", f"--output=y={out}"]
    done = tilewright("run", ADDCDIV, *flags)
    assert done.returncode == 0, done.stderr
    assert "y matches" in done.stdout
    assert out.read_bytes().endswith(expected.tobytes())


def test_a_difference_names_its_core_and_tile_and_reproduces(tilewright, shell, tmp_path):
    folder = tmp_path / "it's 目录"
    folder.mkdir()
    inputs, expected = tensors((80000,))
    expected[79999] += 0.01
    np.save(folder / "gold.npy", expected)
    (folder / "y.npy").write_text("old")
    flags = [*input_flags(folder, map(npy, inputs)), "--cores=5", "--json"]
    done = tilewright(
        "run", ADDCDIV, *flags, f"--expect=y={folder}/gold.npy", f"--output=y={folder}/y.npy"
    )
    assert done.returncode == 1
    (finding,) = done.json["findings"]
    assert (finding["kind"], finding["core"]) == ("wrong-result", 4)
    assert "element 79999" in finding["message"]
    assert "its tile 2" in finding["message"]
    assert (folder / "y.npy").read_text() == "old"
    assert shell(finding["reproduce"] + " --json").json["findings"] == [finding]


GOOD = npy(np.ones(8, np.float32))


@pytest.mark.parametrize(
    ("name", "content", "flags", "words"),
    [
        ("x.npy", GOOD[:-1], [], "cut short"),
        ("x.npy", GOOD[:20], [], "cut short inside its .npy header"),
        ("x.npy", b"1,2,3,4,5,6\n", [], "not a .npy file"),
        ("x.npy", GOOD.replace(b"(8,), }" + b" " * 12, b"(9999999999999,), }"), [], "claims"),
        ("x.npy", npy(np.array([None])), [], "pickled"),
        ("x.npy", npy(np.ones(8)), [], "has the type float64"),
        ("x.npy", GOOD, ["--dtype=half"], "must be float16 to go with --dtype"),
        ("x.npy", GOOD, ["--shape=x1=9"], "--shape says 9"),
        ("x.npy", GOOD, ["--shape=-9"], "negative"),
        ("x.npy", GOOD, ["--attr=valeu=1"], "did you mean 'value'"),
        ("x.npy", GOOD, ["--output=z=z.npy"], "unknown output 'z'"),
        ("x.npy", GOOD, ["--output=y=no/such/y.npy"], "cannot write"),
        ("x.npy", GOOD, ["--thread=2"], "did you mean '--threads'"),
        ("x.bin", bytes(32), ["--dtype=float"], "give its shape"),
        ("x.bin", bytes(32), ["--shape=8"], "whether it is float32 or float16"),
        ("x.bin", bytes(31), ["--shape=8", "--dtype=float"], "holds 31 bytes"),
        ("x.npz", bytes(32), ["--shape=8", "--dtype=float"], "a NumPy archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(tilewright, tmp_path, name, content, flags, words):
    (tmp_path / name).write_bytes(content)
    done = tilewright("run", ADDCDIV, f"--input=x1={tmp_path / name}", *flags, "--json")
    assert done.returncode == 2
    assert words in done.stderr
    assert words in done.json["error"]


def test_a_refused_shape_is_no_verdict(tilewright):
    done = tilewright("run", ADDCDIV, "--shape=8", "--shape=x2=9")
    assert done.returncode == 3
    assert "refused input_data=8 x1=8 x2=9" in done.stderr


def test_a_guessed_output_shape_is_not_blamed_on_the_operator(tilewright):
    total = ["run", "tests/operators", "--op=Total", "--shape=64"]
    done = tilewright(*total)
    assert done.returncode == 3
    assert "--shape y=1" in done.stderr
    assert tilewright(*total, "--shape=y=1").returncode == 0
