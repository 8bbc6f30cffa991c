// GetXxxMaxMinTmpSize and its kin. The calls that are modelled have the toolkit's own figures, from
// tilewright_abi/temporaries.h. Those that are made with `one_copy` are estimates.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tilewright_abi/temporaries.h"
#include "tilewright_host/call_tilings.h"
#include "tiling/platform/platform_ascendc.h"

namespace tilewright::host {

struct Temporary {
  Temporary(abi::TemporarySize size)
      : least(static_cast<uint32_t>(size.least)), most(static_cast<uint32_t>(size.most)) {}

  bool report(uint32_t& max_value, uint32_t& min_value) const {
    max_value = most;
    min_value = least;
    return true;
  }

  uint32_t least;
  uint32_t most;
};

/// For a call that keeps one float for each element.
inline Temporary one_copy(const ge::Shape& shape) {
  return abi::TemporaryLayout{1, sizeof(float)}.size(abi::whole(shape.GetShapeSize(), 8));
}

inline Temporary lanewise(abi::LaneOp op, const ge::Shape& shape, uint32_t type_size,
                          bool reuse = false) {
  return abi::temporary_layout(op, type_size, reuse).size(shape.GetShapeSize());
}

/// A shape as rows of its dimension `axis`, by default the last.
struct Rows {
  explicit Rows(const ge::Shape& shape, size_t axis = SIZE_MAX) {
    const size_t rank = shape.GetDimNum();
    for (size_t index = 0; index < rank && index <= axis; ++index) {
      count *= length;
      length = shape.GetDim(index);
    }
  }

  int64_t count = 1;
  int64_t length = 1;
};

inline Temporary reduction(const ge::Shape& shape, int64_t size, bool adds, bool each_row) {
  const Rows rows(shape);
  const int64_t bytes = abi::reduction_temporary(rows.count, rows.length, size, adds, each_row);
  return abi::TemporarySize{bytes, bytes};
}

}  // namespace tilewright::host

namespace AscendC {

enum class ReducePattern : uint32_t {
  AR,
  RA,
  R,
  ARA,
  ARAR,
  ARARA,
  ARARAR,
  ARARARA,
  ARARARAR,
  ARARARARA,
  RAR,
  RARA,
  RARAR,
  RARARA,
  RARARAR,
  RARARARA
};

using TilewrightPlatform = const platform_ascendc::PlatformAscendC&;

#define TILEWRIGHT_LANEWISE_AS(Name, Op)                                                          \
  inline bool Get##Name##MaxMinTmpSize(TilewrightShape shape, uint32_t size, bool reuse,          \
                                       uint32_t& most, uint32_t& least) {                         \
    return tilewright::host::lanewise(tilewright::abi::LaneOp::Op, shape, size, reuse)            \
        .report(most, least);                                                                     \
  }                                                                                               \
  inline void Get##Name##MaxMinTmpSize(TilewrightPlatform, TilewrightShape shape, uint32_t size,  \
                                       bool reuse, uint32_t& most, uint32_t& least) {             \
    Get##Name##MaxMinTmpSize(shape, size, reuse, most, least);                                    \
  }                                                                                               \
  inline void Get##Name##TmpBufferFactorSize(uint32_t size, uint32_t& copies, uint32_t& extra) {  \
    const auto layout =                                                                           \
        tilewright::abi::temporary_layout(tilewright::abi::LaneOp::Op, size, false);              \
    copies = static_cast<uint32_t>(                                                               \
        tilewright::abi::whole(layout.copies * layout.element_bytes, size) / size);               \
    extra = static_cast<uint32_t>(layout.extra);                                                  \
  }                                                                                               \
  inline void Get##Name##TmpBufferFactorSize(TilewrightPlatform, uint32_t size, uint32_t& copies, \
                                             uint32_t& extra) {                                   \
    Get##Name##TmpBufferFactorSize(size, copies, extra);                                          \
  }
#define TILEWRIGHT_SIZES_OF_OWN(Name, Op)
#define TILEWRIGHT_SIZES_OF_MATH TILEWRIGHT_LANEWISE_AS
#define TILEWRIGHT_SIZES_OF_BINARY_MATH TILEWRIGHT_LANEWISE_AS
#define TW_HIGH_LEVEL_CALL(op, name, declaration, ...) TILEWRIGHT_SIZES_OF_##declaration(name, op)
#include "tilewright_abi/lane_calls.def"

/// A function of a shape, then the given parameters, then the two results, then optional flags.
#define TILEWRIGHT_ONE_COPY(Name, ...)                                                     \
  inline bool Get##Name##MaxMinTmpSize(TilewrightShape shape, __VA_ARGS__, uint32_t& most, \
                                       uint32_t& least, bool = false, bool = false) {      \
    return tilewright::host::one_copy(shape).report(most, least);                          \
  }

