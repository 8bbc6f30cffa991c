#include "machine/vector/inner_sync.h"

#include "machine/vector/support.h"

namespace tilewright::machine {
namespace {

InnerSync inner_sync_of_lanewise(const Step& step) {
  using enum abi::LaneOp;
  const LaneCall& call = kLaneCalls[step.instruction->op];
  if (call.op == CreateVecIndex || call.op == Arange) return InnerSync::WithScalar;
  const bool selects = call.op == Select || call.op == SelectScalar;
  const bool loads_register = selects && !step.instruction->lanewise.from_register;
  return call.has(kHighLevel | kScratch) || loads_register ? InnerSync::Barriers : InnerSync::None;
}

InnerSync inner_sync_of_arrangement(const Instruction& instruction) {
  using enum abi::ArrangeOp;
  switch (static_cast<abi::ArrangeOp>(instruction.op)) {
    case Broadcast:
      return InnerSync::WithScalar;
    case SelectWithBytesMask:
    case Sort:
    case Extract:
      return InnerSync::Barriers;
    case Transpose:
      return instruction.transpose.temporary_tiles != 0 ? InnerSync::Barriers : InnerSync::None;
    default:
      return InnerSync::None;
  }
}

}  // namespace

InnerSync inner_sync_of(const Step& step) {
  const Instruction& instruction = *step.instruction;
  switch (instruction.family) {
    case abi::Family::Lanewise:
      return inner_sync_of_lanewise(step);
    case abi::Family::Arrange:
      return inner_sync_of_arrangement(instruction);
    case abi::Family::Reduce:
      return instruction.op == static_cast<int>(abi::ReduceOp::Tensor) ? InnerSync::WithScalar
                                                                       : InnerSync::None;
    case abi::Family::Compound:
      return InnerSync::WithScalar;
    default:
      return InnerSync::None;
  }
}

}  // namespace tilewright::machine
