// The host side of Softmax: y = exp(x - max(x)) / sum(exp(x - max(x)))
#include <cstdio>

#include "../op_kernel/softmax_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

constexpr int64_t kAxis = -1;  // The axis that is reduced. The last is -1.

namespace optiling {

static ge::graphStatus Refuse(const char* reason) {
  std::fprintf(stderr, "Softmax: %s\n", reason);
  return ge::GRAPH_FAILED;
}

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const tilewright::RowShape rows = tilewright::reduction_of(shape, kAxis);
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  const auto element_bytes = static_cast<uint64_t>(ge::GetSizeByDataType(type));

  // The kernel's buffers.
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  tilewright::RowPlanner planner(tilewright::chip_of(platform));
  planner.inputs(1, element_bytes, kSoftmaxBuffers);
  planner.outputs(1, element_bytes, kSoftmaxBuffers);
  planner.temps(1, sizeof(float));
  planner.per_row(256).most_pitch_blocks(65535);  // As tile_ops.h says.
  planner.results(2 + 1, sizeof(float));          // One is the Reducer's own.
  planner.partials(2, sizeof(float));
  const tilewright::RowPlanResult result = planner.automatic(rows);
  if (result.error != nullptr) return Refuse(result.error);

  auto* tiling = context->GetTilingData<SoftmaxTilingData>();
  if (tiling == nullptr) return Refuse("there is no room for the tiling data");
  tiling->plan = result.plan;
  context->SetBlockDim(result.plan.cores);
  context->GetWorkspaceSizes(1)[0] = 0;
  if (result.workspace_bytes != 0) {
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + result.workspace_bytes;
    context->SetScheduleMode(1);  // SyncAll needs all the cores at once.
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return GRAPH_SUCCESS;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace ge

namespace ops {

class Softmax : public OpDef {
 public:
  explicit Softmax(const char* name) : OpDef(name) {
    Declare(Input("x"));
    Declare(Output("y"));
    SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
    AICore().SetTiling(optiling::TilingFunc);
    AICore().AddConfig("ascend910b");
    AICore().AddConfig("ascend910_93");
  }

 private:
  static void Declare(OpParamDef& tensor) {
    tensor.ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16})
        .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND})
        .UnknownShapeFormat({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND});
  }
};

OP_ADD(Softmax);

}  // namespace ops
