// The definition, apart from the functions, as the open repositories have it.
#include "register/op_def_registry.h"

namespace ops {
class Fill : public OpDef {
 public:
  explicit Fill(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> types = {ge::DT_FLOAT, ge::DT_INT16, ge::DT_HIFLOAT8};
    Input("x").ParamType(REQUIRED).DataType(types).AutoContiguous();
    Output("y").ParamType(REQUIRED).DataType(types);
    OpAICoreConfig config;
    config.DynamicShapeSupportFlag(true).ExtendCfgInfo("opFile.value", "fill_kernel");
    AICore().AddConfig("ascend910b", config);
    AICore().AddConfig("ascend950", config);
  }
};
OP_ADD(Fill);
}  // namespace ops
