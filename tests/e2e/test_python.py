"""The Python package, from the build tree."""

import importlib
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

QUICK = {"dtype": np.float32, "soc": "910b", "dim": {"n": range(1, 41)}}


@pytest.fixture(scope="module")
def tw(program, environment):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(program.parents[1] / "python")
        patch.setenv("TILEWRIGHT_CACHE_DIR", environment["TILEWRIGHT_CACHE_DIR"])
        patch.setenv("LC_ALL", "C.UTF-8")
        yield importlib.import_module("tilewright")


@pytest.fixture(scope="module")
def addcdiv(tw, root):
    return tw.load(root / "operators/addcdiv")


def values(*shape):
    return np.random.default_rng(2).uniform(0.5, 2, (3, *shape)).astype(np.float32)


def test_a_plan_has_the_programs_values_and_a_picture(tw, tilewright):
    plan = tw.plan((4, 3), np.float32, cores=5, align=1, tile_blocks=2)
    flags = ["--shape=4,3", "--dtype=float32", "--cores=5", "--align=1", "--tile-blocks=2"]
    assert [core.length for core in plan.cores] == [3, 3, 2, 2, 2]
    assert str(plan) == tilewright("plan", *flags).stdout.rstrip()
    assert "<svg" in plan._repr_svg_()
    assert tw.plan(48, policy="classic", cores=1, tile_blocks=4).fields["tileLength"] == 64
    with pytest.raises(ValueError, match="negative"):
        tw.plan((-1, 2))


def test_a_plan_for_rows_has_the_programs_values(tw, tilewright):
    plan = tw.plan_rows((10, 5), 5, (10, 1), reduce=0, dtype=np.float32, cores=4)
    flags = "--shape=10,5 --broadcast=5 --broadcast=10,1 --reduce=0 --dtype=float32 --cores=4"
    assert str(plan) == tilewright("plan", *flags.split()).stdout.rstrip()
    assert (plan.rows, plan.reduced, plan.inputs[1]["row_stride"]) == (10, "columns", 0)
    assert "<svg" in plan.svg()
    with pytest.raises(TypeError, match="needs reduce"):
        tw.plan_rows((10, 5))


@pytest.mark.parametrize("dtype", [np.float32, ">f4", np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("shape", [(37, 10), (0, 2)])
def test_a_call_takes_arrays_of_any_layout(addcdiv, dtype, shape):
    a, b, c = (array.T[::-2] for array in values(*shape).astype(dtype))
    wide = a.astype("f4") + np.float32(0.5) * b.astype("f4") / c.astype("f4")
    y = addcdiv(a, b, x2=c, value=0.5)
    assert (y.shape, y.dtype.name) == (a.shape, a.dtype.name)
    np.testing.assert_array_equal(y.astype("f4"), wide.astype(dtype).astype("f4"))


def test_a_call_takes_torch_tensors(addcdiv):
    torch = pytest.importorskip("torch")
    for dtype in (torch.float32, torch.float16, torch.bfloat16):
        for index in (np.s_[:, ::2], np.s_[0, 0], np.s_[:0]):
            tensors = torch.from_numpy(values(9, 14)).to(dtype).requires_grad_()
            a, b, c = (tensor.T[index] for tensor in tensors)
            torch.testing.assert_close(addcdiv(a, b, c, value=2), torch.addcdiv(a, b, c, value=2))


def test_threads_may_share_an_operator(addcdiv):
    a = np.ones(50, np.float32)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda value: addcdiv(a, a, a, value=value)[0], range(12)))
    assert results == list(range(1, 13))


