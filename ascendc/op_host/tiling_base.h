// The open repositories' tiling classes: several for one operator, tried in order of priority.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "op_host/tiling_util.h"
#include "tiling/tiling_api.h"

namespace Ops::Base {

struct AiCoreParams {
  uint64_t ubSize = 0;
  uint64_t blockDim = 0;
  uint64_t numBlocks = 0;
  uint64_t aicNum = 0;
  uint64_t l1Size = 0;
  uint64_t l0aSize = 0;
  uint64_t l0bSize = 0;
  uint64_t l0cSize = 0;
};

class TilingBaseClass {
 public:
  explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
  virtual ~TilingBaseClass() = default;
  virtual void Reset(gert::TilingContext* context) { context_ = context; }

  /// GRAPH_PARAM_INVALID leaves the case to the next class.
  ge::graphStatus DoTiling() {
    using Self = TilingBaseClass;
    for (const auto step :
         {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::accept, &Self::DoOpTiling,
          &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
      if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS)
        return status;
    }
    context_->SetTilingKey(GetTilingKey());
    return ge::GRAPH_SUCCESS;
  }

 protected:
  virtual ge::graphStatus GetShapeAttrsInfo() = 0;
  virtual ge::graphStatus GetPlatformInfo() = 0;
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus DoOpTiling() = 0;
  virtual ge::graphStatus DoLibApiTiling() = 0;
  virtual ge::graphStatus GetWorkspaceSize() = 0;
  virtual ge::graphStatus PostTiling() = 0;
  virtual uint64_t GetTilingKey() const = 0;
  /// For the debug log, which is off.
  virtual void DumpTilingInfo() {}

  gert::TilingContext* context_;
  std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
  uint32_t blockDim_ = 0;
  uint32_t numBlocks_ = 0;
  uint64_t workspaceSize_ = 0;
  uint64_t tilingKey_ = 0;
  AiCoreParams aicoreParams_;

 private:
  ge::graphStatus accept() { return IsCapable() ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID; }
};

class TilingRegistry {
 public:
  static TilingRegistry& GetInstance() {
    static TilingRegistry registry;
    return registry;
  }

  /// `op` may be in quotes.
  template <class Tiling>
  bool add(std::string op, int32_t priority) {
    if (op.front() == '"') op = op.substr(1, op.size() - 2);
    classes_[op][priority] = [](gert::TilingContext* context) {
      return std::make_unique<Tiling>(context)->DoTiling();
    };
    return true;
  }

  ge::graphStatus DoTilingImpl(gert::TilingContext* context) {
    std::vector<int32_t> priorities;
    for (const auto& one : classes_[context->GetNodeType()]) priorities.push_back(one.first);
    return DoTilingImpl(context, priorities);
  }

  ge::graphStatus DoTilingImpl(gert::TilingContext* context,
                               const std::vector<int32_t>& priorities) {
    auto& classes = classes_[context->GetNodeType()];
    for (const int32_t priority : priorities) {
      const ge::graphStatus status =
          classes.count(priority) ? classes[priority](context) : ge::GRAPH_PARAM_INVALID;
      if (status != ge::GRAPH_PARAM_INVALID) return status;
    }
    OP_LOGE(context, "none of the operator's tiling classes takes this case");
    return ge::GRAPH_FAILED;
  }

 private:
  std::map<std::string, std::map<int32_t, gert::OpImplRegisterV2::TilingKernelFunc>> classes_;
};

/// The first argument is the lowest decimal digit.
template <class... Digits>
constexpr uint64_t GET_TILINGKEY(Digits... digits) {
  uint64_t key = 10'000'000'000'000'000'000U;
  uint64_t place = 1;
  ((key += static_cast<uint64_t>(digits) * place, place *= 10), ...);
  return key;
}

}  // namespace Ops::Base

#define TILEWRIGHT_TILING_CLASSES   \
  using Ops::Base::AiCoreParams;    \
  using Ops::Base::GET_TILINGKEY;   \
  using Ops::Base::TilingBaseClass; \
  using Ops::Base::TilingRegistry;
TILEWRIGHT_IN_EACH_REPOSITORY(TILEWRIGHT_TILING_CLASSES)

#define REGISTER_TILING_TEMPLATE(op, Tiling, priority) \
  static const bool TILEWRIGHT_UNIQUE_NAME =           \
      ::Ops::Base::TilingRegistry::GetInstance().add<Tiling>(#op, priority)
#define REGISTER_OPS_TILING_TEMPLATE REGISTER_TILING_TEMPLATE
