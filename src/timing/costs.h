// What one instruction costs.
#pragma once

#include <cstdint>

#include "machine/step.h"
#include "timing/constants.h"
#include "timing/recording.h"

namespace tilewright::timing {

/// Adds a row of `bytes` at `offset` in GM to a copy.
void add_row(Op& copy, int64_t offset, int64_t bytes);

const VectorCost& cost_of(const abi::Instruction& instruction);

/// A step on the vector pipe.
Op compute_op(const machine::Step& step);

}  // namespace tilewright::timing
