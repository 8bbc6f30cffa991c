// The host side of AddcdivBroadcast: y = input_data + value * x1 / x2
#include <cstdio>

#include "../op_kernel/addcdiv_broadcast_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus Refuse(const char* reason) {
  std::fprintf(stderr, "AddcdivBroadcast: %s\n", reason);
  return ge::GRAPH_FAILED;
}

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  tilewright::BroadcastShapes shapes;
  shapes.add(context->GetInputShape(0)->GetStorageShape());
  shapes.add(context->GetInputShape(1)->GetStorageShape());
  shapes.add(context->GetInputShape(2)->GetStorageShape());
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  const auto element_bytes = static_cast<uint64_t>(ge::GetSizeByDataType(type));

  // The kernel's buffers.
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  tilewright::RowPlanner planner(tilewright::chip_of(platform));
  planner.inputs(3, element_bytes, kAddcdivBroadcastBuffers);
  planner.outputs(1, element_bytes, kAddcdivBroadcastBuffers);
  planner.temps(3, sizeof(float));
  planner.per_row(256).most_pitch_blocks(65535);  // As tile_ops.h says.
  const tilewright::RowPlanResult result = planner.automatic(shapes.rows());
  if (result.error != nullptr) return Refuse(result.error);

  auto* tiling = context->GetTilingData<AddcdivBroadcastTilingData>();
  if (tiling == nullptr) return Refuse("there is no room for the tiling data");
  tiling->plan = result.plan;
  tiling->strides.input_data = shapes.input(0);
  tiling->strides.x1 = shapes.input(1);
  tiling->strides.x2 = shapes.input(2);
  tiling->strides.y = shapes.output();
  const float value_attr = *context->GetAttrs()->GetAttrPointer<float>(0);
  tiling->value = value_attr;
  context->SetBlockDim(result.plan.cores);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
  gert::Shape& shape = *context->GetOutputShape(0);
  shape = *context->GetInputShape(0);
  if (!tilewright::broadcast_into(shape, *context->GetInputShape(1))) return GRAPH_FAILED;
  if (!tilewright::broadcast_into(shape, *context->GetInputShape(2))) return GRAPH_FAILED;
  return GRAPH_SUCCESS;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace ge

namespace ops {

class AddcdivBroadcast : public OpDef {
 public:
  explicit AddcdivBroadcast(const char* name) : OpDef(name) {
    Declare(Input("input_data"));
    Declare(Input("x1"));
    Declare(Input("x2"));
    Declare(Output("y"));
    Attr("value").AttrType(OPTIONAL).Float(1.0F);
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

OP_ADD(AddcdivBroadcast);

}  // namespace ops
