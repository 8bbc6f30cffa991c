"""What `new` writes for reductions, broadcasts, integers and the 310B.

TILEWRIGHT_FORMULAS=30 makes the longer run: that many random formulas, and every named one.
TILEWRIGHT_BUDGET=400 puts each through a check with that budget, on all its types and chips.
"""

import os
import random
import re
import runpy
import shlex
import shutil

import numpy as np
import pytest

LONG_RUN = int(os.environ.get("TILEWRIGHT_FORMULAS", 0))
BUDGET = os.environ.get("TILEWRIGHT_BUDGET")
FEW_SHAPES = ["--dtype=float32", "--soc=910b", "--dim=m=1..281:140", "--dim=n=1..141:28"]

CENTRED = "(x - mean(x))"
EXAMPLES = {
    "softmax": "Softmax --expr 'y = exp(x - max(x)) / sum(exp(x - max(x)))'",
    "addcdiv_broadcast": "AddcdivBroadcast --expr 'y = input_data + value * x1 / x2' "
    "--scalar value --broadcast",
}
# The arguments of `new`, and cases for paths that small shapes miss: each input's shape.
NAMED = {
    "Softmax": (EXAMPLES["softmax"], [[(1, 10**6)], [(50, 30001)], [(100, 2100)], [(2, 3, 70)]]),
    "LayerNorm": (
        f"LayerNorm --expr 'y = {CENTRED} / sqrt(mean({CENTRED} ** 2) + eps) * gamma + beta' "
        "--scalar eps=1e-5 --broadcast",
        [[(2, 10**6), (10**6,), (10**6,)], [(5, 4, 67), (4, 1), (5, 1, 67)]],
    ),
    "ColumnSum": (
        "ColumnSum --expr 'y = sum(x)' --axis 0",
        [[(10**6, 3)], [(3000, 130)], [(3, 10**5)], [(10**6,)], [(0, 5)]],
    ),
    "Three": (
        "Three --expr 'y = a * b + c' --broadcast",
        [
            [(2, 10**6), (10**6,), (2, 1)],
            [(3, 1, 5, 1), (4, 1, 70), (3, 4, 1, 1)],
            [(700, 2, 1), (700, 1, 3), ()],
        ],
    ),
    "RmsNorm": (
        "RmsNorm --expr 'y = x / sqrt(mean(x * x) + eps) * gamma' --scalar eps=1e-6 --broadcast",
        [[(3, 10**6), (10**6,)]],
    ),
    "RowMax": ("RowMax --expr 'y = max(x)'", [[(3, 10**6)], [(60, 40000)]]),
    "MiddleAxis": (
        "MiddleAxis --expr 'y = (x - min(x * w)) / sum(w)' --axis 1 --broadcast",
        [[(5, 7, 70), (7, 1)], [(2, 40000, 70), (2, 1, 70)], [(3, 300, 2, 5), (300, 2, 1)]],
    ),
}
IN_CI = ["Softmax", "LayerNorm", "ColumnSum", "Three"]


def write(tilewright, folder, arguments):
    made = tilewright("new", *shlex.split(arguments), "-o", folder)
    assert made.returncode == 0, made.stderr
    return folder


