// The block dim shows the platform's cores, and the tiling key its UB plus the sum of `terms`.
#include "../op_kernel/probe_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace ops {

static ge::graphStatus Tiling(gert::TilingContext* context) {
  auto* data = context->GetTilingData<ProbeTiling>();
  data->mistake = *context->GetAttrs()->GetAttrPointer<int64_t>(0);
  if (data->mistake < 0) return ge::GRAPH_FAILED;
  const int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  data->bytes = type == ge::DT_INT4 ? (length + 1) / 2 : length * ge::GetSizeByDataType(type);

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t key = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, key);
  const auto* terms = context->GetAttrs()->GetListInt(1);
  for (size_t i = 0; i < terms->GetSize(); ++i) key += terms->GetData()[i];
  context->SetTilingKey(key);
  context->SetBlockDim(platform.GetCoreNumAiv());
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

class Probe : public OpDef {
 public:
  explicit Probe(const char* name) : OpDef(name) {
    Declare(Input("x"));
    Declare(Input("w"));
    Declare(Output("y"));
    Declare(Output("z"));
    Attr("mistake").AttrType(OPTIONAL).Int(0);
    Attr("terms").AttrType(OPTIONAL).ListInt({0});
    AICore().SetTiling(Tiling);
    AICore().AddConfig("ascend910b");
  }

 private:
  static void Declare(OpParamDef& tensor) {
    const std::vector<ge::DataType> types = {
        ge::DT_FLOAT,  ge::DT_FLOAT16, ge::DT_BF16,      ge::DT_DOUBLE,
        ge::DT_INT4,   ge::DT_INT8,    ge::DT_INT16,     ge::DT_INT32,
        ge::DT_INT64,  ge::DT_UINT8,   ge::DT_UINT16,    ge::DT_UINT32,
        ge::DT_UINT64, ge::DT_BOOL,    ge::DT_COMPLEX32, ge::DT_COMPLEX64};
    tensor.ParamType(REQUIRED).DataType(types).Format(
        std::vector<ge::Format>(types.size(), ge::FORMAT_ND));
  }
};

OP_ADD(Probe);

}  // namespace ops