/// A pair of functions, of a shape and of anything else, that each return one result.
#define TILEWRIGHT_PAIR(Name)                                      \
  template <class... Rest>                                         \
  uint32_t Get##Name##MaxTmpSize(TilewrightShape shape, Rest...) { \
    return tilewright::host::one_copy(shape).most;                 \
  }                                                                \
  template <class... Rest>                                         \
  uint32_t Get##Name##MinTmpSize(TilewrightShape shape, Rest...) { \
    return tilewright::host::one_copy(shape).least;                \
  }
#define TILEWRIGHT_REDUCE(Name) \
  TILEWRIGHT_ONE_COPY(Reduce##Name, ge::DataType, ReducePattern, bool, bool)
#define TILEWRIGHT_FOLD(Name, adds)                                                              \
  inline bool GetReduce##Name##MaxMinTmpSize(TilewrightShape shape, ge::DataType type,           \
                                             ReducePattern pattern, bool /*padded*/, bool reuse, \
                                             uint32_t& most, uint32_t& least) {                  \
    most = least = 0;                                                                            \
    return reuse || tilewright::host::reduction(shape, type == ge::DT_FLOAT16 ? 2 : 4, adds,     \
                                                pattern == ReducePattern::AR)                    \
                        .report(most, least);                                                    \
  }

// clang-format off
TILEWRIGHT_LANEWISE_AS(Exp, TaylorExp) TILEWRIGHT_LANEWISE_AS(Axpy, SplitAxpy) TILEWRIGHT_LANEWISE_AS(Clamp, ClampMax)
 TILEWRIGHT_LANEWISE_AS(SwiGLU, SwiGlu) TILEWRIGHT_LANEWISE_AS(Hypot, Power)

TILEWRIGHT_FOLD(Sum, true) TILEWRIGHT_FOLD(Mean, true) TILEWRIGHT_FOLD(Max, false) TILEWRIGHT_FOLD(Min, false)
TILEWRIGHT_REDUCE(Prod) TILEWRIGHT_REDUCE(Any) TILEWRIGHT_REDUCE(All)

TILEWRIGHT_PAIR(SoftMaxFlash) TILEWRIGHT_PAIR(SoftMaxFlashV2) TILEWRIGHT_PAIR(SoftMaxGrad)
TILEWRIGHT_PAIR(DropOut) TILEWRIGHT_PAIR(AscendAntiQuant)

TILEWRIGHT_ONE_COPY(Pad, uint32_t)
TILEWRIGHT_ONE_COPY(AscendQuant, uint32_t)
TILEWRIGHT_ONE_COPY(AscendDequant, uint32_t)
TILEWRIGHT_ONE_COPY(DropOut, uint32_t, bool)
TILEWRIGHT_ONE_COPY(ReduceXorSum, uint32_t, bool)
TILEWRIGHT_ONE_COPY(LayerNorm, uint32_t, bool, bool, bool)
TILEWRIGHT_ONE_COPY(LayerNormGrad, uint32_t, bool)
TILEWRIGHT_ONE_COPY(LayerNormGradBeta, uint32_t, bool)
TILEWRIGHT_ONE_COPY(WelfordFinalize, uint32_t, bool)
TILEWRIGHT_ONE_COPY(WelfordUpdate, uint32_t, uint32_t, bool, bool)
TILEWRIGHT_ONE_COPY(Normalize, uint32_t, uint32_t, bool, bool, bool)
TILEWRIGHT_ONE_COPY(BatchNorm, TilewrightShape, uint32_t, bool)
TILEWRIGHT_ONE_COPY(GroupNorm, uint32_t, bool, uint32_t)
TILEWRIGHT_ONE_COPY(DeepNorm, uint32_t, bool, bool)
TILEWRIGHT_ONE_COPY(SoftMaxFlashV3, uint32_t, uint32_t)
TILEWRIGHT_ONE_COPY(Transpose, uint32_t, uint32_t)
TILEWRIGHT_ONE_COPY(ConfusionTranspose, uint32_t, uint32_t)
TILEWRIGHT_ONE_COPY(AscendAntiQuant, TilewrightShape, bool, ge::DataType, ge::DataType)
// clang-format on

