"""tilewright new, and check --reference on what it writes.

TILEWRIGHT_FORMULAS=50 makes the longer run: that many formulas, each through a whole default check.
"""

import json
import os
import random
import runpy
import shutil

import numpy as np
import pytest

FUNCTIONS = (
    "abs sqrt exp log relu square sigmoid tanh sin cos tan atan sinh cosh erf floor ceil sign "
    "neg reciprocal rsqrt"
).split()
SCALARS = {"alpha": 0.7, "beta": -2.5}
LONG_RUN = int(os.environ.get("TILEWRIGHT_FORMULAS", 0))
QUICK = ["--dtype=float32", "--soc=910b", "--dim=n=1..40"]


def random_term(rng, depth, leaves):
    if depth == 0:
        return rng.choice(leaves)
    inner = random_term(rng, depth - 1, leaves)
    if rng.random() < 0.35:
        return f"{rng.choice(FUNCTIONS)}({inner})"
    other = rng.choice(["0.3", "2", "-1.5", "alpha", "(beta / 3)"])
    if rng.random() < 0.65:
        other = random_term(rng, rng.randrange(depth), leaves)
    left, right = rng.sample([inner, other], 2)
    return f"({left} {rng.choice('+-*/')} {right})"


def says_something(path):
    """Whether most results are finite, distinct and compared: log(-x) would prove nothing."""
    reference = runpy.run_path(path)["reference"]
    inputs = reference.__code__.co_argcount - len(reference.__defaults__ or ())
    result = reference(*np.random.default_rng(0).uniform(0.5, 2, (inputs, 1000)))
    return len(np.unique(np.ma.masked_invalid(result).compressed())) > 700


@pytest.mark.parametrize("seed", range(LONG_RUN or 3))
def test_a_random_formula_matches_its_reference(tilewright, tmp_path, seed):
    rng = random.Random(seed)
    while True:
        formula = random_term(rng, rng.randint(2, 5), "abcdef"[: rng.randint(1, 6)])
        scalars = [f"--scalar={s}={v}" for s, v in SCALARS.items() if s in formula]
        made = tilewright("new", "Random", f"--expr=y = {formula}", *scalars, cwd=tmp_path)
        assert made.returncode == 0, made.stderr
        if says_something(tmp_path / "Random/reference.py"):
            break
        shutil.rmtree(tmp_path / "Random")
    scope = [] if LONG_RUN else QUICK
    done = tilewright(
        "check", "Random", "--reference=Random/reference.py", *scope, "--json", cwd=tmp_path
    )
    assert done.returncode == 0, f"{formula}\n{done.stdout}{done.stderr}"
    assert done.json["findings"] == []
    assert done.json["cases"] >= 40


@pytest.fixture(scope="module")
def project(tilewright, tmp_path_factory):
    """Its names clash with macros and with the generated code's own."""
    folder = tmp_path_factory.mktemp("new") / "my op"
    formula = "out = count * sigmoid(T) - 1 / (temp0 + sqrt(EOF))"
    done = tilewright("new", "gate", "--expr", formula, "--scalar", "EOF=4", "-o", folder, "--json")
    assert done.json["operator"] == "Gate"
    return folder


def test_the_project_is_complete_and_computes_the_formula(tilewright, project, root, tmp_path):
    planner = (root / "include/tilewright/planner.h").read_text()
    assert (project / "op_kernel/planner.h").read_text() == planner
    (declared,) = json.loads((project / "gate.json").read_text())
    assert [tensor["name"] for tensor in declared["input_desc"]] == ["count", "T", "temp0"]
    fills = ["--fill=count=3", "--fill=T=0", "--fill=temp0=1", "--attr=EOF=9"]
    done = tilewright("run", project, "--shape=99", *fills, f"--output=out={tmp_path}/out.npy")
    assert done.returncode == 0, done.stderr
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), np.full(99, 1.25))


def test_an_existing_folder_is_never_overwritten(tilewright, project):
    before = {path: path.read_bytes() for path in project.rglob("*.*")}
    done = tilewright("new", "gate", "--expr", "y = x", "-o", project)
    assert (done.returncode, "already exists" in done.stderr) == (2, True)
    assert {path: path.read_bytes() for path in project.rglob("*.*")} == before


def test_a_bad_formula_leaves_nothing(tilewright, tmp_path):
    done = tilewright("new", "Bad", "--expr", "y = a +", cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.endswith("  y = a +\n         ^\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        ("def reference(a, b, c, value): print('noise'); return a + value * b / c", 0, "noise"),
        ("def reference(a, b, c): return a + b * c", 1, "wrong-result"),
        ("from numpy import ma\ndef reference(a, b, c): return ma.masked_less(a, 999)", 0, ""),
        ("def reference(a): return a", 2, "must take (input_data, x1, x2, value)"),
        ("def reference(a, b, c): return a, b", 2, "must return (y)"),
        ("def reference(a, b, c): return 1 / 0", 2, "line 1, in reference"),
        ("def golden(a, b, c): pass", 2, "no function named 'reference'"),
        ("def reference(:", 2, "SyntaxError"),
        ("import os\ndef reference(*a): os._exit(0)", 2, "Python ended"),
    ],
)
def test_a_reference_file(tilewright, tmp_path, source, code, words):
    (tmp_path / "ref.py").write_text(source)
    done = tilewright(
        "check", "operators/addcdiv", f"--reference={tmp_path}/ref.py", *QUICK, "--json"
    )
    assert done.returncode == code, done.stderr
    assert words in done.stderr + json.dumps(done.json)
