// The tiling data of the high-level calls. The machine works on whole tensors, so only the shape is
// kept.
#pragma once

#include <cstdint>

// clang-format off
#define TILEWRIGHT_SOFTMAX_FIELDS(FIELD) \
  FIELD(srcM) FIELD(srcK) FIELD(srcSize) FIELD(outMaxM) FIELD(outMaxK) FIELD(outMaxSize)
#define TILEWRIGHT_NORM_FIELDS(FIELD) FIELD(bLength) FIELD(sLength) FIELD(hLength) FIELD(originalHLength)
#define TILEWRIGHT_ROW_FIELDS(FIELD) FIELD(aLength) FIELD(rLength)
#define TILEWRIGHT_MATRIX_FIELDS(FIELD) FIELD(srcHeight) FIELD(srcWidth)

#define TILEWRIGHT_CALL_TILINGS(ROW) \
  ROW(SoftMaxTiling, TILEWRIGHT_SOFTMAX_FIELDS) ROW(LogSoftMaxTiling, TILEWRIGHT_SOFTMAX_FIELDS) \
  ROW(LayerNormTiling, TILEWRIGHT_NORM_FIELDS) ROW(RmsNormTiling, TILEWRIGHT_NORM_FIELDS) \
  ROW(LayerNormGradTiling, TILEWRIGHT_NORM_FIELDS) ROW(LayerNormGradBetaTiling, TILEWRIGHT_NORM_FIELDS) \
  ROW(DeepNormTiling, TILEWRIGHT_NORM_FIELDS) ROW(BatchNormTiling, TILEWRIGHT_NORM_FIELDS) \
  ROW(LayerNormSeparateTiling, TILEWRIGHT_ROW_FIELDS) ROW(GroupNormTiling, TILEWRIGHT_ROW_FIELDS) \
  ROW(TopkTiling, TILEWRIGHT_ROW_FIELDS) ROW(ConfusionTransposeTiling, TILEWRIGHT_MATRIX_FIELDS) \
  ROW(PadTiling, TILEWRIGHT_MATRIX_FIELDS) ROW(UnPadTiling, TILEWRIGHT_MATRIX_FIELDS)
// clang-format on

#define TILEWRIGHT_FIELD(name) uint32_t name = 0;
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TILEWRIGHT_ROW(Name, FIELDS) \
  struct alignas(8) Name {           \
    FIELDS(TILEWRIGHT_FIELD)         \
  };
namespace AscendC::tiling {
TILEWRIGHT_CALL_TILINGS(TILEWRIGHT_ROW)
}
#undef TILEWRIGHT_ROW
#undef TILEWRIGHT_FIELD
