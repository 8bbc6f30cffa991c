"""The release's commands, files and headers. See README.md before changing anything here."""

import hashlib
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

HERE = Path(__file__).parent
PROBE = HERE / "probe"
LERP = HERE / "lerp"
SEEDED = json.loads((HERE / "seeded.json").read_text(encoding="utf-8"))

KINDS = """gm-out-of-bounds gm-padding-access unwritten-output uninitialized-output core-race
    ub-overflow ub-out-of-bounds misaligned-access truncated-operation pipe-race queue-misuse
    deadlock unsupported-on-soc invalid-launch crash timeout wrong-result""".split()
PLAN_FLAGS = """--shape 4,3 --dtype fp32 --soc 910b --cores 5 --ub-bytes 65536 --policy classic
    --tile-blocks 2 --inputs 3 --outputs 2 --temps 1 --buffers 1 --align 1""".split()
PLAN_KEYS = "policy soc dtype length align block_dim tile_blocks core_split cores warnings"
RUN_KEYS = "operator soc block_dim tiling_key kernel_seconds findings"
FINDING_KEYS = """kind severity message soc dtype shapes core tiling_key file line reproduce hint
    details"""
EVERY_KEY = f"""
soc = "Ascend910B3"
dtype = ["float16", "bfloat16"]
cores = 3
ub_bytes = 65536
op = "Probe"
include = ["../common"]
silence = {json.dumps(KINDS[1:-1])}
rtol = 0.25
atol = 1

[shape]
x = "2,n"
w = "2*n"

[dim]
n = "3..9:3"

[attr]
mistake = [2, 0]
terms = [1, 2]

[range]
x = "-2..-1"

[fill]
w = 7
"""


def has(value, keys):
    return set(keys.split()) <= value.keys()


@pytest.fixture
def ask(tilewright, tmp_path):
    """ask(*args) runs the program in an empty folder, and returns its JSON."""

    def run(*args, status=0):
        done = tilewright(*args, "--json", cwd=tmp_path)
        assert done.returncode == status, done.stdout + done.stderr
        return done.json

    return run


@pytest.fixture
def case(tmp_path):
    """Every flag that the commands with a DIR share."""
    np.save(tmp_path / "x.npy", np.arange(8, dtype=np.float32))
    flags = """--op Probe -I . --shape w=n --dim n=8 --dtype x=float32 --soc Ascend910B2 --cores 3
        --ub-bytes 65536 --attr terms=1,2 --input x=x.npy --range w=-2..-1 --fill z=0 --rtol 0
        --atol 0"""
    return [PROBE, *flags.split()]


@pytest.mark.parametrize("command", "plan explain run check profile build new socs".split())
def test_help(tilewright, command):
    assert command in tilewright("--help").stdout
    done = tilewright(command, "--help")
    assert done.returncode == 0 and "--json" in done.stdout


def test_version(tilewright):
    assert tilewright("--version").stdout.startswith("tilewright ")


@pytest.mark.parametrize("command", ["plan", "explain"])
def test_plan(ask, command):
    plan = ask(command, *PLAN_FLAGS)
    assert has(plan, PLAN_KEYS)
    assert [core["length"] for core in plan["cores"]] == [3, 3, 2, 2, 2]
    assert has(plan["cores"][0], "offset length tiles tile_length last_tile_length tile_split")
    assert has(
        plan["fields"],
        """tilingKey blockLength tileNum tileLength lasttileLength formerNum formerLength
        formertileNum formertileLength formerlasttileLength tailNum tailLength tailtileNum
        tailtileLength taillasttileLength""",
    )


def test_a_plans_defaults_and_policies(ask):
    plan = ask("plan", "--shape=8x2048")
    assert (plan["policy"], plan["soc"], plan["dtype"]) == ("balanced", "Ascend910B1", "float16")
    assert (plan["block_dim"], plan["tile_blocks"], plan["core_split"]) == (48, 981, "uneven")
    assert ask("plan", "--shape", "[8, 2048]", "--policy", "auto")["length"] == 16384


def test_socs(ask):
    socs = {soc["name"]: soc for soc in ask("socs")["socs"]}
    keys = "family cores ub_bytes clock_mhz data_copy_pad bfloat16 runs calibrated"
    assert has(socs["Ascend910B1"], keys)
    aliases = {"a2": "910B1", "a3": "910_9391", "910_93": "910_9391", "310b": "310B1"}
    aliases |= {"310p": "310P3", "910": "910A", "950": "950PR_9599", "Ascend910B": "910B"}
    for alias, name in aliases.items():
        assert ask("plan", "--shape=1", "--soc", alias)["soc"] == f"Ascend{name}"


@pytest.mark.parametrize("flag", ["-o", "--output"])
def test_new(ask, tmp_path, flag):
    new = ask("new", "Scale", "--expr", "y = x * k + c", "--scalar=k=2", "--scalar=c", flag, "to")
    assert (new["operator"], new["dir"]) == ("Scale", "to")
    assert new["files"] and all((tmp_path / "to" / file).is_file() for file in new["files"])


def test_build(ask, case):
    build = ask("build", *case)
    assert has(build, "operator soc inputs outputs attributes socs tiling_keys")
    assert has(build["inputs"][0], "name presence dtypes")
    assert has(build["outputs"][0], "name presence dtypes")
    assert has(build["attributes"][0], "name type required default")


