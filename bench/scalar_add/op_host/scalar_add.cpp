// The host side of ScalarAdd, which stands for operators that touch every element from scalar code.
#include "../op_kernel/scalar_add_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const tilewright::PlanResult result =
      tilewright::Planner(tilewright::chip_of(platform))
          .inputs(1, sizeof(float), 2)
          .outputs(1, sizeof(float), 2)
          .balanced(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  if (result.error != nullptr) return ge::GRAPH_FAILED;
  context->GetTilingData<ScalarAddTilingData>()->plan = result.plan;
  context->SetBlockDim(result.plan.cores);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class ScalarAdd : public OpDef {
 public:
  explicit ScalarAdd(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(TilingFunc).AddConfig("ascend910b");
  }
};

OP_ADD(ScalarAdd);

}  // namespace ops
