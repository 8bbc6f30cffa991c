"""Both Addcdiv operators against NumPy, in each even/uneven case and with partial blocks."""

from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

TYPES = {"float32": np.float32, "float16": np.float16, "bfloat16": ml_dtypes.bfloat16}
VALUE = np.float32(-0.75)
CORES = 3
# With this UB, a buffer holds 8 blocks: 8 queue buffers, and for narrow types 2 float temporaries.
UB_BYTES = {"float32": 7936 + 8 * 8 * 32, "float16": 7936 + 12 * 8 * 32}
UB_BYTES["bfloat16"] = UB_BYTES["float16"]

# Blocks, and elements short of the last one. A tile is 8 blocks, or 16 in the classic operator.
LENGTHS = {
    "even, even": (3 * 32, 0),
    "even, uneven": (3 * 37, 0),
    "uneven, one tile each": (3 * 6 + 1, 0),
    "uneven, even on the tail cores": (3 * 32 + 1, 0),
    "uneven, even on the former cores": (3 * 31 + 2, 0),
    "uneven, uneven": (3 * 37 + 2, 0),
    "even, partial block": (3 * 32, 1),
    "uneven, partial block": (3 * 37 + 1, 5),
    "odd share shorter than a tile": (3, 0),
    "less than a block": (1, 7),
}
OPERATORS = [("addcdiv", dtype) for dtype in TYPES]
OPERATORS += [("addcdiv_classic", dtype) for dtype in ("float32", "float16")]


def run(tilewright, folder, operator, dtype, length, *options):
    """Returns the report, after comparing the output bit for bit."""
    random = np.random.default_rng(length)
    names = ("input_data", "x1", "x2")
    inputs = [(random.uniform(0.1, 8, length) * random.choice([-1, 1], length)) for _ in names]
    inputs = [values.astype(TYPES[dtype]) for values in inputs]
    for name, values in zip(names, inputs, strict=True):
        values.tofile(folder / f"{name}.bin")
    result = tilewright(
        *("run", Path("operators", operator), "--shape", length, "--dtype", dtype, "--json"),
        *(f"--input={name}={folder}/{name}.bin" for name in names),
        *("--attr", f"value={VALUE}", "--output", f"y={folder}/y.bin", *options),
    )
    assert result.returncode == 0, result.stdout + result.stderr
    base, x1, x2 = (values.astype(np.float32) for values in inputs)
    expected = (base + VALUE * x1 / x2).astype(TYPES[dtype])
    assert (folder / "y.bin").read_bytes() == expected.tobytes()
    return result.json


@pytest.mark.parametrize("case", LENGTHS)
@pytest.mark.parametrize(("operator", "dtype"), OPERATORS)
def test_each_case_matches_numpy(tilewright, tmp_path, operator, dtype, case):
    blocks, short = LENGTHS[case]
    length = blocks * (32 // np.dtype(TYPES[dtype]).itemsize) - short
    platform = ("--cores", CORES, "--ub-bytes", UB_BYTES[dtype])
    report = run(tilewright, tmp_path, operator, dtype, length, *platform)
    if operator == "addcdiv":
        assert (report["block_dim"], report["findings"]) == (min(CORES, blocks), [])
    else:
        cores = min(CORES, -(-blocks // 16))
        assert (report["block_dim"], report["tiling_key"]) == (cores, 2 if blocks % cores else 1)


@pytest.mark.parametrize(("operator", "dtype"), OPERATORS)
def test_a_large_tensor_on_the_real_chip(tilewright, tmp_path, operator, dtype):
    assert run(tilewright, tmp_path, operator, dtype, 1_000_003)["block_dim"] == 48


@pytest.mark.parametrize("operator", ["addcdiv", "addcdiv_classic"])
def test_inputs_of_different_sizes_are_refused(tilewright, operator):
    result = tilewright("run", f"operators/{operator}", "--shape", 64, "--shape", "x2=32")
    assert result.returncode == 3
    assert "refuse" in result.stderr


MACRO_TILING = """
#include <tilewright/planner.h>
#include "register/tilingdata_base.h"
constexpr uint32_t kAddcdivBuffers = 2;
namespace optiling {
BEGIN_TILING_DATA_DEF(AddcdivTilingData)
TILEWRIGHT_PLAN_FIELDS;
TILING_DATA_FIELD_DEF(float, value);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Addcdiv, AddcdivTilingData)
}
"""
MACRO_EDITS = {
    "op_host/addcdiv.cpp": {
        "../op_kernel/addcdiv_tiling.h": "addcdiv_tiling.h",
        ".balanced(": ".automatic(",
        "auto* tiling = context->GetTilingData<AddcdivTilingData>();": "AddcdivTilingData tiling;",
        " || tiling == nullptr": "",
        "tiling->plan = result.plan;": "tilewright::set_plan(tiling, result.plan);",
        "tiling->value =": "const float value =",
        "context->SetBlockDim": """tiling.set_value(value);
            gert::TilingData* raw = context->GetRawTilingData();
            tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
            raw->SetDataSize(tiling.GetDataSize());
            context->SetBlockDim""",
    },
    "op_kernel/addcdiv.cpp": {
        '#include "addcdiv_tiling.h"': "#include <tilewright/planner.h>",
        "kAddcdivBuffers": "2",
        "REGISTER_TILING_DEFAULT(AddcdivTilingData);": "",
        "const tilewright::Plan& plan": "const AddcdivTilingData& plan",
        "tiling.plan.": "tiling.",
        "tiling_data.plan": "tiling_data",
    },
}


def test_the_auto_policy_in_tiling_data_with_setters(tilewright, root, tmp_path):
    project = tmp_path / "addcdiv"
    for name, edits in MACRO_EDITS.items():
        text = (root / "operators/addcdiv" / name).read_text()
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new)
        (project / name).parent.mkdir(parents=True)
        (project / name).write_text(text)
    (project / "op_host/addcdiv_tiling.h").write_text(MACRO_TILING)
    options = ("--shape", 100_003, "--dtype", "float32", "--inputs", 3, "--policy", "auto")
    plan = tilewright("plan", *options, "--json").json
    report = run(tilewright, tmp_path, project, "float32", 100_003)
    assert (report["block_dim"], report["findings"]) == (plan["block_dim"], [])
    assert 4 < report["block_dim"] < 48
