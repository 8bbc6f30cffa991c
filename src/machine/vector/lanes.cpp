// Turns forms, masks and strides into runs.
#include "machine/vector/lanes.h"

#include <bit>

#include "machine/violate.h"

namespace tilewright::machine {
namespace {

using abi::Form;

/// The first lane from `from` on whose bit is `set`, or 128.
int32_t next_lane(const Mask& mask, int32_t from, bool set) {
  for (int32_t word = from / 64; word < 2; ++word) {
    const int32_t skip = std::max(from - word * 64, 0);
    if (const uint64_t bits = (set ? mask[word] : ~mask[word]) >> skip) {
      return word * 64 + skip + std::countr_zero(bits);
    }
  }
  return 128;
}

/// Lengthens `last` by a span, if that follows it in every operand.
bool extend(Run& last, std::span<const Walk> walks, int64_t repeat, Span span) {
  const auto piece = [&](size_t i) -> Piece& { return i == 0 ? last.dst : last.sources[i - 1]; };
  for (size_t i = 0; i < walks.size(); ++i) {
    const int64_t end = piece(i).offset * 8 + piece(i).first_bit + last.lanes * piece(i).lane_bits;
    if (end != walks[i].bit(repeat, span.begin)) {
      return false;
    }
  }
  last.lanes += span.end - span.begin;
  for (size_t i = 0; i < walks.size(); ++i) {
    piece(i).bytes = (piece(i).first_bit + last.lanes * piece(i).lane_bits + 7) / 8;
  }
  return true;
}

}  // namespace

Mask prefix_mask(uint64_t lanes) {
  const auto word = [](uint64_t bits) {
    return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
  };
  return {word(lanes), word(lanes > 64 ? lanes - 64 : 0)};
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
Lanes::Lanes(int32_t per_repeat, int64_t count)
    : per_repeat_(per_repeat), repeats_((count + per_repeat - 1) / per_repeat), span_count_(1) {
  last_end_ = static_cast<int32_t>(count - (repeats_ - 1) * per_repeat);
  spans_[0] = {0, per_repeat};
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
Lanes::Lanes(int32_t per_repeat, int64_t repeats, const Mask& mask)
    : per_repeat_(per_repeat), last_end_(per_repeat), repeats_(repeats) {
  const int32_t limit = std::min(per_repeat, 128);
  for (int32_t begin = next_lane(mask, 0, true); begin < limit;) {
    const int32_t end = std::min(next_lane(mask, begin, false), limit);
    spans_[span_count_++] = {begin, end};
    begin = next_lane(mask, end, true);
  }
  if (span_count_ == 0) {
    repeats_ = 0;
  }
}

bool Lanes::unbroken() const {
  return span_count_ == 1 && spans_[0].begin == 0 &&
         (repeats_ == 1 || spans_[0].end == per_repeat_);
}

int64_t Lanes::extent() const {
  if (repeats_ == 0) {
    return 0;
  }
  return (repeats_ - 1) * per_repeat_ + std::min(spans_[span_count_ - 1].end, last_end_);
}

void load_mask(const Instruction& instruction, Registers& registers) {
  const auto count = static_cast<uint64_t>(instruction.count);
  if (instruction.form == Form::Count) {
    registers.reset_mask();
  } else if (instruction.form == Form::Prefix) {
    registers.mask = registers.counter_mode ? Mask{count, 0} : prefix_mask(count);
  } else if (instruction.form == Form::Bits) {
    registers.mask = std::to_array(instruction.lane_mask);
  }
}

int64_t narrow_repeats(Step& step) {
  const int64_t asked = step.instruction->repeats;
  const auto kept = static_cast<uint8_t>(asked);
  if (kept != asked) {
    violate<Rule::RepeatsOverflow>(step, Severity::Warning, step.name, asked, kept);
  }
  return kept;
}

Lanes lanes_of(const Instruction& instruction, const Registers& registers, int32_t per_repeat,
               int64_t repeats) {
  if (instruction.form == Form::Count) {
    return {per_repeat, instruction.count};
  }
  if (registers.counter_mode) {
    return {per_repeat, static_cast<uint32_t>(registers.counter())};
  }
  return {per_repeat, repeats, registers.mask};
}

void check_mask(Step& step, const Registers& registers, int32_t per_repeat) {
  const Instruction& call = *step.instruction;
  if (call.form != Form::Prefix || call.repeats == 0) return;
  if (!registers.counter_mode && call.count > per_repeat) {
    violate<Rule::MaskTooLong>(step, Severity::Warning, step.name, call.count, per_repeat);
  } else if (registers.counter_mode && call.repeats > 1 && call.count <= per_repeat) {
    violate<Rule::CounterIgnoresRepeats>(step, Severity::Warning, step.name, call.count,
                                         call.repeats);
  }
}

Lanes choose_lanes(Step& step, VectorUnit& unit, int32_t per_repeat) {
  const Instruction& instruction = *step.instruction;
  load_mask(instruction, unit.registers);
  check_mask(step, unit.registers, per_repeat);
  const bool counted = instruction.form == Form::Count || unit.registers.counter_mode;
  return lanes_of(instruction, unit.registers, per_repeat, counted ? 0 : narrow_repeats(step));
}

Walk packed_walk(const Instruction& instruction, int operand, int32_t per_repeat, int lane_bits) {
  return {instruction.operands[operand].address * 8, kBlockBits, int64_t{per_repeat} * lane_bits,
          static_cast<uint8_t>(operand), static_cast<uint8_t>(lane_bits)};
}

Walk walk_of(const Instruction& instruction, int operand, int32_t per_repeat) {
  const abi::Operand& tensor = instruction.operands[operand];
  Walk walk = packed_walk(instruction, operand, per_repeat, bits_of(tensor.type));
  if (instruction.form != Form::Count) {
    walk.block_stride = int64_t{tensor.block_stride} * kBlockBits;
    walk.repeat_stride = tensor.stride * kBlockBits;
  }
  return walk;
}

int32_t grain_of(std::span<const Walk> walks, int32_t per_repeat) {
  int32_t grain = per_repeat;
  for (const Walk& walk : walks) {
    if (walk.block_stride != kBlockBits) {
      grain = std::min(grain, walk.per_block());
    }
  }
  return grain;
}

void add_run(Step& step, Flow flow, std::span<const Walk> walks, int64_t repeat, int32_t lane,
             int64_t lanes) {
  Run& run = append_run(step, flow, lanes, walks[0].piece(repeat, lane, lanes));
  for (const Walk& source : walks.subspan(1)) {
    run.sources[run.source_count++] = source.piece(repeat, lane, lanes);
  }
}

bool is_contiguous(const Lanes& lanes, std::span<const Walk> walks) {
  return lanes.unbroken() && std::ranges::all_of(walks, [&](const Walk& walk) {
           return walk.block_stride == kBlockBits &&
                  (lanes.repeats() == 1 ||
                   walk.repeat_stride == int64_t{lanes.per_repeat()} * walk.lane_bits);
         });
}

void add_runs(Step& step, Flow flow, const Lanes& lanes, std::span<const Walk> walks) {
  if (lanes.repeats() == 0) {
    return;
  }
  if (is_contiguous(lanes, walks)) {
    add_run(step, flow, walks, 0, 0, lanes.extent());
    return;
  }
  const int32_t grain = grain_of(walks, lanes.per_repeat());
  const size_t earlier = step.runs.size();
  for (int64_t repeat = 0; repeat < lanes.walked_repeats(); ++repeat) {
    lanes.each_span(repeat, grain, [&](Span span) {
      if (step.runs.size() == earlier || !extend(step.runs.back(), walks, repeat, span)) {
        add_run(step, flow, walks, repeat, span.begin, span.end - span.begin);
      }
    });
  }
}

bool add_runs_with_repeating_sources(Step& step, const Lanes& lanes, std::span<const Walk> walks) {
  const Walk& dst = walks[0];
  const auto repeats = [](const Walk& walk) { return walk.block_stride == 0; };
  const auto suits = [&](const Walk& walk) {
    return walk.lane_bits == dst.lane_bits && (repeats(walk) || walk.block_stride == kBlockBits);
  };
  if (std::ranges::none_of(walks, repeats) || repeats(dst) || dst.lane_bits < 8 ||
      !std::ranges::all_of(walks, suits) || !lanes.are_prefixes() ||
      lanes.repeats() != lanes.walked_repeats())
    return false;
  const auto add = [&](int64_t repeat, int64_t count) {
    add_run(step, Flow::Lanes, walks, repeat, 0, count);
    Run& run = step.runs.back();
    if (count <= dst.per_block()) return;
    step.joined_blocks += std::max<int64_t>(1, count / dst.per_block() - 1);
    for (int i = 0; i < run.source_count; ++i) {
      run.sources[i].repeats = repeats(walks[i + 1]);
      if (run.sources[i].repeats) run.sources[i].bytes = kBlockBytes;
    }
  };
  const auto goes_on = [&](const Walk& walk) {
    return walk.repeat_stride == (repeats(walk) ? 0 : int64_t{lanes.per_repeat()} * walk.lane_bits);
  };
  if (lanes.repeats() > 0 && lanes.unbroken() && std::ranges::all_of(walks, goes_on)) {
    add(0, lanes.extent());
    return true;
  }
  for (int64_t repeat = 0; repeat < lanes.repeats(); ++repeat)
    lanes.each_span(repeat, lanes.per_repeat(), [&](Span span) { add(repeat, span.end); });
  return true;
}

Piece piece_of(const Instruction& instruction, int operand, int64_t offset, int64_t bytes) {
  const abi::Operand& tensor = instruction.operands[operand];
  return {tensor.address + offset, bytes, static_cast<uint8_t>(operand),
          static_cast<uint8_t>(bits_of(tensor.type)), 0};
}

}  // namespace tilewright::machine
