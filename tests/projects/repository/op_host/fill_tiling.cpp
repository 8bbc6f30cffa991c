// Two tiling classes, for short and for long tensors, and a compile info that TilingParse fills in.
#include "../op_kernel/fill_tiling_data.h"
#include "log/log.h"
#include "math/fill/op_kernel/fill_tiling_key.h"
#include "op_host/tiling_templates_registry.h"
#include "op_host/util/platform_util.h"
#include "util/math_util.h"

namespace optiling {
using namespace Ops::Math::OpTiling;

struct FillCompileInfo {
  int64_t cores = 0;
};

template <int64_t kLongest, uint32_t kMode>
class FillTiling : public TilingBaseClass {
 public:
  using TilingBaseClass::TilingBaseClass;

 protected:
  ge::graphStatus GetShapeAttrsInfo() override {
    const gert::StorageShape* shape = context_->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context_, shape);
    length_ = EnsureNotScalar(shape->GetStorageShape()).GetShapeSize();
    OP_CHECK_IF(length_ == 13, OP_LOGE(context_, "%ld is unlucky", length_),
                return ge::GRAPH_FAILED);
    return ge::GRAPH_SUCCESS;
  }
  bool IsCapable() override { return length_ <= kLongest; }
  ge::graphStatus DoOpTiling() override {
    auto* data = context_->GetTilingData<FillTilingData>();
    if (memset_s(data, sizeof *data, 0, sizeof *data) != EOK) return ge::GRAPH_FAILED;
    data->length = length_;
    data->terms.values[0] = context_->GetCompileInfo<FillCompileInfo>()->cores;
    data->terms.values[1] =
        Ops::Base::CeilDiv<int64_t>(length_, Ops::Base::GetUbBlockSize(context_));
    return context_->SetBlockDim(1);
  }
  uint64_t GetTilingKey() const override {
    return GET_TPL_TILING_KEY(context_->GetInputDesc(0)->GetDataType(), kMode, length_ % 2 == 1);
  }
  ge::graphStatus GetPlatformInfo() override { return ge::GRAPH_SUCCESS; }
  ge::graphStatus DoLibApiTiling() override { return ge::GRAPH_SUCCESS; }
  ge::graphStatus GetWorkspaceSize() override { return ge::GRAPH_SUCCESS; }
  ge::graphStatus PostTiling() override { return ge::GRAPH_SUCCESS; }

  int64_t length_ = 0;
};

using ShortTiling = FillTiling<64, 100>;
using LongTiling = FillTiling<4096, 300>;
REGISTER_OPS_TILING_TEMPLATE(Fill, LongTiling, 20);
REGISTER_OPS_TILING_TEMPLATE(Fill, ShortTiling, 10);

static ge::graphStatus Tiling(gert::TilingContext* context) {
  return TilingRegistry::GetInstance().DoTilingImpl(context);
}

static ge::graphStatus Parse(gert::TilingParseContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetCompiledInfo<FillCompileInfo>()->cores = platform.GetCoreNumAiv();
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Fill).Tiling(Tiling).TilingParse<FillCompileInfo>(Parse);
}  // namespace optiling
