// The decoder of each family of vector instructions. See decode_vector.
#pragma once

#include "machine/vector_unit.h"

namespace tilewright::machine {

void decode_lanewise(Step& step, VectorUnit& unit);
void decode_reduce(Step& step, VectorUnit& unit);
void decode_register(Step& step, VectorUnit& unit);
void decode_arrange(Step& step, VectorUnit& unit);
void decode_compound(Step& step, VectorUnit& unit);

inline bool saturates_half(const VectorUnit& unit) {
  return unit.soc->saturates_half || unit.registers.saturate_half;
}

}  // namespace tilewright::machine