#undef TILEWRIGHT_FOLD
#undef TILEWRIGHT_REDUCE
#undef TILEWRIGHT_PAIR
#undef TILEWRIGHT_ONE_COPY
#undef TILEWRIGHT_SIZES_OF_OWN
#undef TILEWRIGHT_SIZES_OF_MATH
#undef TILEWRIGHT_SIZES_OF_BINARY_MATH
#undef TILEWRIGHT_LANEWISE_AS

    // The rest each have a list of parameters of their own.

    inline void GetPowerMaxMinTmpSize(TilewrightShape base, TilewrightShape exponent, bool integers,
                                      uint32_t size, bool /*reuse*/, uint32_t& most,
                                      uint32_t& least) {
  using namespace tilewright::abi;
  const bool tensors = base.GetShapeSize() != 1 && exponent.GetShapeSize() != 1;
  const TemporaryLayout layout =
      integers ? TemporaryLayout{tensors ? 6 : 7, 4}
               : temporary_layout(tensors ? LaneOp::Power : LaneOp::PowerScalar, size, false);
  tilewright::host::Temporary(layout.size(std::max(base.GetShapeSize(), exponent.GetShapeSize())))
      .report(most, least);
}
inline void GetPowerTmpBufferFactorSize(bool /*base_is_tensor*/, bool /*exponent_is_tensor*/,
                                        bool /*integers*/, uint32_t size, uint32_t& copies,
                                        uint32_t& extra) {
  GetPowerTmpBufferFactorSize(size, copies, extra);
}
inline void GetSwiGLUMaxMinTmpSize(TilewrightShape shape, uint32_t size, uint32_t& most,
                                   uint32_t& least, bool reuse) {
  GetSwiGLUMaxMinTmpSize(shape, size, reuse, most, least);
}
inline void GetGeluMaxMinTmpSize(TilewrightShape shape, uint32_t size, uint32_t& most,
                                 uint32_t& least) {
  GetGeluMaxMinTmpSize(shape, size, false, most, least);
}
inline uint32_t GetGeluMaxTmpSize(TilewrightShape shape, uint32_t size) {
  return tilewright::host::lanewise(tilewright::abi::LaneOp::Gelu, shape, size).most;
}
inline uint32_t GetGeluMinTmpSize(TilewrightShape shape, uint32_t size) {
  return tilewright::host::lanewise(tilewright::abi::LaneOp::Gelu, shape, size).least;
}
inline void GetSiluTmpSize(TilewrightShape shape, uint32_t size, bool /*reuse*/, uint32_t& most,
                           uint32_t& least) {
  tilewright::host::lanewise(tilewright::abi::LaneOp::Silu, shape, size).report(most, least);
}
inline void GetSwishTmpSize(TilewrightShape shape, uint32_t size, bool reuse, uint32_t& most,
                            uint32_t& least) {
  GetSiluTmpSize(shape, size, reuse, most, least);
}
inline void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }

inline void GetSumMaxMinTmpSize(uint32_t length, uint32_t size, bool /*reuse*/, uint32_t& most,
                                uint32_t& least) {
  most = least = static_cast<uint32_t>(tilewright::abi::sum_temporary(length, size));
}
inline void GetMeanMaxMinTmpSize(uint32_t length, uint32_t size, uint32_t sum_size, bool /*reuse*/,
                                 uint32_t& most, uint32_t& least) {
  using tilewright::abi::whole;
  const int64_t repeats = whole(int64_t{length} * std::max(size, sum_size), 256) / 256;
  const int64_t widened = sum_size > size ? whole(length, 16) * sum_size : 0;
  most = least = static_cast<uint32_t>(whole(repeats, 32) + widened);
}
inline void GetBroadCastMaxMinTmpSize(TilewrightPlatform /*platform*/, TilewrightShape from,
                                      TilewrightShape to, uint32_t size, bool /*reuse*/,
                                      uint32_t& most, uint32_t& least) {
  using namespace tilewright::abi;
  const tilewright::host::Rows rows(to);
  TemporarySize bytes{32, 32};
  if (from.GetShapeSize() == 1 || from.GetShapeSize() == to.GetShapeSize()) {
    bytes = {0, 0};
  } else if (tilewright::host::Rows(from).length == 1) {
    bytes = column_broadcast_temporary(rows.count, rows.length, at_least(2, size));
  }
  // Bytes are broadcast as halves.
  const int64_t halves =
      size == 1 ? 2 * (whole(from.GetShapeSize(), 16) + whole(to.GetShapeSize(), 16)) : 0;
  tilewright::host::Temporary({bytes.least + halves, bytes.most + halves}).report(most, least);
}
inline bool GetCumSumMaxMinTmpSize(TilewrightShape shape, uint32_t size, bool last_axis,
                                   bool /*reuse*/, uint32_t& most, uint32_t& least) {
  const tilewright::host::Rows rows(shape);
  if (last_axis) {
    return tilewright::host::Temporary(
               tilewright::abi::row_cumsum_temporary(rows.count, rows.length, size))
        .report(most, least);
  }
  most = least = size == 2 ? static_cast<uint32_t>(shape.GetShapeSize() * 4) : 0;
  return true;
}
inline bool GetRmsNormMaxMinTmpSize(TilewrightShape shape, uint32_t size, uint32_t& most,
                                    uint32_t& least, bool /*basic_block*/ = false) {
  const tilewright::host::Rows rows(shape, 2);
  return tilewright::host::Temporary(
             tilewright::abi::rms_norm_temporary(rows.count, rows.length, size))
      .report(most, least);
}
/// The shape is [B, S, H], and perhaps the unpadded H after those.
inline bool GetLayerNormMaxMinTmpSize(TilewrightShape shape, uint32_t size, bool reuse,
                                      uint32_t& most, uint32_t& least) {
  const tilewright::host::Rows rows(shape, 2);
  return tilewright::host::Temporary(
             tilewright::abi::layer_norm_temporary(rows.count, rows.length, size, reuse))
      .report(most, least);
}

