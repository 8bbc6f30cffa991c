// The basic elementwise calls, each in its count form and its repeat form.
#pragma once

#include "tilewright_kernel/round_mode.h"
#include "tilewright_kernel/vector_call.h"

namespace AscendC {

#define TW_UNARY_CALL(name)                                                                  \
  template <class T>                                                                         \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, int32_t count, TW_HERE) {                    \
    TW_CALL(LaneOp::name, name).first(count).unary(dst, src).issue();                        \
  }                                                                                          \
  template <class T, bool isSetMask = true>                                                  \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_REPEATS, const UnaryRepeatParams& params, \
            TW_HERE) {                                                                       \
    TW_CALL(LaneOp::name, name).TW_REPEAT(T).unary(dst, src, params).issue();                \
  }

/// The sources have the type `U`, which is T or the last of the template's type parameters.
#define TW_BINARY_CALL(name, op, U, ...)                                                      \
  template <__VA_ARGS__>                                                                      \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src0, TW_TENSOR(U) src1, int32_t count, TW_HERE) { \
    TW_CALL(LaneOp::op, name).first(count).unary(dst, src0).tensor(2, src1).issue();          \
  }                                                                                           \
  template <__VA_ARGS__, bool isSetMask = true>                                               \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src0, TW_TENSOR(U) src1, TW_REPEATS,               \
            const BinaryRepeatParams& params, TW_HERE) {                                      \
    TW_CALL(LaneOp::op, name)                                                                 \
        .TW_REPEAT(T, U)                                                                      \
        .into(dst, params)                                                                    \
        .sources(1, src0, src1, params)                                                       \
        .issue();                                                                             \
  }
#define TW_SAME_TYPE_CALL(name) TW_BINARY_CALL(name, name, T, class T)
#define TW_MIXED_TYPE_CALL(name) TW_BINARY_CALL(name, name, U, class T, class U)

#define TW_SCALAR_FORMS(name, U, ...)                                                           \
  template <__VA_ARGS__, bool isSetMask = true>                                                 \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_SCALAR(U) scalar, int32_t count, TW_HERE) {  \
    TW_CALL(LaneOp::name, name).first(count, isSetMask).unary(dst, src).scalar(scalar).issue(); \
  }                                                                                             \
  template <__VA_ARGS__, bool isSetMask = true>                                                 \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_SCALAR(U) scalar, TW_REPEATS,                \
            const UnaryRepeatParams& params, TW_HERE) {                                         \
    TW_CALL(LaneOp::name, name).TW_REPEAT(T, U).unary(dst, src, params).scalar(scalar).issue(); \
  }
/// The second pair is for callers that spell out the scalar's type as well.
#define TW_SCALAR_CALL(name) \
  TW_SCALAR_FORMS(name, T, class T) TW_SCALAR_FORMS(name, T, class T, class)

// clang-format off
TW_UNARY_CALL(Abs) TW_UNARY_CALL(Exp) TW_UNARY_CALL(Ln) TW_UNARY_CALL(Not)
TW_UNARY_CALL(Reciprocal) TW_UNARY_CALL(Relu) TW_UNARY_CALL(Rsqrt) TW_UNARY_CALL(Sqrt)

TW_SAME_TYPE_CALL(Add) TW_SAME_TYPE_CALL(Sub) TW_SAME_TYPE_CALL(Mul) TW_SAME_TYPE_CALL(Div)
TW_SAME_TYPE_CALL(Max) TW_SAME_TYPE_CALL(Min) TW_SAME_TYPE_CALL(And) TW_SAME_TYPE_CALL(Or)
TW_SAME_TYPE_CALL(AddRelu) TW_SAME_TYPE_CALL(SubRelu)
TW_SAME_TYPE_CALL(FusedMulAdd) TW_SAME_TYPE_CALL(MulAddRelu)
TW_BINARY_CALL(FusedMulAddRelu, MulAddRelu, T, class T)

TW_MIXED_TYPE_CALL(MulAddDst) TW_MIXED_TYPE_CALL(MulCast) TW_MIXED_TYPE_CALL(AddDeqRelu)
TW_MIXED_TYPE_CALL(AddReluCast) TW_MIXED_TYPE_CALL(SubReluCast)

TW_SCALAR_CALL(Adds) TW_SCALAR_CALL(Muls) TW_SCALAR_CALL(Maxs) TW_SCALAR_CALL(Mins)
TW_SCALAR_CALL(LeakyRelu) TW_SCALAR_CALL(ShiftLeft) TW_SCALAR_CALL(ShiftRight)
TW_SCALAR_FORMS(Axpy, U, class T, class U)
    // clang-format on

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

#define TW_DEQUANT_MODE \
  mode(isVecDeq* tilewright::abi::kDequantByTable + halfBlock * tilewright::abi::kDequantHighHalf)
#define TW_DEQUANT_CALL(name)                                                                     \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                        \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src, uint32_t count, TW_HERE) {                        \
    TW_CALL(LaneOp::CastDequant, name).first(count).unary(dst, src).TW_DEQUANT_MODE.issue();      \
  }                                                                                               \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true> \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_REPEATS, const UnaryRepeatParams& params,      \
            TW_HERE) {                                                                            \
    TW_CALL(LaneOp::CastDequant, name)                                                            \
        .TW_REPEAT(U)                                                                             \
        .unary(dst, src, params)                                                                  \
        .TW_DEQUANT_MODE.issue();                                                                 \
  }
TW_DEQUANT_CALL(CastDequant)
TW_DEQUANT_CALL(CastDeq)

template <class T>
void Duplicate(TW_TENSOR(T) dst, TW_SCALAR(T) scalar, int32_t count, TW_HERE) {
  TW_CALL(LaneOp::Duplicate, Duplicate).first(count).tensor(0, dst).scalar(scalar).issue();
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
      .scalar(static_cast<T>(1), 1)
      .issue();
}

template <class T, bool isSetMask = true>
void CreateVecIndex(TW_TENSOR(T) dst, TW_SCALAR(T) first, TW_REPEATS, uint16_t blockStride,
                    uint8_t repeatStride, TW_HERE) {
  TW_CALL(LaneOp::CreateVecIndex, CreateVecIndex)
      .TW_REPEAT(T)
      .tensor(0, dst, blockStride, repeatStride)
      .scalar(first)
      .scalar(static_cast<T>(1), 1)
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
        .scalar(difference, 1)                                                            \
        .issue();                                                                         \
  }
TW_PROGRESSION_CALL(Arange)
TW_PROGRESSION_CALL(ArithProgression)

}  // namespace AscendC
