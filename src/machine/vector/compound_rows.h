// The arithmetic of the high-level calls that work on whole rows.
#pragma once

#include <cstdint>

#include "machine/step.h"

namespace tilewright::machine {

uint64_t reduce_matrix(const Step& step, VectorUnit& unit);
uint64_t sum_cumulatively(const Step& step, VectorUnit& unit);
uint64_t softmax_rows(const Step& step, VectorUnit& unit);
uint64_t softmax_gradient(const Step& step, VectorUnit& unit);
uint64_t find_moments(const Step& step, VectorUnit& unit);
uint64_t normalize_rows(const Step& step, VectorUnit& unit);
uint64_t find_top(const Step& step, VectorUnit& unit);

/// The elements from one row of an operand of TopK to the next.
int64_t top_pitch(const Instruction& call, int operand);

}  // namespace tilewright::machine
