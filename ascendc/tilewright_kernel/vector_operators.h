// Assignments such as `dst = src0 + src1`, which work on whole tensors.
#pragma once

#include "tilewright_kernel/vector_select.h"

namespace tilewright::abi {

/// The right operand. An operator has no default arguments, but this conversion does.
template <class T>
struct PlacedTensor {
  PlacedTensor(TW_TENSOR(T) tensor, TW_HERE) : tensor(tensor), site(site) {}  // NOLINT

  AscendC::LocalTensor<T> tensor;
  Site site;
};

/// An operation that waits for LocalTensor's assignment to give it a destination.
template <class T>
struct TensorExpression {
  using IsTensorExpression = void;

  template <class U>
  void assign_to(TW_TENSOR(U) dst) const {
    VectorCall(op, nullptr, right.site)
        .first(op == LaneOp::Compare ? left.GetSize() : dst.GetSize())
        .unary(dst, left)
        .tensor(2, right.tensor)
        .mode(comparison)
        .issue();
  }

  LaneOp op;
  Comparison comparison;
  AscendC::LocalTensor<T> left;
  PlacedTensor<T> right;
};

}  // namespace tilewright::abi

namespace AscendC {

#define TW_OPERATOR(symbol, op, comparison)                                                     \
  template <class T>                                                                            \
  tilewright::abi::TensorExpression<T> operator symbol(                                         \
      TW_TENSOR(T) left, TW_SCALAR(tilewright::abi::PlacedTensor<T>) right) {                   \
    return {tilewright::abi::LaneOp::op, tilewright::abi::Comparison::comparison, left, right}; \
  }
// clang-format off
TW_OPERATOR(+, Add, Lt) TW_OPERATOR(-, Sub, Lt) TW_OPERATOR(*, Mul, Lt) TW_OPERATOR(/, Div, Lt)
TW_OPERATOR(&, And, Lt) TW_OPERATOR(|, Or, Lt)
TW_OPERATOR(<, Compare, Lt) TW_OPERATOR(>, Compare, Gt) TW_OPERATOR(==, Compare, Eq)
TW_OPERATOR(<=, Compare, Le) TW_OPERATOR(>=, Compare, Ge) TW_OPERATOR(!=, Compare, Ne)
// clang-format on

}  // namespace AscendC
