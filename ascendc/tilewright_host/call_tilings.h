// Fills in the tiling data of the high-level calls, in either style.
#pragma once

#include <cstdint>

#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tilewright_host/graph_operator.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILEWRIGHT_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define TILEWRIGHT_COPY(name) set_##name(plain.name);
#define TILEWRIGHT_ROW(Name, FIELDS)                                               \
  class Name : public TilingDef {                                                  \
   public:                                                                         \
    Name() : TilingDef(#Name) {}                                                   \
    FIELDS(TILEWRIGHT_FIELD)                                                       \
    void operator=(const AscendC::tiling::Name& plain) { FIELDS(TILEWRIGHT_COPY) } \
  };
namespace optiling {
TILEWRIGHT_CALL_TILINGS(TILEWRIGHT_ROW)
}
#undef TILEWRIGHT_ROW
#undef TILEWRIGHT_COPY
#undef TILEWRIGHT_FIELD
// NOLINTEND(bugprone-macro-parentheses)

namespace tilewright::host {

inline uint32_t dim_of(const ge::Shape& shape, size_t index) {
  return static_cast<uint32_t>(shape.GetDim(index));
}
inline uint32_t last_dim_of(const ge::Shape& shape) { return dim_of(shape, shape.GetDimNum() - 1); }
inline uint32_t rows_of(const ge::Shape& shape) {
  uint32_t rows = 1;
  for (size_t i = 0; i + 1 < shape.GetDimNum(); ++i) rows *= dim_of(shape, i);
  return rows;
}

/// A row's maximum or sum takes one block.
template <class Plain>
Plain softmax_tiling(const ge::Shape& shape, uint32_t type_size) {
  const uint32_t rows = rows_of(shape);
  const uint32_t block = 32 / type_size;
  return {rows, last_dim_of(shape), rows * last_dim_of(shape), rows, block, rows * block};
}

template <class Plain>
Plain norm_tiling(const ge::Shape& shape, uint32_t original_length) {
  return {dim_of(shape, 0), dim_of(shape, 1), dim_of(shape, 2), original_length};
}

template <class Plain>
Plain row_tiling(const ge::Shape& shape) {
  return {rows_of(shape), last_dim_of(shape)};
}

}  // namespace tilewright::host

namespace AscendC {

#ifndef TILEWRIGHT_PROGRAM  // A host program has the kernel's own.
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
#endif

/// Defines a tiling function that takes `PARAMETERS`, then the struct `Name` in either style, then
/// the flags that only choose among the device's implementations.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILEWRIGHT_SPREAD(...) __VA_ARGS__
#define TILEWRIGHT_FILLS(Function, PARAMETERS, Name, recipe, ...)     \
  template <class Tiling, class... Flags>                             \
  auto Function(TILEWRIGHT_SPREAD PARAMETERS, Tiling& into, Flags...) \
      ->decltype(into = tiling::Name(), true) {                       \
    using namespace ::tilewright::host;                               \
    into = recipe<tiling::Name>(__VA_ARGS__);                         \
    return true;                                                      \
  }

// clang-format off
using TilewrightShape = const ge::Shape&;
TILEWRIGHT_FILLS(SoftMaxTilingFunc, (TilewrightShape shape, uint32_t size, uint32_t), SoftMaxTiling, softmax_tiling, shape, size)
TILEWRIGHT_FILLS(SoftMaxFlashTilingFunc, (TilewrightShape shape, uint32_t size, uint32_t), SoftMaxTiling, softmax_tiling, shape, size)
TILEWRIGHT_FILLS(SoftMaxGradTilingFunc, (TilewrightShape shape, uint32_t size, uint32_t), SoftMaxTiling, softmax_tiling, shape, size)
TILEWRIGHT_FILLS(SoftMaxFlashV2TilingFunc, (TilewrightShape shape, uint32_t, uint32_t size, uint32_t), SoftMaxTiling, softmax_tiling, shape, size)
TILEWRIGHT_FILLS(SoftMaxFlashV3TilingFunc, (TilewrightShape shape, uint32_t, uint32_t size, uint32_t), SoftMaxTiling, softmax_tiling, shape, size)
TILEWRIGHT_FILLS(LogSoftMaxTilingFunc, (TilewrightShape shape, uint32_t size, uint32_t), LogSoftMaxTiling, softmax_tiling, shape, size)
TILEWRIGHT_FILLS(GetLayerNormNDTilingInfo, (TilewrightShape shape, uint32_t, uint32_t, bool), LayerNormTiling, norm_tiling, shape, last_dim_of(shape))
TILEWRIGHT_FILLS(GetLayerNormNDTillingInfo, (TilewrightShape shape, uint32_t, uint32_t, bool), LayerNormTiling, norm_tiling, shape, last_dim_of(shape))
TILEWRIGHT_FILLS(GetLayerNormNDTilingInfo, (TilewrightShape shape, uint32_t, uint32_t, bool, bool), LayerNormSeparateTiling, row_tiling, shape)
TILEWRIGHT_FILLS(GetLayerNormGradNDTilingInfo, (TilewrightShape shape, uint32_t, uint32_t, bool), LayerNormGradTiling, norm_tiling, shape, last_dim_of(shape))
TILEWRIGHT_FILLS(GetLayerNormGradBetaNDTilingInfo, (TilewrightShape shape, uint32_t, uint32_t, bool), LayerNormGradBetaTiling, norm_tiling, shape, last_dim_of(shape))
TILEWRIGHT_FILLS(GetRmsNormTilingInfo, (TilewrightShape shape, TilewrightShape original, uint32_t, uint32_t), RmsNormTiling, norm_tiling, shape, last_dim_of(original))
TILEWRIGHT_FILLS(GetBatchNormNDTilingInfo, (TilewrightShape shape, TilewrightShape original, uint32_t, uint32_t, bool), BatchNormTiling, norm_tiling, shape, last_dim_of(original))
TILEWRIGHT_FILLS(GetDeepNormTilingInfo, (TilewrightShape shape, TilewrightShape original, uint32_t, uint32_t, bool, bool), DeepNormTiling, norm_tiling, shape, last_dim_of(original))
TILEWRIGHT_FILLS(GetGroupNormNDTilingInfo, (TilewrightShape shape, uint32_t, uint32_t, bool, uint32_t), GroupNormTiling, row_tiling, shape)
TILEWRIGHT_FILLS(PadTilingFunc, (TilewrightShape shape, TilewrightShape, uint32_t, uint32_t), PadTiling, row_tiling, shape)
TILEWRIGHT_FILLS(UnPadTilingFunc, (TilewrightShape shape, uint32_t, uint32_t), UnPadTiling, row_tiling, shape)
TILEWRIGHT_FILLS(GetTransposeTilingInfo, (TilewrightShape shape, uint32_t, uint32_t, uint32_t), ConfusionTransposeTiling, row_tiling, shape)
TILEWRIGHT_FILLS(GetConfusionTransposeTilingInfo, (TilewrightShape shape, uint32_t, uint32_t, uint32_t), ConfusionTransposeTiling, row_tiling, shape)
TILEWRIGHT_FILLS(GetConfusionTransposeOnlyTilingInfo, (TilewrightShape shape, uint32_t, uint32_t), ConfusionTransposeTiling, row_tiling, shape)
TILEWRIGHT_FILLS(TopKTilingFunc, (const platform_ascendc::PlatformAscendC&, int32_t inner, int32_t outer, int32_t, uint32_t, bool, TopKMode, bool), TopkTiling, row_tiling, ge::Shape({outer, inner}))
// clang-format on
#undef TILEWRIGHT_FILLS
#undef TILEWRIGHT_SPREAD
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace AscendC
