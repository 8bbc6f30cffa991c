// Reciprocal and Rsqrt are exact here, and coarse on the device. A launch can make those of one
// line coarse too, to show what rests on them.
#pragma once

#include <cstddef>

#include "machine/step.h"

namespace tilewright::machine {

inline bool is_coarse(const Instruction& instruction) {
  const auto op = static_cast<abi::LaneOp>(instruction.op);
  return instruction.family == abi::Family::Lanewise &&
         (op == abi::LaneOp::Reciprocal || op == abi::LaneOp::Rsqrt);
}

/// Cuts the results of a step that has run to 9 bits after the point. The vendor says only that
/// they miss 1e-3 in float16, so this is not the device's own error.
void coarsen(const Step& step, std::byte* ub);

}  // namespace tilewright::machine
