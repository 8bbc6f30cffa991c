"""Layouts of the open repositories: tensor lists, shared folders, and the 950's files."""

import pytest

FILES = {
    "each/first/op_host/first_def.cpp": """#include "register/op_def_registry.h"
struct First : ops::OpDef {
  explicit First(const char* name) : OpDef(name) {
    Input("x").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT});
    Input("mode").DataType({ge::DT_INT32});
    Output("y").DataType({ge::DT_FLOAT});
    AICore().AddConfig("ascend310b").AddConfig("ascend910b");
  }
};
OP_ADD(First);
""",
    "each/first/op_host/arch35/first_tiling.cpp": "#include <absent.h>\nint TileFor950() {}\n",
    "each/each_utils/op_host/tiling.cpp": """#include "graph/operator_reg.h"
#include "log/error_code.h"
#include "register/op_impl_registry.h"
namespace ge { REG_OP(First).DYNAMIC_INPUT(x, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(First) }
int TileFor950();
static ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  if (length == 16) return TileFor950();
  if (length % 1000 == 24 && context->GetInputTensor(1)->GetData<int32_t>()[0] == 0) {
    return ge::GRAPH_NULL_PTR;
  }
  return context->SetBlockDim(1);
}
IMPL_OP_OPTILING(Second).Tiling(Tile);
IMPL_OP_OPTILING(First).Tiling(Tile);
""",
    "each/first/op_kernel/first.cpp": """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void first(GM_ADDR x, GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR) {
  GlobalTensor<uint64_t> words;
  words.SetGlobalBuffer((__gm__ uint64_t*)x);
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer((__gm__ float*)words.GetValue(words.GetValue(0) / 8));
  to.SetGlobalBuffer((__gm__ float*)y);
  const uint32_t length = words.GetValue(2);
  if (ListTensorDesc(x).GetDataPtr<float>(0) != from.GetPhyAddr()) Trap();
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 256);
  DataCopy(buffer.Get<float>(), from, length);
  PipeBarrier<PIPE_ALL>();
  DataCopy(to, buffer.Get<float>(), length);
}
""",
}


@pytest.fixture(scope="module")
def run(tilewright, tmp_path_factory):
    root = tmp_path_factory.mktemp("repository")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return lambda length, soc="910b": tilewright(
        "run", root / "each/first", "--shape", length, "--soc", soc, "--json"
    )


def test_a_list_is_read_by_hand_under_a_shared_tiling_function(run):
    assert run(8).json["findings"] == []


def test_a_call_for_the_950_fails_only_when_it_is_reached(run):
    result = run(16)
    assert result.returncode == 3
    assert "TileFor950" in result.stdout


@pytest.mark.parametrize(("soc", "severity"), [("910b", "error"), ("310b", "warning")])
def test_an_input_that_the_host_reads_without_value_depend_is_named(run, soc, severity):
    (found,) = run(24, soc).json["findings"]
    assert (found["rule"], found["severity"]) == ("reads-undeclared-value", severity)
    assert "mode" in found["message"]


@pytest.mark.parametrize(("soc", "status"), [("910b", 1), ("310b", 3)])
def test_a_large_input_that_the_host_may_read_is_no_null_pointer(run, soc, status):
    assert run(100024, soc).returncode == status
