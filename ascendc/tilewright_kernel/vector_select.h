// Compare and Select, whose masks have one bit for each lane.
#pragma once

#include "tilewright_kernel/vector_call.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

template <class T, class U>
void Compare(TW_TENSOR(U) dst, TW_TENSOR(T) src0, TW_TENSOR(T) src1, CMPMODE mode, uint32_t count,
             TW_HERE) {
  TW_CALL(LaneOp::Compare, Compare)
      .first(count)
      .unary(dst, src0)
      .tensor(2, src1)
      .mode(mode)
      .issue();
}

template <class T, class U, bool isSetMask = true>
void Compare(TW_TENSOR(U) dst, TW_TENSOR(T) src0, TW_TENSOR(T) src1, CMPMODE mode, TW_REPEATS,
             const BinaryRepeatParams& params, TW_HERE) {
  TW_CALL(LaneOp::Compare, Compare)
      .TW_REPEAT(T)
      .tensor(0, dst)
      .sources(1, src0, src1, params)
      .mode(mode)
      .issue();
}

/// One repeat, into the compare register.
template <class T, bool isSetMask = true>
void Compare(TW_TENSOR(T) src0, TW_TENSOR(T) src1, CMPMODE mode, tilewright::abi::MaskArgument mask,
             const BinaryRepeatParams& params, TW_HERE) {
  const int repeats = 1;
  TW_CALL(LaneOp::Compare, Compare).TW_REPEAT(T).sources(1, src0, src1, params).mode(mode).issue();
}

#define TW_COMPARE_SCALAR_CALL(name)                                                               \
  template <class T, class U>                                                                      \
  void name(TW_TENSOR(U) dst, TW_TENSOR(T) src, TW_SCALAR(T) scalar, CMPMODE mode, uint32_t count, \
            TW_HERE) {                                                                             \
    TW_CALL(LaneOp::CompareScalar, name)                                                           \
        .first(count)                                                                              \
        .unary(dst, src)                                                                           \
        .scalar(scalar)                                                                            \
        .mode(mode)                                                                                \
        .issue();                                                                                  \
  }                                                                                                \
  TW_OTHER_SCALAR(class T, class S, class U)                                                       \
  void name(TW_TENSOR(U) dst, TW_TENSOR(T) src, S scalar, CMPMODE mode, uint32_t count, TW_HERE) { \
    name<T>(dst, src, static_cast<T>(scalar), mode, count, site);                                  \
  }                                                                                                \
  template <class T, class U, bool isSetMask = true>                                               \
  void name(TW_TENSOR(U) dst, TW_TENSOR(T) src, TW_SCALAR(T) scalar, CMPMODE mode, TW_REPEATS,     \
            const UnaryRepeatParams& params, TW_HERE) {                                            \
    TW_CALL(LaneOp::CompareScalar, name)                                                           \
        .TW_REPEAT(T)                                                                              \
        .unary(dst, src, params)                                                                   \
        .scalar(scalar)                                                                            \
        .mode(mode)                                                                                \
        .issue();                                                                                  \
  }
TW_COMPARE_SCALAR_CALL(CompareScalar)
TW_COMPARE_SCALAR_CALL(Compares)

template <class T, class U>
void Select(TW_TENSOR(T) dst, TW_TENSOR(U) bits, TW_TENSOR(T) src0, TW_TENSOR(T) src1, SELMODE mode,
            uint32_t count, TW_HERE) {
  TW_CALL(LaneOp::Select, Select)
      .first(count)
      .unary(dst, bits)
      .tensor(2, src0)
      .tensor(3, src1)
      .mode(mode)
      .issue();
}

template <class T, class U, bool isSetMask = true>
void Select(TW_TENSOR(T) dst, TW_TENSOR(U) bits, TW_TENSOR(T) src0, TW_TENSOR(T) src1, SELMODE mode,
            TW_REPEATS, const BinaryRepeatParams& params, TW_HERE) {
  TW_CALL(LaneOp::Select, Select)
      .TW_REPEAT(T)
      .into(dst, params)
      .tensor(1, bits)
      .sources(2, src0, src1, params)
      .mode(mode)
      .issue();
}

template <class T, class U>
void Select(TW_TENSOR(T) dst, TW_TENSOR(U) bits, TW_TENSOR(T) src0, TW_SCALAR(T) src1, SELMODE mode,
            uint32_t count, TW_HERE) {
  TW_CALL(LaneOp::SelectScalar, Select)
      .first(count)
      .unary(dst, bits)
      .tensor(2, src0)
      .scalar(src1)
      .mode(mode)
      .issue();
}

TW_OTHER_SCALAR(class T, class S, class U)
void Select(TW_TENSOR(T) dst, TW_TENSOR(U) bits, TW_TENSOR(T) src0, S src1, SELMODE mode,
            uint32_t count, TW_HERE) {
  Select<T>(dst, bits, src0, static_cast<T>(src1), mode, count, site);
}

template <class T, class U, bool isSetMask = true>
void Select(TW_TENSOR(T) dst, TW_TENSOR(U) bits, TW_TENSOR(T) src0, TW_SCALAR(T) src1, SELMODE mode,
            TW_REPEATS, const BinaryRepeatParams& params, TW_HERE) {
  TW_CALL(LaneOp::SelectScalar, Select)
      .TW_REPEAT(T)
      .into(dst, params)
      .tensor(1, bits)
      .strided(2, src0, params.src0BlkStride, params.src0RepStride)
      .scalar(src1)
      .mode(mode)
      .issue();
}

/// Under the mask register, with the scalar that SetCmpMask gave.
template <class T, class U>
void Select(TW_TENSOR(T) dst, TW_TENSOR(U) bits, TW_TENSOR(T) src0, int64_t repeats,
            const BinaryRepeatParams& params, TW_HERE) {
  TW_CALL(LaneOp::SelectScalar, Select)
      .repeat(0, repeats, false, false)
      .into(dst, params)
      .tensor(1, bits)
      .strided(2, src0, params.src0BlkStride, params.src0RepStride)
      .from_register()
      .issue();
}

/// Under the mask register, with the bits, or their address, in the compare register.
template <class T, SELMODE mode>
void Select(TW_TENSOR(T) dst, TW_TENSOR(T) src0, TW_TENSOR(T) src1, int64_t repeats,
            const BinaryRepeatParams& params, TW_HERE) {
  TW_CALL(LaneOp::Select, Select)
      .repeat(0, repeats, false, false)
      .into(dst, params)
      .tensor(1, LocalTensor<uint8_t>())
      .sources(2, src0, src1, params)
      .mode(mode)
      .from_register()
      .issue();
}

}  // namespace AscendC
