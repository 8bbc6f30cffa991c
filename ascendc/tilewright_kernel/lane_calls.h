// Declares the elementwise calls of tilewright_abi/lane_calls.def that have a common set of
// overloads: a basic call's count and repeat forms, and a high-level call's four forms.
#pragma once

#include "tilewright_kernel/pipe.h"
#include "tilewright_kernel/vector_call.h"

#define TW_DECLARE_OWN(name, op)

#define TW_DECLARE_UNARY(name, op)                                                           \
  template <class T>                                                                         \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, int32_t count, TW_HERE) {                    \
    TW_CALL(LaneOp::op, name).first(count).unary(dst, src).issue();                          \
  }                                                                                          \
  template <class T, bool isSetMask = true>                                                  \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_REPEATS, const UnaryRepeatParams& params, \
            TW_HERE) {                                                                       \
    TW_CALL(LaneOp::op, name).TW_REPEAT(T).unary(dst, src, params).issue();                  \
  }

/// The sources have the type `U`, which is T or the last of the template's type parameters.
#define TW_BINARY_FORMS(name, op, U, ...)                                                     \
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
#define TW_DECLARE_BINARY(name, op) TW_BINARY_FORMS(name, op, T, class T)
#define TW_DECLARE_MIXED(name, op) TW_BINARY_FORMS(name, op, U, class T, class U)

#define TW_SCALAR_FORMS(name, op, U, ...)                                                      \
  template <__VA_ARGS__, bool isSetMask = true>                                                \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_SCALAR(U) scalar, int32_t count, TW_HERE) { \
    TW_CALL(LaneOp::op, name).first(count, isSetMask).unary(dst, src).scalar(scalar).issue();  \
  }                                                                                            \
  template <__VA_ARGS__, bool isSetMask = true>                                                \
  void name(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_SCALAR(U) scalar, TW_REPEATS,               \
            const UnaryRepeatParams& params, TW_HERE) {                                        \
    TW_CALL(LaneOp::op, name).TW_REPEAT(T, U).unary(dst, src, params).scalar(scalar).issue();  \
  }
/// The second pair is for callers that spell out the scalar's type as well.
#define TW_DECLARE_SCALAR(name, op)                                                 \
  TW_SCALAR_FORMS(name, op, T, class T)                                             \
  TW_SCALAR_FORMS(name, op, T, class T, class)                                      \
  TW_OTHER_SCALAR(class T, class S)                                                 \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, S scalar, int32_t count, TW_HERE) { \
    name<T>(dst, src, static_cast<T>(scalar), count, site);                         \
  }

#define TW_UNWRAP(...) __VA_ARGS__

/// The four overloads: with a temporary or with the UB that no buffer owns, and with a count or
/// with all of `src`. `inputs` are the parameters after `dst`, and `operands` pass them on.
#define TW_MATH_FORMS(name, op, inputs, operands, ...)                                             \
  template <class T, __VA_ARGS__>                                                                  \
  void name(TW_TENSOR(T) dst, TW_UNWRAP inputs, TW_TENSOR(uint8_t) tmp, uint32_t count, TW_HERE) { \
    TW_CALL(LaneOp::op, name).first(count).unary(dst, src) operands.temporary(tmp).issue();        \
  }                                                                                                \
  template <class T, __VA_ARGS__>                                                                  \
  void name(TW_TENSOR(T) dst, TW_UNWRAP inputs, TW_TENSOR(uint8_t) tmp, TW_HERE) {                 \
    TW_CALL(LaneOp::op, name)                                                                      \
        .first(src.GetSize())                                                                      \
        .unary(dst, src) operands.temporary(tmp)                                                   \
        .issue();                                                                                  \
  }                                                                                                \
  template <class T, __VA_ARGS__>                                                                  \
  void name(TW_TENSOR(T) dst, TW_UNWRAP inputs, uint32_t count, TW_HERE) {                         \
    const auto tmp = tilewright::abi::stack_tensor(site);                                          \
    TW_CALL(LaneOp::op, name).first(count).unary(dst, src) operands.temporary(tmp).issue();        \
  }                                                                                                \
  template <class T, __VA_ARGS__>                                                                  \
  void name(TW_TENSOR(T) dst, TW_UNWRAP inputs, TW_HERE) {                                         \
    const auto tmp = tilewright::abi::stack_tensor(site);                                          \
    TW_CALL(LaneOp::op, name)                                                                      \
        .first(src.GetSize())                                                                      \
        .unary(dst, src) operands.temporary(tmp)                                                   \
        .issue();                                                                                  \
  }

/// The flags trade speed, accuracy and the source's contents. None changes a result here.
#define TW_DECLARE_MATH(name, op) \
  TW_MATH_FORMS(name, op, (TW_TENSOR(T) src), , bool = false, bool = false)
#define TW_DECLARE_BINARY_MATH(name, op) \
  TW_MATH_FORMS(name, op, (TW_TENSOR(T) src, TW_TENSOR(T) src1), .tensor(2, src1), bool = false)

namespace AscendC {

#define TW_BASIC_CALL(op, name, declaration, ...) TW_DECLARE_##declaration(name, op)
#define TW_HIGH_LEVEL_CALL(op, name, declaration, ...) TW_DECLARE_##declaration(name, op)
#include "tilewright_abi/lane_calls.def"

}  // namespace AscendC
