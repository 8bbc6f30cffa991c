// The basic elementwise calls that have overloads of their own.
#pragma once

#include "tilewright_kernel/lane_calls.h"
#include "tilewright_kernel/round_mode.h"

namespace AscendC {

TW_DECLARE_BINARY(FusedMulAddRelu, MulAddRelu)
TW_SCALAR_FORMS(Axpy, Axpy, U, class T, class U)

template <class T, bool isSetMask = true>
void ShiftRight(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_SCALAR(T) scalar, TW_REPEATS,
                const UnaryRepeatParams& params, bool roundEn, TW_HERE) {
  TW_CALL(LaneOp::ShiftRight, ShiftRight)
      .TW_REPEAT(T)
      .unary(dst, src, params)
      .scalar(scalar)
      .mode(roundEn)
      .issue();
}

template <bool isSetMask>
void AddDeqRelu(TW_TENSOR(half) dst, TW_TENSOR(int32_t) src0, TW_TENSOR(int32_t) src1, TW_REPEATS,
                const BinaryRepeatParams& params, TW_HERE) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeats, params, site);
}

template <class T, class U>
void Cast(TW_TENSOR(T) dst, TW_TENSOR(U) src, RoundMode mode, uint32_t count, TW_HERE) {
  TW_CALL(LaneOp::Cast, Cast).first(count).unary(dst, src).mode(mode).issue();
}

template <class T, class U, bool isSetMask = true>
void Cast(TW_TENSOR(T) dst, TW_TENSOR(U) src, RoundMode mode, TW_REPEATS,
          const UnaryRepeatParams& params, TW_HERE) {
  TW_CALL(LaneOp::Cast, Cast).TW_REPEAT(T, U).unary(dst, src, params).mode(mode).issue();
}

#define TW_DEQUANT_CALL(name)                                                                     \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                        \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src, uint32_t count, TW_HERE) {                        \
    TW_CALL(LaneOp::CastDequant, name)                                                            \
        .first(count)                                                                             \
        .unary(dst, src)                                                                          \
        .dequantizing(isVecDeq, halfBlock)                                                        \
        .issue();                                                                                 \
  }                                                                                               \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true> \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_REPEATS, const UnaryRepeatParams& params,      \
            TW_HERE) {                                                                            \
    TW_CALL(LaneOp::CastDequant, name)                                                            \
        .TW_REPEAT(U)                                                                             \
        .unary(dst, src, params)                                                                  \
        .dequantizing(isVecDeq, halfBlock)                                                        \
        .issue();                                                                                 \
  }
TW_DEQUANT_CALL(CastDequant)
TW_DEQUANT_CALL(CastDeq)

template <class T>
void Duplicate(TW_TENSOR(T) dst, TW_SCALAR(T) scalar, int32_t count, TW_HERE) {
  TW_CALL(LaneOp::Duplicate, Duplicate).first(count).tensor(0, dst).scalar(scalar).issue();
}

TW_OTHER_SCALAR(class T, class S)
void Duplicate(TW_TENSOR(T) dst, S scalar, int32_t count, TW_HERE) {
  Duplicate<T>(dst, static_cast<T>(scalar), count, site);
}

template <class T, bool isSetMask = true>
void Duplicate(TW_TENSOR(T) dst, TW_SCALAR(T) scalar, TW_REPEATS, uint16_t blockStride,
               uint8_t repeatStride, TW_HERE) {
  TW_CALL(LaneOp::Duplicate, Duplicate)
      .TW_REPEAT(T)
      .tensor(0, dst, blockStride, repeatStride)
      .scalar(scalar)
      .issue();
}

template <class T, bool isSetMask = true>
void Copy(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_REPEATS, const CopyRepeatParams& params, TW_HERE) {
  tilewright::abi::require_range("Copy", "dstRepeatSize", repeats > 1 ? params.dstRepeatSize : 0, 0,
                                 4095, site);
  tilewright::abi::require_range("Copy", "srcRepeatSize", repeats > 1 ? params.srcRepeatSize : 0, 0,
                                 4095, site);
  TW_CALL(LaneOp::Copy, Copy)
      .TW_REPEAT(T)
      .tensor(0, dst, params.dstStride, params.dstRepeatSize)
      .tensor(1, src, params.srcStride, params.srcRepeatSize)
      .issue();
}

template <class T>
void CreateVecIndex(TW_TENSOR(T) dst, TW_SCALAR(T) first, uint32_t count, TW_HERE) {
  TW_CALL(LaneOp::CreateVecIndex, CreateVecIndex)
      .first(count)
      .tensor(0, dst)
      .scalar(first)
      .difference(static_cast<T>(1))
      .issue();
}

template <class T, bool isSetMask = true>
void CreateVecIndex(TW_TENSOR(T) dst, TW_SCALAR(T) first, TW_REPEATS, uint16_t blockStride,
                    uint8_t repeatStride, TW_HERE) {
  TW_CALL(LaneOp::CreateVecIndex, CreateVecIndex)
      .TW_REPEAT(T)
      .tensor(0, dst, blockStride, repeatStride)
      .scalar(first)
      .difference(static_cast<T>(1))
      .issue();
}

/// Each of `vRepeat` results is a weighted sum of `hRepeat` repeats, whose blocks lie at `offsets`.
template <class T>
void BilinearInterpolation(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_TENSOR(uint32_t) offsets,
                           TW_TENSOR(T) weights, tilewright::abi::MaskArgument mask,
                           uint8_t hRepeat, bool weightPerBlock, uint16_t dstBlkStride,
                           uint16_t vROffset, uint8_t vRepeat, TW_TENSOR(uint8_t) /*tmp*/,
                           TW_HERE) {
  using tilewright::abi::LaneOp;
  static_assert(sizeof(T) == 2, "BilinearInterpolation takes half");
  tilewright::abi::require_range("BilinearInterpolation", "vROffset", vROffset, 128, 65534, site);
  for (uint32_t i = 0; i < 8U * hRepeat * vRepeat; ++i) {
    const uint32_t block = i % 8, repeat = i / 8;
    uint64_t lanes = 0;
    for (uint32_t lane = 16 * block; lane < 16 * block + 16; ++lane) {
      lanes |= (mask.bits ? mask.bits[lane / 64] >> lane % 64 & 1 : lane < mask.lanes) << lane % 16;
    }
    if (lanes == 0) continue;
    tilewright::abi::VectorCall(repeat % hRepeat == 0 ? LaneOp::Muls : LaneOp::Axpy,
                                "BilinearInterpolation", site)
        .repeat(&lanes, 1, true, false)
        .unary(dst[repeat / hRepeat * vROffset + 16 * block * dstBlkStride],
               src[offsets.GetValue(i, site) / sizeof(T)])
        .scalar(weights.GetValue(weightPerBlock ? i : repeat, site))
        .issue();
  }
}

#define TW_PROGRESSION_CALL(name)                                                         \
  template <class T>                                                                      \
  void name(TW_TENSOR(T) dst, TW_SCALAR(T) first, TW_SCALAR(T) difference, int32_t count, \
            TW_HERE) {                                                                    \
    TW_CALL(LaneOp::Arange, name)                                                         \
        .first(count)                                                                     \
        .tensor(0, dst)                                                                   \
        .scalar(first)                                                                    \
        .difference(difference)                                                           \
        .issue();                                                                         \
  }
TW_PROGRESSION_CALL(Arange)
TW_PROGRESSION_CALL(ArithProgression)

}  // namespace AscendC