#define TILEWRIGHT_SOFTMAX_SIZE(Function, which)                                   \
  inline uint32_t Function(TilewrightShape shape, uint32_t size, bool /*reuse*/) { \
    const tilewright::host::Rows rows(shape);                                      \
    return static_cast<uint32_t>(                                                  \
        tilewright::abi::softmax_temporary(rows.count, rows.length, size).which);  \
  }
TILEWRIGHT_SOFTMAX_SIZE(GetSoftMaxMinTmpSize, least)
TILEWRIGHT_SOFTMAX_SIZE(GetSoftMaxMaxTmpSize, most)
TILEWRIGHT_SOFTMAX_SIZE(GetLogSoftMaxMinTmpSize, least)
TILEWRIGHT_SOFTMAX_SIZE(GetLogSoftMaxMaxTmpSize, most)
#undef TILEWRIGHT_SOFTMAX_SIZE

#define TILEWRIGHT_SELECT_SIZES(Name)                                                           \
  inline void Get##Name##MaxMinTmpSize(TilewrightShape first, TilewrightShape second, uint32_t, \
                                       TilewrightShape, uint32_t, bool, uint32_t& most,         \
                                       uint32_t& least) {                                       \
    const int64_t elements = std::max(first.GetShapeSize(), second.GetShapeSize());             \
    tilewright::host::Temporary(tilewright::abi::byte_select_temporary(elements))               \
        .report(most, least);                                                                   \
  }                                                                                             \
  template <class... Rest>                                                                      \
  uint32_t Get##Name##MinTmpSize(TilewrightShape first, TilewrightShape second, Rest...) {      \
    const int64_t elements = std::max(first.GetShapeSize(), second.GetShapeSize());             \
    return static_cast<uint32_t>(tilewright::abi::byte_select_temporary(elements).least);       \
  }                                                                                             \
  template <class... Rest>                                                                      \
  uint32_t Get##Name##MaxTmpSize(TilewrightShape first, TilewrightShape second, Rest...) {      \
    const int64_t elements = std::max(first.GetShapeSize(), second.GetShapeSize());             \
    return static_cast<uint32_t>(tilewright::abi::byte_select_temporary(elements).most);        \
  }
TILEWRIGHT_SELECT_SIZES(Select)
TILEWRIGHT_SELECT_SIZES(SelectWithBytesMask)
#undef TILEWRIGHT_SELECT_SIZES

inline void GetUnPadMaxMinTmpSize(TilewrightPlatform /*platform*/, TilewrightShape shape,
                                  uint32_t size, uint32_t& most, uint32_t& least) {
  GetPadMaxMinTmpSize(shape, size, most, least);
}

/// A sorted element takes 8 bytes on the chips with Sort32, and 8 elements on the older ones.
inline uint32_t GetConcatTmpSize(TilewrightPlatform platform, uint32_t elements, uint32_t size) {
  return platform.GetCurNpuArch() < NpuArch::DAV_2201 ? elements * size * 8 : 0;
}
inline uint32_t GetSortTmpSize(TilewrightPlatform platform, uint32_t elements, uint32_t size) {
  return std::max(elements * 8, GetConcatTmpSize(platform, elements, size));
}
inline bool GetTopKMaxMinTmpSize(TilewrightPlatform platform, int32_t inner, int32_t /*outer*/,
                                 bool /*reuse*/, bool /*given_indices*/, TopKMode /*mode*/,
                                 bool /*largest*/, uint32_t size, uint32_t& most, uint32_t& least) {
  most = least = 2 * GetSortTmpSize(platform, static_cast<uint32_t>(inner), size);
  return true;
}

}  // namespace AscendC