def assert_checks_clean(tilewright, folder, scope):
    scope = [f"--budget={BUDGET}"] if BUDGET else scope
    done = tilewright("check", folder, f"--reference={folder}/reference.py", *scope, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.json["findings"] == []
    assert done.json["cases"] >= 18


def names_of(folder):
    """The operator's inputs."""
    reference = runpy.run_path(folder / "reference.py")["reference"]
    count = reference.__code__.co_argcount - len(reference.__defaults__ or ())
    return reference.__code__.co_varnames[:count]


def run(tilewright, folder, inputs, *flags):
    """The output, from a run that has no finding."""
    for name, values in zip(names_of(folder), inputs, strict=True):
        np.save(folder / f"{name}.npy", values)
        flags += (f"--input={name}={folder}/{name}.npy",)
    done = tilewright("run", folder, *flags, f"--output=y={folder}/y.npy", "--json")
    assert (done.returncode, done.json.get("findings")) == (0, []), done.stdout + done.stderr
    return np.load(folder / "y.npy")


def compare(tilewright, folder, shapes, *flags):
    """Gives the share of the elements that the reference let it compare."""
    rng = np.random.default_rng(0)
    inputs = [rng.uniform(0.5, 2, shape).astype(np.float32) for shape in shapes]
    expected = np.ma.asarray(runpy.run_path(folder / "reference.py")["reference"](*inputs))
    # A formula such as exp(sum(x)) truly overflows on a long row.
    if np.isinf(expected.data).any():
        flags += ("--silence=result-overflow",)
    actual = run(tilewright, folder, inputs, *flags)
    assert actual.shape == expected.shape
    kept = ~np.ma.getmaskarray(expected)
    # A row of 10^6 has a softmax near 1e-6, which a fixed tolerance would let pass.
    typical = np.median(np.abs(np.nan_to_num(expected.data)))
    np.testing.assert_allclose(actual[kept], expected.data[kept], 1e-4, 2e-5 * min(1, typical * 9))
    return kept.mean()


@pytest.mark.parametrize("name", NAMED if LONG_RUN else IN_CI)
def test_a_named_operator_matches_its_reference(tilewright, tmp_path, name):
    arguments, cases = NAMED[name]
    folder = write(tilewright, tmp_path / name, arguments)
    assert_checks_clean(tilewright, folder, FEW_SHAPES)
    for shapes in cases:
        assert compare(tilewright, folder, shapes) > 0.8


def random_term(rng, depth, leaves):
    if depth == 0:
        return rng.choice(leaves)
    inner = random_term(rng, depth - 1, leaves)
    other = rng.choice(["0.3", "2", "-1.5", "alpha"])
    if rng.random() < 0.7:
        other = random_term(rng, rng.randrange(depth), leaves)
    left, right = rng.sample([inner, other], 2)
    sign = rng.choice(["<", "<=", ">", ">=", "==", "!="])
    forms = {
        f"{rng.choice(['sum', 'mean', 'max', 'min'])}({inner})": 5,
        f"({left} {rng.choice('+-*/')} {right})": 8,
        f"{rng.choice(['abs', 'exp', 'sqrt', 'tanh', 'sigmoid', 'neg'])}({inner})": 2,
        f"{rng.choice(['maximum', 'minimum', 'pow'])}({left}, {right})": 2,
        f"where({left} {sign} {right}, {other}, {rng.choice(leaves)})": 1,
    }
    return rng.choices(list(forms), forms.values())[0]


def says_something(folder):
    """Whether most results are finite, distinct and compared."""
    inputs = np.random.default_rng(0).uniform(0.5, 2, (len(names_of(folder)), 9, 9, 9))
    result = runpy.run_path(folder / "reference.py")["reference"](*inputs)
    return len(np.unique(np.ma.masked_invalid(result).compressed())) > min(result.size, 81) * 0.8


def write_random(tilewright, folder, rng):
    while True:
        formula = random_term(rng, rng.randint(3, 5), "abc"[: rng.randint(2, 3)])
        if not re.search(r"\b(sum|mean|max|min)\(", formula):
            continue
        if len(set(re.findall(r"\b[abc]\b", formula))) < 2:
            continue
        scalar = "--scalar=alpha=0.7" if "alpha" in formula else ""
        axis = rng.choice([-1, -1, 0])
        write(tilewright, folder, f"Random '--expr=y={formula}' {scalar} --axis={axis} --broadcast")
        if says_something(folder):
            return formula, axis
        shutil.rmtree(folder)


@pytest.mark.parametrize("seed", range(LONG_RUN or 2))
def test_a_random_formula_matches_its_reference(tilewright, tmp_path, seed):
    rng = random.Random(seed)
    folder = tmp_path / "Random"
    formula, axis = write_random(tilewright, folder, rng)
    print(formula, "on axis", axis)
    assert_checks_clean(tilewright, folder, FEW_SHAPES)
    long = (2, 300001) if axis == -1 else (20001, 70)
    others = [rng.choice([long, long[1:], (long[0], 1)]) for _ in names_of(folder)[1:]]
    compare(tilewright, folder, [long, *others])


def test_integers_are_exact_and_wrap_as_numpy_does(tilewright, tmp_path):
    arguments = "Whole --expr 'y = maximum(3 * a, abs(b)) - a * b' --dtype int32,int8 --broadcast"
    folder = write(tilewright, tmp_path / "whole", arguments + " --soc 310b")
    rng = np.random.default_rng(0)
    for dtype in (np.int32, np.int8):
        limit = np.iinfo(dtype).max
        a, b = (rng.integers(-limit, limit, shape, dtype) for shape in [(70, 33), (70, 1)])
        wide_a, wide_b = a.astype(np.int32), b.astype(np.int32)
        expected = (np.maximum(3 * wide_a, np.abs(wide_b)) - wide_a * wide_b).astype(dtype)
        np.testing.assert_array_equal(run(tilewright, folder, [a, b]), expected, strict=True)


@pytest.mark.parametrize("soc", ["910b", "310b"] if LONG_RUN else ["910b"])
def test_comparisons_and_reductions_of_int32_lose_no_bits(tilewright, tmp_path, soc):
    formula = "y = where(a < b, max(a), min(b)) + sum(a * (a != b)) + (a >= 2147483646) + (3 > b)"
    folder = write(tilewright, tmp_path / "w", f"W --expr '{formula}' --dtype int32 --soc {soc}")
    rng = np.random.default_rng(0)
    for shape in [(300, 5), (3, 70), (2, 200001)]:
        a, b = rng.choice([-(2**31), 2**31 - 3], (2, *shape)) + rng.integers(0, 3, (2, *shape))
        rows = {"axis": -1, "keepdims": True}
        expected = np.where(a < b, a.max(**rows), b.min(**rows)) + (a * (a != b)).sum(**rows)
        expected = np.int32(expected + (a >= 2**31 - 2) + (b < 3))
        inputs = [np.int32(a), np.int32(b)]
        np.testing.assert_array_equal(run(tilewright, folder, inputs), expected, strict=True)
        reference = runpy.run_path(folder / "reference.py")["reference"]
        np.testing.assert_array_equal(reference(*inputs), expected, strict=True)


def test_other_formulas_on_integers_round_toward_zero(tilewright, tmp_path):
    arguments = "Ratio --expr 'y = where(b != 0, 3 * a / b, -1)' --dtype int8,float16 --soc 310b"
    folder = write(tilewright, tmp_path / "ratio", arguments)
    a, b = np.array([[5, -5, 7, 100], [2, 2, 0, 1]], np.int8)
    assert run(tilewright, folder, [b, a]).tolist() == [7, -7, -1, 300 - 256]
    assert_checks_clean(tilewright, folder, ["--dtype=int8", "--dim=n=1..300:13"])


def test_a_reduction_on_the_310b(tilewright, tmp_path):
    folder = write(tilewright, tmp_path / "softmax", EXAMPLES["softmax"] + " --soc 310b")
    for shape in [(300, 17), (2, 50000)]:
        assert compare(tilewright, folder, [shape]) == 1


def test_a_refusal_logs_the_planners_reason(tilewright):
    shapes = ["--shape=input_data=4,3", "--shape=x1=4", "--shape=x2=1"]
    done = tilewright("run", "operators/addcdiv_broadcast", *shapes)
    assert done.returncode == 3
    assert "AddcdivBroadcast: the shapes do not broadcast" in done.stderr


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_what_new_writes(tilewright, root, tmp_path, name):
    """Except for its layout, and that it includes the planner's headers from the checkout."""

    def words(text):
        return re.sub(r"#include.*|\s|//", "", text)

    folder = write(tilewright, tmp_path / name, EXAMPLES[name])
    headers = [path.name for path in (root / "include/tilewright").iterdir()]
    written = {path.relative_to(folder): path.read_text() for path in folder.rglob("*.*")}
    for path, text in written.items():
        if path.name not in headers:
            example = (root / "operators" / name / path).read_text()
            assert words(example) == words(text), path


@pytest.mark.parametrize(
    ("shape", "most_us"), [("8192,32", 7.9), ("4096,1024", 22.4), ("2,1000000", 18.7)]
)
def test_softmax_is_predicted_as_fast_as_a_tuned_one(tilewright, shape, most_us):
    done = tilewright("profile", "operators/softmax", "--dtype=half", f"--shape={shape}", "--json")
    assert done.json["predicted_us"] <= most_us * 1.1


def test_short_rows_broadcast_in_less_than_twice_the_time_of_whole_tensors(tilewright):
    shapes = ["--shape=input_data=8192,17", "--shape=x1=1,17", "--shape=x2=8192,1"]
    flags = ["--dtype=float32", "--json"]
    broadcast = tilewright("profile", "operators/addcdiv_broadcast", *shapes, *flags)
    whole = tilewright("profile", "operators/addcdiv", "--shape=8192,17", *flags)
    assert broadcast.json["predicted_us"] <= 2 * whole.json["predicted_us"]
