// Softmax over the last axis, for rows that fit UB. docs/debugging.md finds the kernel's mistake.
#include <algorithm>

#include "register/op_def_registry.h"
#include "softmax_tiling.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape.GetDimNum() == 0 || shape.GetShapeSize() > INT32_MAX) return ge::GRAPH_FAILED;
  const int64_t length = shape.GetDim(shape.GetDimNum() - 1);
  if (length == 0 || length > 4096) return ge::GRAPH_FAILED;
  const int64_t rows = shape.GetShapeSize() / length;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  *context->GetTilingData<SoftmaxTiling>() = {uint32_t(rows), uint32_t(length)};
  context->SetBlockDim(std::min<int64_t>(rows, platform.GetCoreNumAiv()));
  return ge::GRAPH_SUCCESS;
}

namespace ops {

class Softmax : public OpDef {
 public:
  explicit Softmax(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(TilingFunc).AddConfig("ascend910b");
  }
};

OP_ADD(Softmax);

}  // namespace ops
