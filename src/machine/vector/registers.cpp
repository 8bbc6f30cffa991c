// Decodes the calls that set or read a register of the vector unit.
#include <cstring>

#include "machine/vector/decoders.h"
#include "machine/vector/lanes.h"
#include "tilewright_abi/vector_ops.h"

namespace tilewright::machine {
namespace {

using abi::RegisterOp;

constexpr int64_t kCompareBytes = sizeof(Registers::compare);
constexpr int64_t kDeqTableBytes = 128;

uint64_t load_compare_mask(const Step& step, VectorUnit& unit) {
  std::memcpy(unit.registers.compare.data(), unit.ub() + step.runs[0].sources[0].offset,
              kCompareBytes);
  return 0;
}

uint64_t store_compare_mask(const Step& step, VectorUnit& unit) {
  std::memcpy(unit.ub() + step.runs[0].dst.offset, unit.registers.compare.data(), kCompareBytes);
  return 0;
}

void add_read(Step& step, int64_t bytes) {
  step.runs.push_back({Flow::Mix, 1, 1, {}, {piece_of(*step.instruction, 1, 0, bytes)}});
}

void decode_compare_mask(Step& step, bool sets) {
  step.alignment.fill(kCompareBytes);
  step.routine = sets ? load_compare_mask : store_compare_mask;
  if (sets) {
    add_read(step, kCompareBytes);
  } else {
    step.runs.push_back({Flow::Mix, 0, 1, piece_of(*step.instruction, 0, 0, kCompareBytes)});
  }
}

}  // namespace

void decode_register(Step& step, VectorUnit& unit) {
  const Instruction& instruction = *step.instruction;
  Registers& registers = unit.registers;
  step.name = instruction.name;
  const auto op = static_cast<RegisterOp>(instruction.op);
  switch (op) {
    case RegisterOp::SetMask:
      registers.mask = std::to_array(instruction.lane_mask);
      break;
    case RegisterOp::SetMaskPrefix:
      registers.mask = prefix_mask(instruction.count);
      break;
    case RegisterOp::SetCounterMode:
      registers.counter_mode = instruction.setting.on;
      registers.counter_site = instruction.site;
      break;
    case RegisterOp::SetCompareMask:
    case RegisterOp::GetCompareMask:
      decode_compare_mask(step, op == RegisterOp::SetCompareMask);
      break;
    case RegisterOp::SetDeqScale:
      registers.deq_scale = instruction.scalar;
      break;
    case RegisterOp::SetDeqTable:
      registers.deq_table = instruction.operands[1].address;
      add_read(step, kDeqTableBytes);
      break;
    case RegisterOp::SetSaturation:
      registers.saturate_half = instruction.setting.on;
      registers.saturation_site = instruction.site;
      break;
    case RegisterOp::GetSaturation:
      step.result = saturates_half(unit) ? 1 : 0;
      break;
    case RegisterOp::GetSum:
    case RegisterOp::GetExtremum:
      unit.need_routine_results();
      step.scalar_waits = true;
      step.result = op == RegisterOp::GetSum ? registers.sum : registers.extremum;
      break;
  }
}

}  // namespace tilewright::machine
