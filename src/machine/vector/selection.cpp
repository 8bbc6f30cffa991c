// Decodes Compare and Select, whose masks have one bit for each lane.

#include <cstring>

#include "machine/vector/decoders.h"
#include "machine/vector/lanewise.h"
#include "machine/vector/overlap.h"
#include "machine/violate.h"
#include "simd/kernels.h"

namespace tilewright::machine {
namespace {

using abi::Form;
using abi::LaneOp;
using abi::Selection;

void copy_bits(std::byte* to, int64_t to_bit, const std::byte* from, int64_t from_bit,
               int64_t count) {
  if (to_bit % 8 == 0 && from_bit % 8 == 0) {
    std::memcpy(to + to_bit / 8, from + from_bit / 8, count / 8);
    to_bit += count / 8 * 8;
    from_bit += count / 8 * 8;
    count %= 8;
  }
  for (int64_t i = 0; i < count; ++i, ++to_bit, ++from_bit) {
    const std::byte place = std::byte{1} << (to_bit % 8);
    const bool set = (from[from_bit / 8] >> (from_bit % 8) & std::byte{1}) != std::byte{0};
    to[to_bit / 8] = set ? to[to_bit / 8] | place : to[to_bit / 8] & ~place;
  }
}

/// Runs the step's kernel, with its mask moved to the start of a byte and back.
uint64_t run_unaligned(const Step& step, VectorUnit& unit) {
  const Instruction& instruction = *step.instruction;
  const auto op = static_cast<LaneOp>(instruction.op);
  const bool compares = op == LaneOp::Compare || op == LaneOp::CompareScalar;
  const DType type = instruction.operands[compares ? 1 : 0].type;
  const simd::Kernel kernel = simd::find_kernel(op, compares ? DType::Bit : type, type);
  std::byte* ub = unit.ub();
  for (const Run& run : step.runs) {
    std::vector<std::byte> bits(run.lanes / 8 + 1);
    const auto source = [&](int i) { return ub + run.sources[i].offset; };
    if (compares) {
      kernel(bits.data(), source(0), source(1), nullptr, run.lanes, step.params);
      // Without a destination in UB, the piece's place is one in the compare register.
      std::byte* base =
          run.dst.bytes == 0 ? reinterpret_cast<std::byte*>(unit.registers.compare.data()) : ub;
      copy_bits(base + run.dst.offset, run.dst.first_bit, bits.data(), 0, run.lanes);
    } else {
      copy_bits(bits.data(), 0, source(0), run.sources[0].first_bit, run.lanes);
      kernel(ub + run.dst.offset, bits.data(), source(1), source(2), run.lanes, step.params);
    }
  }
  return 0;
}

/// A kernel's mask must start on a byte, which a bit mask can prevent.
void allow_unaligned(Step& step) {
  const auto unaligned = [](const Run& run) {
    return run.dst.first_bit != 0 || run.sources[0].first_bit != 0;
  };
  if (std::ranges::any_of(step.runs, unaligned)) {
    step.kernel = nullptr;
    step.routine = run_unaligned;
  }
}

Lanes compared_lanes(Step& step, VectorUnit& unit, int32_t per_repeat) {
  const Instruction& instruction = *step.instruction;
  if (chip::kCompareHonoursMask[unit.soc->arch] ||
      instruction.operands[0].space == abi::Space::None) {
    return choose_lanes(step, unit, per_repeat);
  }
  if (instruction.form != Form::Count) {
    load_mask(instruction, unit.registers);
    const int64_t repeats = unit.registers.counter_mode
                                ? lanes_of(instruction, unit.registers, per_repeat, 0).repeats()
                                : narrow_repeats(step);
    return {per_repeat, repeats * per_repeat};
  }
  // The count form leaves the mask register alone.
  const int64_t skipped = instruction.count % per_repeat;
  if (skipped != 0) {
    violate<Rule::CompareSkipsTail>(step, Severity::Warning, step.name, instruction.count, skipped,
                                    per_repeat);
  }
  return {per_repeat, instruction.count - skipped};
}

/// Mode 0 with the bits in the compare register: each lane is a copy of one source.
void decode_select_by_register(Step& step, VectorUnit& unit, int32_t per_repeat) {
  const Instruction& instruction = *step.instruction;
  const Lanes lanes = choose_lanes(step, unit, per_repeat);
  const std::array walks{walk_of(instruction, 0, per_repeat), walk_of(instruction, 2, per_repeat),
                         walk_of(instruction, 3, per_repeat)};
  const Mask& bits = unit.registers.compare;
  for (int64_t repeat = 0; repeat < lanes.walked_repeats(); ++repeat) {
    lanes.each_span(repeat, grain_of(walks, per_repeat), [&](Span span) {
      const auto side = [&](int32_t lane) { return 2 - (bits[lane / 64] >> (lane % 64) & 1); };
      for (int32_t end = span.begin; span.begin < span.end; span.begin = end) {
        while (end < span.end && side(end) == side(span.begin)) {
          ++end;
        }
        const std::array pair{walks[0], walks[side(span.begin)]};
        add_run(step, Flow::Lanes, pair, repeat, span.begin, end - span.begin);
      }
    });
  }
  const DType type = instruction.operands[0].type;
  step.kernel = simd::find_kernel(LaneOp::Copy, type, type);
}

/// Where the bits of a selection lie. Mode 2 may find their address in the compare register.
Walk mask_walk(const Instruction& instruction, VectorUnit& unit, int32_t per_repeat,
               Selection mode) {
  Walk walk = packed_walk(instruction, 1, per_repeat, 1);
  if (mode == Selection::SameBits) {
    walk.repeat_stride = 0;
  } else if (mode == Selection::Tensor && instruction.lanewise.from_register) {
    // It came from GetPhyAddr, perhaps cut to the 32 bits that are enough on the device.
    const uint64_t address = unit.registers.compare[0] - reinterpret_cast<uint64_t>(unit.ub());
    walk.start = int64_t{static_cast<uint32_t>(address)} * 8;
  }
  return walk;
}

void check_selection_mode(Step& step, const Soc& soc, LaneOp op, Selection mode) {
  if (op == LaneOp::Select && mode == Selection::Scalar) {
    violate<Rule::SelectModeMismatch>(step, Severity::Warning, soc.name);
  } else if (mode == Selection::Tensor && !chip::kHasSelectTensorMode[soc.arch]) {
    violate<Rule::SelectModeNotOnChip>(step, Severity::Error, soc.name);
  }
}

}  // namespace

void decode_compare(Step& step, VectorUnit& unit, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  const DType type = instruction.operands[1].type;
  step.kernel = simd::find_kernel(call.op, DType::Bit, type);
  if (!require_call(step, *unit.soc, call, DType::Bit, type)) {
    return;
  }
  if (type == DType::Int32 && chip::kComparesInt32OnlyForEq[unit.soc->arch] &&
      static_cast<abi::Comparison>(instruction.lanewise.mode) != abi::Comparison::Eq) {
    violate<Rule::CompareModeNotOnChip>(step, Severity::Error, unit.soc->name, step.name);
  }
  const int32_t per_repeat = per_repeat_of(type, type);
  const Lanes lanes = compared_lanes(step, unit, per_repeat);
  const std::array storage{packed_walk(instruction, 0, per_repeat, 1),
                           walk_of(instruction, 1, per_repeat),
                           walk_of(instruction, 2, per_repeat)};
  const auto walks = std::span(storage).first(1 + call.sources);
  if (instruction.operands[0].space != abi::Space::None) {
    add_checked_runs(step, call, Flow::Lanes, lanes, walks);
    allow_unaligned(step);
    return;
  }
  const Lanes one_repeat(per_repeat, std::min<int64_t>(lanes.extent(), per_repeat));
  add_runs(step, Flow::Mix, lanes.repeats() > 1 ? one_repeat : lanes, walks);
  for (Run& run : step.runs) {
    run.dst.bytes = 0;
  }
  step.kernel = nullptr;
  step.routine = run_unaligned;
}

void decode_select(Step& step, VectorUnit& unit, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  const DType type = instruction.operands[0].type;
  step.kernel = simd::find_kernel(call.op, type, type);
  if (!require_call(step, *unit.soc, call, type, type)) {
    return;
  }
  const bool scalar = call.op == LaneOp::SelectScalar;
  const auto mode = scalar ? Selection::Scalar : static_cast<Selection>(instruction.lanewise.mode);
  check_selection_mode(step, *unit.soc, call.op, mode);
  const int32_t per_repeat = per_repeat_of(type, type);
  if (instruction.lanewise.from_register) {
    unit.need_routine_results();
    step.params.scalars[0] = unit.registers.compare[0];
    if (mode == Selection::SameBits) {
      decode_select_by_register(step, unit, per_repeat);
      return;
    }
  } else if (mode != Selection::SameBits && chip::kSelectUsesScratch[unit.soc->arch]) {
    // It repeats the scalar, or the mask's address, 32 times.
    step.scratch_bytes = int64_t{32} * (scalar ? size_of(type) : 4);
  }
  const Lanes lanes = choose_lanes(step, unit, per_repeat);
  const std::array walks{walk_of(instruction, 0, per_repeat),
                         mask_walk(instruction, unit, per_repeat, mode),
                         walk_of(instruction, 2, per_repeat), walk_of(instruction, 3, per_repeat)};
  add_checked_runs(step, call, Flow::Select, lanes, std::span(walks).first(1 + call.sources));
  allow_unaligned(step);
}

}  // namespace tilewright::machine
