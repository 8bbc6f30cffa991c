// The groups of kernels, one to a source file. Each gives null for an operation of another group.
#pragma once

#include "simd/kernels.h"

namespace tilewright::simd {

Kernel arithmetic_kernel(abi::LaneOp op, DType dst, DType source);
Kernel bit_kernel(abi::LaneOp op, DType dst, DType source);
Kernel cast_kernel(abi::LaneOp op, DType dst, DType source);
Kernel math_kernel(abi::LaneOp op, DType dst, DType source);

}  // namespace tilewright::simd

/// Defines one of those as the function `choose` of the best target.
#define TW_EXPORT_GROUP(name)                             \
  namespace tilewright::simd {                            \
  HWY_EXPORT(choose);                                     \
  Kernel name(abi::LaneOp op, DType dst, DType source) {  \
    return HWY_DYNAMIC_DISPATCH(choose)(op, dst, source); \
  }                                                       \
  }
