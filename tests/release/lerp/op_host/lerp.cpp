// The host side of Lerp: y = a + weight * (b - a)
#include "../op_kernel/lerp_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  // The inputs are not broadcast.
  if (context->GetInputShape(1)->GetStorageShape() != shape) return ge::GRAPH_FAILED;
  const bool is_float = context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT;
  const uint64_t element_bytes = is_float ? 4 : 2;

  // The kernel's buffers. A narrow type also needs each tensor's tile in float32.
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  tilewright::Planner planner(tilewright::chip_of(platform));
  planner.inputs(2, element_bytes, kLerpBuffers);
  planner.outputs(1, element_bytes, kLerpBuffers);
  planner.temps(is_float ? 0 : 3, sizeof(float));
  const tilewright::PlanResult result = planner.automatic(shape.GetShapeSize());
  auto* tiling = context->GetTilingData<LerpTilingData>();
  if (result.error != nullptr || tiling == nullptr) return ge::GRAPH_FAILED;

  tiling->plan = result.plan;
  const float weight_attr = *context->GetAttrs()->GetAttrPointer<float>(0);
  tiling->weight = weight_attr;
  context->SetBlockDim(result.plan.cores);
  context->GetWorkspaceSizes(1)[0] = 0;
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

class Lerp : public OpDef {
 public:
  explicit Lerp(const char* name) : OpDef(name) {
    Declare(Input("a"));
    Declare(Input("b"));
    Declare(Output("y"));
    Attr("weight").AttrType(OPTIONAL).Float(0.5F);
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

OP_ADD(Lerp);

}  // namespace ops