def test_a_bad_call_names_its_cause(tw, addcdiv):
    a, b, c = values(8)
    for error, words, call in [
        (TypeError, "needs its input 'x2'", lambda: addcdiv(a, b)),
        (TypeError, "not list", lambda: addcdiv(a, b, [1.0])),
        (TypeError, "unknown setting 'chip'", lambda: addcdiv.using(chip="910b")),
        (tw.BadInput, "did you mean 'value'", lambda: addcdiv(a, b, c, valeu=1)),
        (tw.BadInput, "to go with the other inputs", lambda: addcdiv(a, b, c.astype("f2"))),
        (tw.NoVerdict, "refused", lambda: addcdiv(a, b, c[:4])),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_a_fault_is_raised_with_its_findings(tw, root):
    op = tw.load(root / "tests/operators", op="FullLastTile")
    x = np.ones(97, np.float32)
    with pytest.raises(tw.Fault, match="gm-out-of-bounds") as caught:
        op(x)
    finding = caught.value.findings[0]
    assert "<svg" in finding._repr_html_()
    assert finding.rule and isinstance(finding.related, list)
    np.testing.assert_array_equal(op(x, fixed=True), 2 * x)


def test_an_outputs_shape_can_be_given(tw, root):
    total = tw.load(root / "tests/operators", op="Total")
    assert total.using(shape={"y": 1})(np.ones(64, np.float32)).tolist() == [64]


def test_a_check_fails_an_assertion_readably(addcdiv):
    assert addcdiv.check(lambda a, b, c, value: a + value * b / c, attr={"value": [1, -2]}, **QUICK)
    result = addcdiv.check(lambda a, b, c: a + b * c, **QUICK)
    with pytest.raises(
        AssertionError, match=r"Addcdiv fails.*wrong-result at float32\[1\]: y differs"
    ):
        assert result
    assert "wrong-result" in result._repr_html_()


def test_an_exception_of_the_reference_comes_through(addcdiv):
    with pytest.raises(ZeroDivisionError):
        addcdiv.check(lambda *inputs: 1 / 0, **QUICK)
    assert addcdiv.check(**QUICK).cases >= 40


def test_a_profile_has_the_programs_values(addcdiv, tilewright):
    flags = ["profile", "operators/addcdiv", "--shape=8,2048", "--dtype=float32"]
    profile = addcdiv.profile(shape=(8, 2048), dtype=np.float32)
    assert vars(profile).items() >= tilewright(*flags, "--json").json.items()
    assert str(profile) == tilewright(*flags).stdout.rstrip()
    assert addcdiv.profile(*values(8, 2048), value=2).predicted_us == profile.predicted_us > 0


def test_an_explanation_has_the_programs_values_and_a_picture(addcdiv, tilewright):
    flags = ["explain", "operators/addcdiv", "--shape=999", "--dtype=float32", "--json"]
    explanation = addcdiv.explain(shape=999, dtype=np.float32)
    assert vars(explanation).items() >= tilewright(*flags).json.items()
    assert "核" in explanation.svg("zh") and "核" not in explanation.svg()
    assert "核" in addcdiv.explain(*values(999), lang="zh").svg()


def test_a_history_has_the_programs_values(addcdiv, tilewright):
    flags = ["run", "operators/addcdiv", "--shape=9", "--dtype=float32", "--why=y[8]", "--json"]
    history = addcdiv.why("y[8]", shape=9, dtype=np.float32)
    assert vars(history).items() >= tilewright(*flags).json["why"][0].items()
    a, b, c = values(9)
    history = addcdiv.why("y[-1]", a, b, c, value=2)
    assert history.element["value"] == addcdiv(a, b, c, value=2)[8] and "Div" in str(history)


def test_an_exception_has_its_reason_and_language(tw, addcdiv):
    a, b, c = values(8)
    with pytest.raises(tw.NoVerdict, match="拒绝") as caught:
        addcdiv.using(lang="zh")(a, b, c[:4])
    assert caught.value.reason == "refused"
    with pytest.raises(tw.BadInput, match="from 1 to 1000000") as caught:
        addcdiv.check(budget=0)
    assert caught.value.reason == "bad-input"
    with pytest.raises(TypeError, match="unknown setting 'budget'"):
        addcdiv.profile(budget=1)


def test_the_manuals_example_runs(tw, root, monkeypatch):
    monkeypatch.chdir(root)
    example = (root / "docs/python.md").read_text().split("```python\n")[1].split("```")[0]
    names = {}
    exec(example, names)
    assert names["result"].cases >= 99
