// The groups of kernels, one to a source file. Each gives null for an operation of another group.
#pragma once

#include "simd/kernels.h"

namespace tilewright::simd {

Kernel arithmetic_kernel(abi::LaneOp op, DType dst, DType source);
Kernel bit_kernel(abi::LaneOp op, DType dst, DType source);
Kernel cast_kernel(abi::LaneOp op, DType dst, DType source);
Kernel math_kernel(abi::LaneOp op, DType dst, DType source);

}  // namespace tilewright::simd
