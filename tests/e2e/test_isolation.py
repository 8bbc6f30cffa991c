"""An operator that crashes, hangs or exits never takes the program down."""

import numpy as np
import pytest

HOST = """\
#include <cstdlib>
#include "register/op_def_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  if (length == 2) *static_cast<volatile int*>(nullptr) = 1;
  if (length == 3) std::abort();
  if (length == 4) std::exit(7);
  for (volatile bool forever = length == 5; forever;) {}
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}
namespace ops {
class Unruly : public OpDef {
 public:
  explicit Unruly(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Unruly);
}
"""

KERNEL = """\
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void unruly(GM_ADDR x, GM_ADDR y, GM_ADDR space, GM_ADDR tiling) {
  const float first = *reinterpret_cast<__gm__ float*>(x);
  if (first == 2) *reinterpret_cast<volatile __gm__ float*>(8) = 1;
  if (first == 3) reinterpret_cast<volatile __gm__ float*>(y)[100000] = 1;
  static const __gm__ float kTable[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  AscendC::GlobalTensor<float> table;
  table.SetGlobalBuffer(const_cast<__gm__ float*>(kTable));
  *reinterpret_cast<__gm__ float*>(y) = first * table.GetValue(6);
}
"""


@pytest.fixture(scope="module")
def unruly(tmp_path_factory):
    project = tmp_path_factory.mktemp("unruly")
    for side, source in {"op_host": HOST, "op_kernel": KERNEL}.items():
        (project / side).mkdir()
        (project / side / "unruly.cpp").write_text(source)
    return project


@pytest.mark.parametrize(
    ("length", "value", "kind", "words", "line"),
    [
        (2, 1, "crash", "the tiling function uses a null pointer", 5),
        (3, 1, "crash", "the tiling function aborts", 6),
        (4, 1, "crash", "exits with status 7", None),
        (5, 1, "timeout", "the tiling function makes no progress", 8),
        (1, 2, "crash", "core 0 uses a null pointer", 4),
        (1, 3, "gm-out-of-bounds", "y[100000] through a raw pointer", 5),
    ],
)
def test_it_becomes_a_finding(tilewright, unruly, length, value, kind, words, line):
    result = tilewright("run", unruly, "--shape", length, "--fill", f"x={value}", "--json")
    assert result.returncode == 1, result.stderr
    (finding,) = result.json["findings"]
    assert finding["kind"] == kind
    assert words in finding["message"]
    assert line is None or finding["line"] == line


def test_its_twin_is_clean_and_may_read_its_own_tables(tilewright, unruly, tmp_path):
    y = tmp_path / "y.npy"
    result = tilewright(
        "run", unruly, "--shape", 1, "--fill", "x=1", "--output", f"y={y}", "--json"
    )
    assert (result.returncode, result.json["findings"]) == (0, [])
    assert np.load(y).tolist() == [7]


def test_a_check_goes_on_after_a_crash(tilewright, unruly):
    result = tilewright("check", unruly, "--dim", "n=1..4", "--json")
    assert result.returncode == 1, result.stderr
    assert sorted(finding["shapes"]["x"] for finding in result.json["findings"]) == [[2], [3], [4]]
