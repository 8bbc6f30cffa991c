// The vector unit's registers: the mask, the compare register, the scale and saturation.
#pragma once

#include "tilewright_kernel/arrange.h"
#include "tilewright_kernel/constants.h"
#include "tilewright_kernel/copy.h"
#include "tilewright_kernel/vector_call.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class SaturationMode : uint8_t { FLOAT, CAST };

inline void SetMaskCount(TW_HERE) {
  TW_CALL(RegisterOp::SetCounterMode, SetMaskCount).turning(true).issue();
}
inline void SetMaskNorm(TW_HERE) {
  TW_CALL(RegisterOp::SetCounterMode, SetMaskNorm).turning(false).issue();
}
inline void ResetMask(TW_HERE) {
  TW_CALL(RegisterOp::SetMask, ResetMask).bits(FULL_MASK, FULL_MASK).issue();
}

template <class T, MaskMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, TW_HERE) {
  TW_CALL(RegisterOp::SetMask, SetVectorMask).bits(low, high).issue();
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t lanes, TW_HERE) {
  if constexpr (mode == MaskMode::COUNTER) {
    SetVectorMask<T>(0, static_cast<uint32_t>(lanes), site);
  } else {
    TW_CALL(RegisterOp::SetMaskPrefix, SetVectorMask).first(lanes).issue();
  }
}

template <class T>
void SetCmpMask(TW_TENSOR(T) src, TW_HERE) {
  TW_CALL(RegisterOp::SetCompareMask, SetCmpMask).tensor(1, src).issue();
}

template <class T>
void GetCmpMask(TW_TENSOR(T) dst, TW_HERE) {
  TW_CALL(RegisterOp::GetCompareMask, GetCmpMask).tensor(0, dst).issue();
}

/// The register's layout for a cast to 8 bits.
inline uint64_t tw_deq_scale(float scale, int16_t offset, bool is_signed) {
  return tilewright::abi::bits_of_value(scale) | (static_cast<uint64_t>(offset) & 0x1FF) << 37 |
         static_cast<uint64_t>(is_signed) << 46;
}

struct VdeqInfo {
  static constexpr int kScales = 16;

  VdeqInfo() = default;
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* signs) {
    for (int i = 0; i < kScales; ++i) {
      vdeqScale[i] = scales[i];
      vdeqOffset[i] = offsets[i];
      vdeqSignMode[i] = signs[i];
    }
  }

  float vdeqScale[kScales] = {};
  int16_t vdeqOffset[kScales] = {};
  bool vdeqSignMode[kScales] = {};
};

inline void SetDeqScale(half scale, TW_HERE) {
  TW_CALL(RegisterOp::SetDeqScale, SetDeqScale).scalar(scale).issue();
}

inline void SetDeqScale(float scale, int16_t offset, bool signMode, TW_HERE) {
  TW_CALL(RegisterOp::SetDeqScale, SetDeqScale)
      .scalar(tw_deq_scale(scale, offset, signMode))
      .issue();
}

template <class T>
void SetDeqScale(TW_TENSOR(T) table, const VdeqInfo& info, TW_HERE) {
  for (int i = 0; i < VdeqInfo::kScales; ++i) {
    table.SetValue(i, tw_deq_scale(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]),
                   site);
  }
  TW_CALL(RegisterOp::SetDeqTable, SetDeqScale).tensor(1, table).issue();
}

template <SaturationMode mode>
void SetSaturationFlag(bool saturate, TW_HERE) {
  if constexpr (mode == SaturationMode::FLOAT) {
    TW_CALL(RegisterOp::SetSaturation, SetSaturationFlag).turning(saturate).issue();
  } else if (!saturate) {
    tw_not_modelled("SetSaturationFlag<SaturationMode::CAST>(false)", site);
  }
}

template <SaturationMode mode>
bool GetSaturationFlag(TW_HERE) {
  return mode == SaturationMode::CAST ||
         TW_CALL(RegisterOp::GetSaturation, GetSaturationFlag).issue() != 0;
}

/// Bit 48 of the control register is clear while float16 saturates. A2 documents no other.
template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value, TW_HERE) {
  if (startBit != 48 || endBit != 48)
    tw_feature_not_modelled(tilewright::abi::Feature::OtherControlBits, site);
  SetSaturationFlag<SaturationMode::FLOAT>(value == 0, site);
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr(TW_HERE) {
  if (startBit != 48 || endBit != 48)
    tw_feature_not_modelled(tilewright::abi::Feature::OtherControlBits, site);
  return GetSaturationFlag<SaturationMode::FLOAT>(site) ? 0 : 1;
}

inline void InitSocState(TW_HERE) {
  DisableDmaAtomic(site);
  SetMaskNorm(site);
  ResetMask(site);
}

/// Undocumented, but public operators set the mask through it.
struct AscendCUtils {
  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low, TW_HERE) {
    if constexpr (isSetMask) SetVectorMask<T>(high, low, site);
  }
  template <class T, bool isSetMask = true>
  static void SetMask(int32_t lanes, TW_HERE) {
    if constexpr (isSetMask) SetVectorMask<T>(lanes, site);
  }
  template <class T = void>
  static void SetMaskCount(TW_HERE) {
    AscendC::SetMaskCount(site);
  }
  template <class T = void>
  static void SetMaskNorm(TW_HERE) {
    AscendC::SetMaskNorm(site);
  }
  static void ResetMask(TW_HERE) { AscendC::ResetMask(site); }
  static constexpr int32_t GetC0Size() { return 32; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return GetC0Size() / element_bytes; }
  static int64_t GetRsvdCnt(TW_HERE) { return GetGatherMaskRemainCount(site); }
};

}  // namespace AscendC

// The device compiler's own names for the same registers.
inline void set_mask_count(TW_HERE) { AscendC::SetMaskCount(site); }
inline void set_mask_norm(TW_HERE) { AscendC::SetMaskNorm(site); }
inline void set_vector_mask(uint64_t high, uint64_t low, TW_HERE) {
  AscendC::SetVectorMask<void>(high, low, site);
}
