// GetXxxMaxMinTmpSize and its kin. The vendor documents no figures, so these are estimates, and the
// least that each gives is enough for the machine.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tilewright_abi/temporaries.h"
#include "tilewright_host/call_tilings.h"
#include "tiling/platform/platform_ascendc.h"

namespace tilewright::host {

struct Temporary {
  /// Room for `copies` of `elements`, or at least of one repeat.
  Temporary(uint32_t copies, int64_t elements, uint32_t type_size)
      : least(copies * abi::kLeastTemporaryBytes),
        most(std::max(least,
                      static_cast<uint32_t>(copies * ((elements * type_size + 31) / 32 * 32)))) {}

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
  return {1, shape.GetShapeSize(), sizeof(float)};
}

inline Temporary lanewise(abi::LaneOp op, const ge::Shape& shape, uint32_t type_size) {
  return {abi::temporary_copies(op, type_size), shape.GetShapeSize(), type_size};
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

#define TILEWRIGHT_LANEWISE_AS(Name, Op)                                                           \
  inline bool Get##Name##MaxMinTmpSize(TilewrightShape shape, uint32_t size, bool, uint32_t& most, \
                                       uint32_t& least) {                                          \
    return tilewright::host::lanewise(tilewright::abi::LaneOp::Op, shape, size)                    \
        .report(most, least);                                                                      \
  }                                                                                                \
  inline void Get##Name##MaxMinTmpSize(TilewrightPlatform, TilewrightShape shape, uint32_t size,   \
                                       bool reuse, uint32_t& most, uint32_t& least) {              \
    Get##Name##MaxMinTmpSize(shape, size, reuse, most, least);                                     \
  }                                                                                                \
  inline void Get##Name##TmpBufferFactorSize(uint32_t size, uint32_t& copies, uint32_t& extra) {   \
    copies = tilewright::abi::temporary_copies(tilewright::abi::LaneOp::Op, size);                 \
    extra = 0;                                                                                     \
  }                                                                                                \
  inline void Get##Name##TmpBufferFactorSize(TilewrightPlatform, uint32_t size, uint32_t& copies,  \
                                             uint32_t& extra) {                                    \
    Get##Name##TmpBufferFactorSize(size, copies, extra);                                           \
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

// clang-format off
TILEWRIGHT_LANEWISE_AS(Exp, TaylorExp) TILEWRIGHT_LANEWISE_AS(Axpy, SplitAxpy) TILEWRIGHT_LANEWISE_AS(Clamp, ClampMax)
 TILEWRIGHT_LANEWISE_AS(SwiGLU, SwiGlu) TILEWRIGHT_LANEWISE_AS(Hypot, Power)

TILEWRIGHT_REDUCE(Sum) TILEWRIGHT_REDUCE(Mean) TILEWRIGHT_REDUCE(Max) TILEWRIGHT_REDUCE(Min)
TILEWRIGHT_REDUCE(Prod) TILEWRIGHT_REDUCE(Any) TILEWRIGHT_REDUCE(All)

TILEWRIGHT_PAIR(SoftMax) TILEWRIGHT_PAIR(SoftMaxFlash) TILEWRIGHT_PAIR(SoftMaxFlashV2) TILEWRIGHT_PAIR(SoftMaxGrad)
TILEWRIGHT_PAIR(LogSoftMax) TILEWRIGHT_PAIR(DropOut) TILEWRIGHT_PAIR(Select) TILEWRIGHT_PAIR(SelectWithBytesMask)
TILEWRIGHT_PAIR(AscendAntiQuant)

TILEWRIGHT_ONE_COPY(Pad, uint32_t)
TILEWRIGHT_ONE_COPY(RmsNorm, uint32_t)
TILEWRIGHT_ONE_COPY(AscendQuant, uint32_t)
TILEWRIGHT_ONE_COPY(AscendDequant, uint32_t)
TILEWRIGHT_ONE_COPY(DropOut, uint32_t, bool)
TILEWRIGHT_ONE_COPY(ReduceXorSum, uint32_t, bool)
TILEWRIGHT_ONE_COPY(LayerNorm, uint32_t, bool)
TILEWRIGHT_ONE_COPY(LayerNorm, uint32_t, bool, bool, bool)
TILEWRIGHT_ONE_COPY(LayerNormGrad, uint32_t, bool)
TILEWRIGHT_ONE_COPY(LayerNormGradBeta, uint32_t, bool)
TILEWRIGHT_ONE_COPY(WelfordFinalize, uint32_t, bool)
TILEWRIGHT_ONE_COPY(WelfordUpdate, uint32_t, uint32_t, bool, bool)
TILEWRIGHT_ONE_COPY(Normalize, uint32_t, uint32_t, bool, bool, bool)
TILEWRIGHT_ONE_COPY(BatchNorm, TilewrightShape, uint32_t, bool)
TILEWRIGHT_ONE_COPY(GroupNorm, uint32_t, bool, uint32_t)
TILEWRIGHT_ONE_COPY(DeepNorm, uint32_t, bool, bool)
TILEWRIGHT_ONE_COPY(CumSum, uint32_t, bool, bool)
TILEWRIGHT_ONE_COPY(SoftMaxFlashV3, uint32_t, uint32_t)
TILEWRIGHT_ONE_COPY(Transpose, uint32_t, uint32_t)
TILEWRIGHT_ONE_COPY(ConfusionTranspose, uint32_t, uint32_t)
TILEWRIGHT_ONE_COPY(Select, TilewrightShape, uint32_t, TilewrightShape, uint32_t, bool)
TILEWRIGHT_ONE_COPY(SelectWithBytesMask, TilewrightShape, uint32_t, TilewrightShape, uint32_t, bool)
TILEWRIGHT_ONE_COPY(AscendAntiQuant, TilewrightShape, bool, ge::DataType, ge::DataType)
// clang-format on

#undef TILEWRIGHT_REDUCE
#undef TILEWRIGHT_PAIR
#undef TILEWRIGHT_ONE_COPY
#undef TILEWRIGHT_SIZES_OF_OWN
#undef TILEWRIGHT_SIZES_OF_MATH
#undef TILEWRIGHT_SIZES_OF_BINARY_MATH
#undef TILEWRIGHT_LANEWISE_AS

    // The rest each have a list of parameters of their own.

    inline void GetPowerMaxMinTmpSize(TilewrightShape base, TilewrightShape exponent,
                                      bool /*integers*/, uint32_t size, bool reuse, uint32_t& most,
                                      uint32_t& least) {
  GetPowerMaxMinTmpSize(base.GetShapeSize() > exponent.GetShapeSize() ? base : exponent, size,
                        reuse, most, least);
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

/// A sum keeps one element for each repeat.
inline void GetSumMaxMinTmpSize(uint32_t length, uint32_t size, bool /*reuse*/, uint32_t& most,
                                uint32_t& least) {
  const uint32_t repeats = (length * size + 255) / 256;
  most = least = std::max(32U, (repeats * size + 31) / 32 * 32);
}
inline void GetMeanMaxMinTmpSize(uint32_t length, uint32_t size, uint32_t sum_size, bool reuse,
                                 uint32_t& most, uint32_t& least) {
  GetSumMaxMinTmpSize(length, sum_size, reuse, most, least);
  if (sum_size > size) most = least += (length * sum_size + 31) / 32 * 32;
}
inline void GetBroadCastMaxMinTmpSize(TilewrightPlatform /*platform*/, TilewrightShape /*from*/,
                                      TilewrightShape to, uint32_t size, bool /*reuse*/,
                                      uint32_t& most, uint32_t& least) {
  tilewright::host::Temporary(1, to.GetShapeSize(), size).report(most, least);
}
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