def test_run(ask, case, tmp_path):
    run = ask("run", *case, "--output", "z=z.npy", "--expect", "y=x.npy", "--threads", 2)
    assert has(run, RUN_KEYS)
    assert (run["soc"], run["block_dim"], run["tiling_key"]) == ("Ascend910B2", 3, 65539)
    z = np.load(tmp_path / "z.npy")
    assert z.dtype == np.float32 and z.shape == (8,) and ((z >= -2) & (z <= -1)).all()
    wrong = ask("run", *case, "--expect", "y=z.npy", status=1)
    assert [finding["kind"] for finding in wrong["findings"]] == ["wrong-result"]
    assert ask("run", PROBE, "--shape=3", "--attr=mistake=2", "--no-check")["findings"] == []
    notes = ask("run", PROBE, "--shape=3", "--attr=mistake=2", "--no-data")["findings"]
    assert {(note["kind"], note["severity"]) for note in notes} == {("gm-padding-access", "note")}


def test_explain(ask, case, tmp_path):
    keys = "operator soc block_dim tiling_key fields findings"
    assert has(ask("explain", *case, "--lang", "en", "-o", "run.svg"), keys)
    assert ElementTree.parse(tmp_path / "run.svg").getroot().tag.endswith("svg")
    ask("explain", "--shape=100", "--lang", "zh", "--output", "plan.html")
    assert "核" in (tmp_path / "plan.html").read_text(encoding="utf-8")


def test_profile(ask, case, tmp_path):
    profile = ask("profile", *case, "--trace", "trace.json")
    assert has(profile, "operator soc dtype block_dim calibration predicted_us bound_by launch_us")
    assert has(profile, "imbalance advice") and has(profile["busy_us"], "scalar vector load store")
    assert json.loads((tmp_path / "trace.json").read_bytes())["traceEvents"]


def test_check(ask, case, shell, tmp_path):
    (tmp_path / "same.py").write_text("def reference(x, w):\n    return x, w\n")
    flags = "--reference same.py --budget 1 --shard 1/1 --threads 1".split()
    assert has(ask("check", *case, *flags), "operator cases refused not_reached findings")

    flags = """--dtype float32 --soc 910b --dim n=1..9 --attr mistake=0 --attr mistake=1 --lang en
        --sarif r.sarif --junit r.xml --html r.html""".split()
    finding = ask("check", PROBE, *flags, status=1)["findings"][0]
    assert has(finding, FINDING_KEYS)
    assert (finding["kind"], finding["severity"]) == ("gm-out-of-bounds", "error")
    assert (finding["file"], finding["shapes"]["x"]) == ("op_kernel/probe.cpp", [1])
    assert shell(finding["reproduce"], cwd=tmp_path).returncode == 1
    results = json.loads((tmp_path / "r.sarif").read_bytes())["runs"][0]["results"]
    assert results[0]["ruleId"] == "gm-out-of-bounds"
    assert ElementTree.parse(tmp_path / "r.xml").find(".//failure") is not None
    assert "gm-out-of-bounds" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_exits_2_and_3_have_an_error(ask):
    assert "nowhere" in ask("run", "nowhere", status=2)["error"]
    assert "--nonsense" in ask("plan", "--nonsense", status=2)["error"]
    assert ask("run", PROBE, "--shape=8", "--attr=mistake=-1", status=3)["error"]


def test_every_key_of_tilewright_toml(ask, tmp_path):
    project = shutil.copytree(PROBE, tmp_path / "project")
    (project / "tilewright.toml").write_text(EVERY_KEY)
    (tmp_path / "common").mkdir()
    (tmp_path / "common/elsewhere.h").write_text("// Found through `include` alone.\n")
    with (project / "op_kernel/probe.cpp").open("a") as kernel:
        kernel.write('#include "elsewhere.h"\n')
    # 7 is within 1 + 0.25 * 10 of 10, but within neither term alone.
    np.save(tmp_path / "near.npy", np.full(6, 10, np.float32))
    ask("run", project, "--dim=n=3", "--dtype=float32", "--expect=z=near.npy")
    run = ask("run", project, "--dim=n=3", "--output=y=y.npy")
    assert (run["soc"], run["block_dim"], run["tiling_key"]) == ("Ascend910B3", 3, 65539)
    assert run["findings"] == []
    y = np.load(tmp_path / "y.npy")
    assert y.dtype == np.float16 and y.shape == (2, 3) and (y <= -1).all()
    assert ask("run", project, "--dim=n=3", "--cores=2")["block_dim"] == 2
    check = ask("check", project, "--budget=1")
    assert check["findings"] == [] and check["cases"] >= 2 * 3 * 2


def test_a_project_that_new_wrote_still_passes(ask):
    flags = "--dtype float16 --soc 910b --budget 1 --dim n=1..3000:97".split()
    check = ask("check", LERP, "--reference", LERP / "reference.py", *flags)
    assert check["cases"] > 0 and check["refused"] == 0 and check["findings"] == []


@pytest.mark.parametrize("flags", SEEDED)
def test_seeded_data(ask, tmp_path, flags):
    ask("run", PROBE, *flags.split(), "--output", "y=y.bin", "--output", "z=z.bin")
    saved = (tmp_path / "y.bin").read_bytes() + (tmp_path / "z.bin").read_bytes()
    assert hashlib.sha256(saved).hexdigest() == SEEDED[flags]


def test_the_planners_headers(shell, root, tmp_path):
    flags = ["-std=c++11", "-pedantic-errors", "-I", root / "include", "-o", tmp_path / "user"]
    built = shell(["g++", *flags, HERE / "planner_user.cpp"])
    assert built.returncode == 0, built.stderr
    done = shell([tmp_path / "user"])
    assert done.returncode == 0, done.stdout
