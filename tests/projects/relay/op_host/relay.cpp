// x has 4 rows of 64, and y has 8 elements. `path` picks the way that values take between them.
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const int64_t path = *context->GetAttrs()->GetAttrPointer<int64_t>(0);
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + 1024;
  *context->GetTilingData<int64_t>() = path;
  context->SetBlockDim(2);
  return ge::GRAPH_SUCCESS;
}

namespace ops {

class Relay : public OpDef {
 public:
  explicit Relay(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("path").AttrType(OPTIONAL).Int(0);
    AICore().SetTiling(TilingFunc).AddConfig("ascend910b");
  }
};

OP_ADD(Relay);

}  // namespace ops
