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

/// Of two sources this far apart. UB has 16 bank groups of 32 bytes, and a repeat reads 8 of them
/// from each source.
bool banks_conflict(int64_t distance);

/// The first run of a vector call that reads two sources lane by lane, or null.
const machine::Run* run_with_two_sources(const machine::Step& step);

int64_t repeats_of(const machine::Step& step);

/// A step on the vector pipe.
Op compute_op(const machine::Step& step);

}  // namespace tilewright::timing
