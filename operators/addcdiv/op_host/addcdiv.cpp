// The host side of Addcdiv: y = input_data + value * x1 / x2, tiled by the balanced planner.
#include "../op_kernel/addcdiv_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (context->GetInputShape(1)->GetStorageShape() != shape ||
      context->GetInputShape(2)->GetStorageShape() != shape) {
    return ge::GRAPH_FAILED;  // It does not broadcast.
  }
  const bool is_float = context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT;
  const uint64_t element_bytes = is_float ? 4 : 2;

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const tilewright::PlanResult result = tilewright::Planner(tilewright::chip_of(platform))
                                            .inputs(3, element_bytes, kAddcdivBuffers)
                                            .outputs(1, element_bytes, kAddcdivBuffers)
                                            .temps(is_float ? 0 : 2, sizeof(float))
                                            .balanced(shape.GetShapeSize());
  auto* tiling = context->GetTilingData<AddcdivTilingData>();
  if (result.error != nullptr || tiling == nullptr) return ge::GRAPH_FAILED;

  tiling->plan = result.plan;
  tiling->value = *context->GetAttrs()->GetAttrPointer<float>(0);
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

class Addcdiv : public OpDef {
 public:
  explicit Addcdiv(const char* name) : OpDef(name) {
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

OP_ADD(Addcdiv);

}  // namespace ops
