// The elementwise high-level calls that have overloads of their own.
#pragma once

#include "tilewright_kernel/lane_calls.h"

namespace AscendC {

TW_MATH_FORMS(Exp, TaylorExp, (TW_TENSOR(T) src), , uint8_t /*terms*/, bool = false)
TW_MATH_FORMS(Power, PowerScalar, (TW_TENSOR(T) src, TW_SCALAR(T) power), .scalar(power),
              bool = false)
TW_MATH_FORMS(Power, ScalarPower, (TW_SCALAR(T) base, TW_TENSOR(T) src), .scalar(base),
              bool = false)
TW_MATH_FORMS(SwiGLU, SwiGlu, (TW_TENSOR(T) src, TW_TENSOR(T) gate, float beta),
              .tensor(2, gate).scalar(beta), bool = false)

#define TW_CLAMP_CALL(name)                                                                        \
  template <class T, bool = false>                                                                 \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_TENSOR(uint8_t) tmp, TW_SCALAR(T) limit,        \
            uint32_t count, TW_HERE) {                                                             \
    TW_CALL(LaneOp::name, name).first(count).unary(dst, src).scalar(limit).temporary(tmp).issue(); \
  }                                                                                                \
  template <class T, bool = false>                                                                 \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_SCALAR(T) limit, uint32_t count, TW_HERE) {     \
    name(dst, src, tilewright::abi::stack_tensor(site), limit, count, site);                       \
  }
TW_CLAMP_CALL(ClampMax)
TW_CLAMP_CALL(ClampMin)

template <class T, bool = false>
void Swish(TW_TENSOR(T) dst, TW_TENSOR(T) src, uint32_t count, TW_SCALAR(T) beta, TW_HERE) {
  TW_CALL(LaneOp::Swish, Swish).first(count).unary(dst, src).scalar(beta).issue();
}

template <class T, class U, bool = false>
void Axpy(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_SCALAR(U) scalar, TW_TENSOR(uint8_t) tmp,
          uint32_t count, TW_HERE) {
  TW_CALL(LaneOp::SplitAxpy, Axpy)
      .first(count)
      .unary(dst, src)
      .scalar(scalar)
      .temporary(tmp)
      .issue();
}

}  // namespace AscendC
