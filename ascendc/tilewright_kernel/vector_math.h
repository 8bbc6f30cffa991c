// The elementwise high-level calls: mathematical functions and activations.
#pragma once

#include "tilewright_kernel/pipe.h"
#include "tilewright_kernel/vector_call.h"

namespace tilewright::abi {

inline void issue_math(VectorCall& call, TW_TENSOR(uint8_t) temporary, uint32_t count) {
  call.first(count).tensor(kTemporary, temporary).scalar(temporary.GetLength(), 1).issue();
}

}  // namespace tilewright::abi

namespace AscendC {

#define TW_UNWRAP(...) __VA_ARGS__

/// The four overloads: with a temporary or with the UB that no buffer owns, and with a count or
/// with all of `src`. `inputs` are the parameters after `dst`, and `operands` pass them on.
#define TW_MATH_FORMS(name, op, inputs, operands, ...)                                             \
  template <class T, __VA_ARGS__>                                                                  \
  void name(TW_TENSOR(T) dst, TW_UNWRAP inputs, TW_TENSOR(uint8_t) tmp, uint32_t count, TW_HERE) { \
    issue_math(TW_CALL(LaneOp::op, name).unary(dst, src) operands, tmp, count);                    \
  }                                                                                                \
  template <class T, __VA_ARGS__>                                                                  \
  void name(TW_TENSOR(T) dst, TW_UNWRAP inputs, TW_TENSOR(uint8_t) tmp, TW_HERE) {                 \
    issue_math(TW_CALL(LaneOp::op, name).unary(dst, src) operands, tmp, src.GetSize());            \
  }                                                                                                \
  template <class T, __VA_ARGS__>                                                                  \
  void name(TW_TENSOR(T) dst, TW_UNWRAP inputs, uint32_t count, TW_HERE) {                         \
    issue_math(TW_CALL(LaneOp::op, name).unary(dst, src) operands,                                 \
               tilewright::abi::stack_tensor(site), count);                                        \
  }                                                                                                \
  template <class T, __VA_ARGS__>                                                                  \
  void name(TW_TENSOR(T) dst, TW_UNWRAP inputs, TW_HERE) {                                         \
    issue_math(TW_CALL(LaneOp::op, name).unary(dst, src) operands,                                 \
               tilewright::abi::stack_tensor(site), src.GetSize());                                \
  }

/// The flags trade speed, accuracy and the source's contents. None changes a result here.
#define TW_MATH_CALL(name) \
  TW_MATH_FORMS(name, name, (TW_TENSOR(T) src), , bool = false, bool = false)
#define TW_BINARY_MATH_CALL(name, op) \
  TW_MATH_FORMS(name, op, (TW_TENSOR(T) src, TW_TENSOR(T) src1), .tensor(2, src1), bool = false)

// clang-format off
TW_MATH_CALL(Acos) TW_MATH_CALL(Acosh) TW_MATH_CALL(Asin) TW_MATH_CALL(Asinh) TW_MATH_CALL(Atan)
TW_MATH_CALL(Atanh) TW_MATH_CALL(Cos) TW_MATH_CALL(Cosh) TW_MATH_CALL(Sin) TW_MATH_CALL(Sinh)
TW_MATH_CALL(Tan) TW_MATH_CALL(Tanh) TW_MATH_CALL(Erf) TW_MATH_CALL(Erfc) TW_MATH_CALL(Lgamma)
TW_MATH_CALL(Digamma) TW_MATH_CALL(Log) TW_MATH_CALL(Log2) TW_MATH_CALL(Log10) TW_MATH_CALL(Ceil)
TW_MATH_CALL(Floor) TW_MATH_CALL(Round) TW_MATH_CALL(Trunc) TW_MATH_CALL(Frac) TW_MATH_CALL(Sign)
TW_MATH_CALL(Sigmoid) TW_MATH_CALL(Silu) TW_MATH_CALL(Gelu) TW_MATH_CALL(FasterGelu)
TW_MATH_CALL(FasterGeluV2)

TW_BINARY_MATH_CALL(Power, Power) TW_BINARY_MATH_CALL(Fmod, Fmod) TW_BINARY_MATH_CALL(Xor, Xor)
TW_BINARY_MATH_CALL(GeGLU, GeGlu) TW_BINARY_MATH_CALL(ReGlu, ReGlu)

TW_MATH_FORMS(Exp, TaylorExp, (TW_TENSOR(T) src), , uint8_t /*terms*/, bool = false)
TW_MATH_FORMS(Power, PowerScalar, (TW_TENSOR(T) src, TW_SCALAR(T) power), .scalar(power), bool = false)
TW_MATH_FORMS(Power, ScalarPower, (TW_SCALAR(T) base, TW_TENSOR(T) src), .scalar(base), bool = false)
TW_MATH_FORMS(SwiGLU, SwiGlu, (TW_TENSOR(T) src, TW_TENSOR(T) gate, float beta),
              .tensor(2, gate).scalar(beta), bool = false)
// clang-format on

#define TW_CLAMP_CALL(name)                                                                    \
  template <class T, bool = false>                                                             \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_TENSOR(uint8_t) tmp, TW_SCALAR(T) limit,    \
            uint32_t count, TW_HERE) {                                                         \
    issue_math(TW_CALL(LaneOp::name, name).unary(dst, src).scalar(limit), tmp, count);         \
  }                                                                                            \
  template <class T, bool = false>                                                             \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_SCALAR(T) limit, uint32_t count, TW_HERE) { \
    name(dst, src, tilewright::abi::stack_tensor(site), limit, count, site);                   \
  }
                                                        TW_CLAMP_CALL(ClampMax)
                                                            TW_CLAMP_CALL(ClampMin)

                                                                template <class T, bool = false>
                                                                void Swish(TW_TENSOR(T) dst,
                                                                           TW_TENSOR(T) src,
                                                                           uint32_t count,
                                                                           TW_SCALAR(T) beta,
                                                                           TW_HERE) {
  TW_CALL(LaneOp::Swish, Swish).first(count).unary(dst, src).scalar(beta).issue();
}

template <class T, class U, bool = false>
void Axpy(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_SCALAR(U) scalar, TW_TENSOR(uint8_t) tmp,
          uint32_t count, TW_HERE) {
  issue_math(TW_CALL(LaneOp::SplitAxpy, Axpy).unary(dst, src).scalar(scalar), tmp, count);
}

}  // namespace AscendC
