// Hands a vector instruction to its family's decoder.
#include "machine/vector/decoders.h"

namespace tilewright::machine {

void decode_vector(Step& step, VectorUnit& unit) {
  switch (step.instruction->family) {
    case abi::Family::Lanewise:
      return decode_lanewise(step, unit);
    case abi::Family::Reduce:
      return decode_reduce(step, unit);
    case abi::Family::Register:
      return decode_register(step, unit);
    case abi::Family::Arrange:
      return decode_arrange(step, unit);
    default:
      return decode_compound(step, unit);
  }
}

}  // namespace tilewright::machine
