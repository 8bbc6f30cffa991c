// One core computes y from up to 64 elements. `formula` picks how, and `fixed` removes its fault.
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  if (length > 64) return ge::GRAPH_FAILED;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  *context->GetTilingData<std::array<int64_t, 3>>() = {
      length, *context->GetAttrs()->GetAttrPointer<int64_t>(0),
      *context->GetAttrs()->GetAttrPointer<bool>(1)};
  return context->SetBlockDim(1);
}

namespace ops {

class Numerics : public OpDef {
 public:
  explicit Numerics(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("formula").AttrType(OPTIONAL).Int(0);
    Attr("fixed").AttrType(OPTIONAL).Bool(false);
    AICore().SetTiling(TilingFunc).AddConfig("ascend910b");
  }
};

OP_ADD(Numerics);

}  // namespace ops
