// The temporary space of the elementwise high-level calls, for the machine and for the host's
// GetXxxMaxMinTmpSize and GetXxxTmpBufferFactorSize.
#pragma once

#include <cstdint>

#include "tilewright_abi/vector_ops.h"

namespace tilewright::abi {

/// The least that a call with a temporary works in: one repeat.
constexpr uint32_t kLeastTemporaryBytes = 256;

constexpr bool needs_no_temporary(LaneOp op, uint32_t type_size) {
  return op < LaneOp::Acos || op == LaneOp::Log || op == LaneOp::Log10 || op == LaneOp::Silu ||
         op == LaneOp::Swish ||
         (type_size == 4 && (op == LaneOp::Ceil || op == LaneOp::Floor || op == LaneOp::Round ||
                             op == LaneOp::Trunc || op == LaneOp::Frac || op == LaneOp::Log2 ||
                             op == LaneOp::GeGlu || op == LaneOp::ReGlu || op == LaneOp::SwiGlu));
}

/// How many times the size of its source a call can use. The vendor documents no figure, so this
/// is an estimate: three live values, each a float.
constexpr uint32_t temporary_copies(LaneOp op, uint32_t type_size) {
  return needs_no_temporary(op, type_size) ? 0 : type_size == 2 && op != LaneOp::Xor ? 6 : 3;
}

}  // namespace tilewright::abi
