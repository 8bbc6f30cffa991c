// Decodes the calls in which lane i of the result depends on lane i of the sources.
#include "machine/vector/lanewise.h"

#include "machine/vector/decoders.h"
#include "machine/vector/overlap.h"
#include "machine/violate.h"
#include "simd/kernels.h"

namespace tilewright::machine {
namespace {

using abi::Form;
using abi::LaneOp;

DType source_type(const Instruction& instruction, const LaneCall& call) {
  return instruction.operands[call.sources].type;
}

bool uses_deq_scale(const LaneCall& call, DType dst, DType source) {
  return dst == DType::Float16 && source == DType::Int32 && call.has(kDeqScale);
}

/// Whether the result is 0 whatever the sources hold, which is how some kernels clear a buffer.
bool always_zero(const Instruction& instruction, LaneOp op) {
  const abi::Operand& a = instruction.operands[1];
  const abi::Operand& b = instruction.operands[2];
  if (is_floating(a.type)) {
    return false;
  }
  if (op == LaneOp::Sub || op == LaneOp::Xor) {
    return a.address == b.address && a.block_stride == b.block_stride && a.stride == b.stride;
  }
  return op == LaneOp::Muls && instruction.scalar == 0;
}

/// The count form of a basic call that breaks no rule, which is nearly every instruction.
bool decode_plain(Step& step, VectorUnit& unit, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  const abi::Operand& dst = instruction.operands[0];
  const DType source = source_type(instruction, call);
  const bool usual =
      call.op == LaneOp::Cast
          ? (cast_modes(unit.soc->arch, dst.type, source) >> (instruction.lanewise.mode % 8) &
             1U) != 0
          : !call.has(kOwnRuns | kHighLevel) && supports(call.support, unit.soc->arch, source);
  if (!usual || instruction.form != Form::Count || instruction.count == 0 ||
      (!is_floating(source) &&
       (always_zero(instruction, call.op) || uses_deq_scale(call, dst.type, source)))) {
    return false;
  }
  const auto piece = [&](int operand, int bits) {
    return Piece{instruction.operands[operand].address, (instruction.count * bits + 7) >> 3,
                 static_cast<uint8_t>(operand), static_cast<uint8_t>(bits), 0};
  };
  const int bits = bits_of(source);
  Run& run = append_run(step, Flow::Lanes, instruction.count, piece(0, bits_of(dst.type)));
  for (int i = 0; i < call.sources; ++i) {
    const Piece& read = run.sources[i] = piece(i + 1, bits);
    if (intersect(read, run.dst) && (read.offset != run.dst.offset || bits != run.dst.lane_bits)) {
      return false;
    }
  }
  run.source_count = call.sources;
  if (call.has(kReadsDst)) {
    run.sources[run.source_count++] = piece(0, bits_of(dst.type));
  }
  step.kernel = simd::find_kernel(call.op, dst.type, source);
  unit.registers.reset_mask();
  return step.is_plain = step.kernel != nullptr;
}

void load_deq_scale(Step& step, const VectorUnit& unit) {
  constexpr uint64_t kHalfOne = 0x3C00;
  const bool scales = chip::kScalesInt32ToHalf[unit.soc->arch];
  step.params.scalars[0] = scales ? unit.registers.deq_scale.value_or(kHalfOne) : kHalfOne;
  if (scales && !unit.registers.deq_scale) {
    violate<Rule::DeqScaleNotSet>(step, Severity::Warning, step.name);
  }
}

bool counts_half_words(const Instruction& instruction, const Soc& soc, LaneOp op) {
  return (op == LaneOp::And || op == LaneOp::Or) && chip::kBitCallsCountHalfWords[soc.arch] &&
         instruction.form == Form::Count && bits_of(instruction.operands[0].type) == 32;
}

void decode_half_words(Step& step, VectorUnit& unit, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  step.kernel = simd::find_kernel(call.op, DType::UInt16, DType::UInt16);
  const Lanes lanes = choose_lanes(step, unit, 128);
  const std::array walks{packed_walk(instruction, 0, 128, 16), packed_walk(instruction, 1, 128, 16),
                         packed_walk(instruction, 2, 128, 16)};
  add_checked_runs(step, call, Flow::Lanes, lanes, walks);
  violate<Rule::CountsHalfWords>(step, Severity::Note, step.name, instruction.count,
                                 instruction.count / 2);
}

/// In counter mode Copy alone keeps its repeats, and the mask counts the lanes of each.
Lanes lanes_of_call(Step& step, VectorUnit& unit, LaneOp op, int32_t per_repeat) {
  if (op != LaneOp::Copy || step.instruction->form == Form::Count || !unit.registers.counter_mode) {
    return choose_lanes(step, unit, per_repeat);
  }
  load_mask(*step.instruction, unit.registers);
  const auto each = static_cast<int32_t>(std::min<uint64_t>(unit.registers.counter(), 1 << 18));
  return {std::max(each, 1), each * narrow_repeats(step)};
}

/// The sources are still read, though nothing flows from them.
void add_zero_runs(Step& step, const Lanes& lanes, std::span<const Walk> walks) {
  add_runs(step, Flow::Mix, lanes, walks);
  for (Run& run : step.runs) {
    run.dst.bytes = 0;
  }
  add_runs(step, Flow::Lanes, lanes, walks.first(1));
  const DType type = step.instruction->operands[0].type;
  step.kernel = simd::find_kernel(LaneOp::Duplicate, type, type);
  step.params.scalars[0] = 0;
}

void decode_general(Step& step, VectorUnit& unit, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  const DType dst = instruction.operands[0].type;
  const DType source = source_type(instruction, call);
  step.kernel = simd::find_kernel(call.op, dst, source);
  if (!require_call(step, *unit.soc, call, dst, source)) {
    return;
  }
  if (uses_deq_scale(call, dst, source)) {
    load_deq_scale(step, unit);
  }
  if (call.has(kScratch) && chip::kOtherCallsUseScratch[unit.soc->arch]) {
    step.scratch_bytes = kScratchBytes;
  }
  const Lanes lanes = lanes_of_call(step, unit, call.op, per_repeat_of(dst, source));
  std::array<Walk, 4> storage{};
  const size_t count = 1 + call.sources + (call.has(kReadsDst) ? 1 : 0);
  for (size_t i = 0; i < count; ++i) {
    storage[i] =
        walk_of(instruction, i <= call.sources ? static_cast<int>(i) : 0, lanes.per_repeat());
  }
  const std::span<const Walk> walks(storage.data(), count);
  if (always_zero(instruction, call.op)) {
    add_zero_runs(step, lanes, walks);
  } else if (!call.has(kHighLevel)) {
    add_checked_runs(step, call, Flow::Lanes, lanes, walks);
  } else if (lanes.repeats() > 0) {
    add_runs(step, Flow::Lanes, lanes, walks);
    add_temporary(step, call);
  }
}

void check_strides(Step& step) {
  const uint32_t stride = step.instruction->lanewise.wide_stride;
  if (stride != 0) {
    violate<Rule::StrideOverflow>(step, Severity::Warning, step.name, stride,
                                  static_cast<uint8_t>(stride));
  }
}

[[gnu::noinline]] void check_constraints(Step& step, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  const DType dst = instruction.operands[0].type;
  if (call.op != LaneOp::Cast) {
    if (const int bits = bits_of(dst); instruction.scalar > static_cast<uint64_t>(bits)) {
      violate<Rule::ArgumentOutOfRange>(step, Severity::Warning, step.name, "scalarValue",
                                        instruction.scalar, 0, bits);
    }
  } else if ((dst == DType::Int4 || instruction.operands[1].type == DType::Int4) &&
             instruction.form != Form::Register && instruction.count % 2 != 0) {
    violate<Rule::ArgumentNotMultiple>(step, Severity::Warning, step.name,
                                       instruction.form == Form::Count ? "count" : "mask",
                                       instruction.count, 2);
  }
}

[[gnu::noinline]] void decode_other(Step& step, VectorUnit& unit, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  step.runs.clear();
  check_strides(step);
  if (call.op == LaneOp::Compare || call.op == LaneOp::CompareScalar) {
    decode_compare(step, unit, call);
  } else if (call.op == LaneOp::Select || call.op == LaneOp::SelectScalar) {
    decode_select(step, unit, call);
  } else if (call.op == LaneOp::CreateVecIndex || call.op == LaneOp::Arange) {
    decode_progression(step, unit, call);
  } else if (call.op == LaneOp::CastDequant && bits_of(instruction.operands[0].type) == 8) {
    decode_quantize(step, unit, call);
  } else if (counts_half_words(instruction, *unit.soc, call.op)) {
    decode_half_words(step, unit, call);
  } else {
    decode_general(step, unit, call);
  }
}

}  // namespace

bool require_call(Step& step, const Soc& soc, const LaneCall& call, DType dst, DType source) {
  const bool computable = step.kernel != nullptr || step.routine != nullptr;
  if (computable && is_undocumented(soc.arch, *step.instruction, dst, source)) {
    violate<Rule::UndocumentedType>(step, Severity::Warning, soc.name, step.name, source);
    return true;
  }
  const Severity severity = computable && call.has(kLenient) ? Severity::Warning : Severity::Error;
  const bool listed = call.op == LaneOp::Cast
                          ? require_cast(step, soc, dst, source, step.instruction->lanewise.mode)
                          : require_support(step, soc, call.support, source, severity);
  if (listed && !computable) {
    violate<Rule::MixedTypes>(step, Severity::Error, soc.name, step.name, source, dst);
  }
  return computable;
}

simd::Params lanewise_params(const Instruction& instruction, const VectorUnit& unit) {
  return {{instruction.scalar, 0}, instruction.lanewise.mode, saturates_half(unit)};
}

void decode_lanewise(Step& step, VectorUnit& unit) {
  const Instruction& instruction = *step.instruction;
  const LaneCall& call = kLaneCalls[instruction.op];
  step.name = instruction.name != nullptr ? instruction.name : call.name;
  step.params = lanewise_params(instruction, unit);
  if (call.has(kConstrained)) check_constraints(step, call);
  if (!decode_plain(step, unit, call)) {
    decode_other(step, unit, call);
  }
}

}  // namespace tilewright::machine
