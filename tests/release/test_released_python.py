"""The release's Python package. See README.md before changing anything here."""

import importlib
import inspect
from pathlib import Path

import numpy as np
import pytest

PROBE = Path(__file__).parent / "probe"


@pytest.fixture(scope="module")
def tw(program, environment):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(program.parents[1] / "python")
        patch.setenv("TILEWRIGHT_CACHE_DIR", environment["TILEWRIGHT_CACHE_DIR"])
        patch.setenv("LC_ALL", "C.UTF-8")
        yield importlib.import_module("tilewright")


@pytest.fixture(scope="module")
def probe(tw):
    return tw.load(PROBE, op="Probe", include=[str(PROBE)], soc="910b")


def has(value, names):
    return all(hasattr(value, name) for name in names.split())


def test_names_and_exceptions(tw):
    names = """BadInput CheckResult Core Error Fault Finding FindingWarning NoVerdict Operator Plan
        load plan"""
    assert set(names.split()) <= set(tw.__all__) and has(tw, names)
    assert isinstance(tw.__version__, str)
    assert all(issubclass(error, tw.Error) for error in (tw.BadInput, tw.NoVerdict, tw.Fault))
    assert issubclass(tw.BadInput, ValueError) and issubclass(tw.FindingWarning, UserWarning)
    assert str(tw.NoVerdict("why")) == str(tw.BadInput("why")) == "why"
    assert list(inspect.signature(tw.plan).parameters)[:2] == ["shape", "dtype"]
    assert list(inspect.signature(tw.Operator.check).parameters)[1] == "reference"


def test_plan(tw):
    buffers = {"inputs": 3, "outputs": 2, "temps": 1, "buffers": 1, "align": 1, "tile_blocks": 2}
    plan = tw.plan((4, 3), np.float32, soc="a2", cores=5, ub_bytes=4096, policy="auto", **buffers)
    assert isinstance(plan, tw.Plan) and plan.length == 12 and plan.fields is None
    assert has(plan, "policy align block_dim tile_blocks core_split warnings")
    assert isinstance(plan.cores[0], tw.Core)
    assert has(plan.cores[0], "offset length tiles tile_length last_tile_length tile_split")
    assert "<svg" in plan.svg() and "<svg" in plan._repr_svg_() and "核" in plan.svg(lang="zh")
    assert tw.plan(shape="4,3", dtype="half") == tw.plan(12)
    assert tw.plan(48, policy="classic", cores=1, tile_blocks=4).fields["tileLength"] == 64
    with pytest.raises(tw.BadInput):
        tw.plan(-1)


def test_a_call(tw, probe):
    assert isinstance(probe, tw.Operator)
    assert (probe.name, probe.inputs, probe.outputs) == ("Probe", ["x", "w"], ["y", "z"])
    assert probe.attributes == ["mistake", "terms"]
    x = np.arange(6, dtype=np.int16).reshape(2, 3)
    y, z = probe.using(cores=2, shape={"z": (6,)})(x, w=-x, terms=[1, 2])
    assert y.dtype == np.int16 and (y == x).all() and (z == -x.ravel()).all()
    with pytest.raises(tw.Fault) as fault:
        probe(x, x, mistake=1)
    assert fault.value.findings[0].kind == "gm-out-of-bounds"
    with pytest.raises(tw.NoVerdict):
        probe(x, x, mistake=-1)
    with pytest.raises(tw.BadInput):
        probe.using(soc="no such chip")(x, x)
    with pytest.raises(TypeError):
        probe(x)


def test_a_check_with_every_setting(tw, probe):
    settings = {
        "soc": "Ascend910B2",
        "cores": 2,
        "ub_bytes": 65536,
        "rtol": 0,
        "atol": 0,
        "dtype": ["fp16", np.float32],
        "shape": {"x": "n", "w": "n"},
        "dim": {"n": range(1, 10, 2)},
        "attr": {"mistake": [0, 2]},
        "range": {"x": (-2, -1)},
        "fill": {"w": 7},
        "silence": ["gm-padding-access"],
    }
    result = probe.check(lambda x, w: (-abs(x), np.full_like(w, 7)), budget=1, **settings)
    assert isinstance(result, tw.CheckResult) and result, str(result)
    assert (result.operator, result.refused, result.findings) == ("Probe", 0, [])
    assert result.cases > 0 and isinstance(result.not_reached, list)

    result = probe.check(reference=None, budget=1, **(settings | {"attr": {"mistake": 1}}))
    finding = result.errors[0]
    assert not result and isinstance(finding, tw.Finding) and finding.shapes["x"] == [1]
    assert has(finding, "kind severity message soc dtype core tiling_key file line reproduce hint")
    assert finding.kind in str(finding) and finding.kind in str(result)
    assert finding.kind in finding._repr_html_() and finding.kind in result._repr_html_()
