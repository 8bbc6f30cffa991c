"""Long lists of tensors, and the limits on a call."""

import string

import pytest

HOST = """\
#include "register/op_def_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  context->SetBlockDim(4);
  return ge::GRAPH_SUCCESS;
}
namespace ops {
class CopyEach : public OpDef {
 public:
  explicit CopyEach(const char* name) : OpDef(name) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(CopyEach);
}
"""

# It leaves out every tensor from the 1100th on.
KERNEL = """\
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void copy_each(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR) {
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, 32);
  ListTensorDesc inputs(x), outputs(y);
  for (uint32_t i = GetBlockIdx(); i < inputs.GetSize() && i < 1100; i += GetBlockNum()) {
    GlobalTensor<float> from, to;
    from.SetGlobalBuffer(inputs.GetDataPtr<__gm__ float>(i));
    to.SetGlobalBuffer(outputs.GetDataPtr<__gm__ float>(i));
    auto tile = queue.AllocTensor<float>();
    DataCopy(tile, from, 8);
    queue.EnQue(tile);
    tile = queue.DeQue<float>();
    DataCopy(to, tile, 8);
    queue.FreeTensor(tile);
  }
}
"""


@pytest.fixture(scope="module")
def copy_each(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copy_each")
    for side, source in {"op_host": HOST, "op_kernel": KERNEL}.items():
        (folder / side).mkdir()
        (folder / side / "copy_each.cpp").write_text(source)
    return folder


def test_each_of_thousands_of_tensors_is_told_apart(tilewright, copy_each):
    def findings(count):
        flags = ("--shape=x=8",) * count
        return tilewright("run", copy_each, *flags, "--shape=y=8", "--json").json["findings"]

    assert findings(1100) == []
    (finding,) = findings(1101)
    assert finding["kind"] == "unwritten-output" and "y1100" in finding["message"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--shape=x=8"] * 2049, "at most 4096"),
        (["--shape=x=" + ",".join(string.ascii_lowercase[:17])], "more than 16 letters"),
        (["--shape=x=" + ",".join("1" * 26)], "more than 25 dimensions"),
    ],
    ids=["tensors", "letters", "rank"],
)
def test_a_call_beyond_a_limit_is_refused(tilewright, copy_each, flags, cause):
    result = tilewright("check", copy_each, *flags)
    assert result.returncode == 2 and cause in result.stderr
