// Decodes the lanewise calls whose result also depends on a lane's position.
#include <bit>
#include <cmath>
#include <cstring>

#include "base/rules.h"
#include "machine/vector/decoders.h"
#include "machine/vector/lanewise.h"
#include "machine/violate.h"
#include "simd/series.h"

namespace tilewright::machine {
namespace {

constexpr int32_t kScales = 16;

uint64_t run_progression(const Step& step, VectorUnit& unit) {
  const Instruction& instruction = *step.instruction;
  const DType type = instruction.operands[0].type;
  const simd::Progression progression{type, instruction.scalar, instruction.lanewise.difference,
                                      saturates_half(unit)};
  const int32_t per_repeat = per_repeat_of(type, type);
  const Lanes lanes =
      lanes_of(instruction, unit.registers, per_repeat, static_cast<uint8_t>(instruction.repeats));
  const Walk walk = walk_of(instruction, 0, per_repeat);
  for (int64_t repeat = 0; repeat < lanes.walked_repeats(); ++repeat) {
    lanes.each_span(repeat, grain_of({&walk, 1}, per_repeat), [&](Span span) {
      simd::write_progression(unit.ub() + walk.bit(repeat, span.begin) / 8, span.end - span.begin,
                              static_cast<int32_t>(repeat * per_repeat) + span.begin, progression);
    });
  }
  return 0;
}

bool is_signed(uint64_t scale) { return (scale >> 46 & 1) != 0; }

/// `scale` holds a float cut to 19 bits, a 9-bit offset from bit 37, and the result's sign in
/// bit 46.
std::byte quantize(int16_t value, uint64_t scale) {
  const auto factor = std::bit_cast<float>(static_cast<uint32_t>(scale) & 0xFFFFE000U);
  const int offset = static_cast<int>((scale >> 37 & 0x1FF) ^ 0x100) - 0x100;
  const float product = std::nearbyint(static_cast<float>(value) * factor);
  const int sum =
      (std::isnan(product) ? 0 : static_cast<int>(std::clamp(product, -256.F, 255.F))) + offset;
  return static_cast<std::byte>(is_signed(scale) ? std::clamp(sum, -128, 127)
                                                 : std::clamp(sum, 0, 255));
}

uint64_t run_quantize(const Step& step, VectorUnit& unit) {
  std::array<uint64_t, kScales> scales{};
  scales.fill(step.params.scalars[0]);
  if (step.instruction->lanewise.scales_by_table) {
    std::memcpy(scales.data(), unit.ub() + unit.registers.deq_table.value_or(0), sizeof(scales));
  }
  for (const Run& run : step.runs) {
    std::array<int16_t, kScales> values{};
    std::memcpy(values.data(), unit.ub() + run.sources[0].offset, run.sources[0].bytes);
    for (int64_t i = 0; i < run.lanes; ++i) {
      unit.ub()[run.dst.offset + i] = quantize(values[i], scales[(run.dst.offset + i) % kScales]);
    }
  }
  return 0;
}

}  // namespace

void decode_progression(Step& step, VectorUnit& unit, const LaneCall& call) {
  const DType type = step.instruction->operands[0].type;
  step.routine = supports(call.support, Arch::A2, type) ? run_progression : nullptr;
  if (require_call(step, *unit.soc, call, type, type)) {
    const Walk walk = walk_of(*step.instruction, 0, per_repeat_of(type, type));
    add_runs(step, Flow::Lanes, choose_lanes(step, unit, per_repeat_of(type, type)), {&walk, 1});
  }
}

void decode_quantize(Step& step, VectorUnit& unit, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  const DType type = instruction.operands[1].type;
  step.routine = type == DType::Int16 ? run_quantize : nullptr;
  if (!require_call(step, *unit.soc, call, instruction.operands[0].type, type)) {
    return;
  }
  const bool by_table = instruction.lanewise.scales_by_table;
  if (by_table ? !unit.registers.deq_table : !unit.registers.deq_scale) {
    unit.not_modelled(PhraseId::DequantWithoutScale);
  }
  step.params.scalars[0] = unit.registers.deq_scale.value_or(0);
  const DType result = instruction.operands[0].type;
  if (!by_table && is_signed(step.params.scalars[0]) != (result == DType::Int8)) {
    violate<Rule::QuantizedSignDiffers>(step, Severity::Warning, step.name, result);
  }

  // Each block of the source fills one half of a block of the destination.
  const Lanes lanes = choose_lanes(step, unit, 128);
  const Walk source = walk_of(instruction, 1, 128);
  const Walk blocks = walk_of(instruction, 0, 256);
  const int64_t half = instruction.lanewise.fills_high_half ? kScales : 0;
  for (int64_t repeat = 0; repeat < lanes.walked_repeats(); ++repeat) {
    lanes.each_span(repeat, kScales, [&](Span span) {
      const int64_t count = span.end - span.begin;
      Piece dst = blocks.piece(repeat, span.begin / kScales * 32 + span.begin % kScales, count);
      dst.offset += half;
      step.runs.push_back({Flow::Lanes, 1, count, dst, {source.piece(repeat, span.begin, count)}});
    });
  }
}

}  // namespace tilewright::machine
