// Finds the overlaps that the device does not support.
#include "machine/vector/overlap.h"

#include <array>
#include <bitset>

#include "machine/violate.h"
#include "tilewright_abi/temporaries.h"

namespace tilewright::machine {
namespace {

enum class Hazard : uint8_t { None, AcrossRepeats, InsideRepeat };

/// One bit for each block of UB. Blocks outside it wrap, and are reported as out of bounds anyway.
using Blocks = std::bitset<1 << 14>;

size_t block_of(const Walk& walk, int64_t repeat, int32_t lane) {
  return static_cast<size_t>(walk.bit(repeat, lane) >> 8) % Blocks().size();
}

int32_t finest_block(std::span<const Walk> walks) {
  return std::ranges::min(walks, {}, &Walk::per_block).per_block();
}

/// An upper bound on the bit after a walk's last.
int64_t end_of(const Walk& walk, const Lanes& lanes) {
  const int64_t last = lanes.repeats() - 1;
  const auto last_lanes = static_cast<int32_t>(lanes.extent() - last * lanes.per_repeat());
  const int64_t end = walk.bit(last, last_lanes - 1);
  return (last == 0 ? end : std::max(end, walk.bit(last - 1, lanes.per_repeat() - 1))) + 1;
}

bool are_alike(const Walk& dst, const Walk& source) {
  return dst.start == source.start && dst.lane_bits == source.lane_bits &&
         dst.block_stride == source.block_stride && dst.repeat_stride == source.repeat_stride;
}

/// As in a Cast in place: both lie without gaps, and no lane is written later in UB than it is
/// read.
bool trails(const Walk& dst, const Walk& source, const Lanes& lanes) {
  const int64_t last = lanes.extent() - 1;
  return dst.start % kBlockBits == 0 && dst.repeat_stride % kBlockBits == 0 &&
         dst.start <= source.start &&
         dst.start + last * dst.lane_bits <= source.start + last * source.lane_bits &&
         is_contiguous(lanes, std::array{dst, source});
}

/// A quick test that clears nearly every call.
bool may_clash(const Walk& dst, const Walk& source, const Lanes& lanes) {
  const bool same = are_alike(dst, source);
  if (same && dst.block_stride > 0 &&
      (lanes.repeats() == 1 || dst.repeat_stride >= 8 * dst.block_stride)) {
    return false;
  }
  if (same && dst.block_stride > 0 && dst.start % kBlockBits == 0) {
    // Short rows in place: no repeat is wider than the first.
    int32_t end = 1;
    lanes.each_span(0, lanes.per_repeat(), [&](Span span) { end = span.end; });
    if (dst.bit(0, end - 1) < dst.start + dst.repeat_stride) return false;
  }
  return dst.start < end_of(source, lanes) && source.start < end_of(dst, lanes);
}

Hazard hazard_of(const Walk& dst, const Walk& source, const Lanes& lanes) {
  if (trails(dst, source, lanes)) return Hazard::None;
  const int32_t grain = std::min(dst.per_block(), source.per_block());
  Blocks earlier;
  Blocks written;
  Hazard hazard = Hazard::None;
  for (int64_t repeat = 0; repeat < lanes.walked_repeats(); ++repeat) {
    lanes.each_span(repeat, grain, [&](Span span) {
      const size_t read = block_of(source, repeat, span.begin);
      if (earlier[read]) {
        hazard = std::max(hazard, Hazard::AcrossRepeats);
      } else if (written[read] && read != block_of(dst, repeat, span.begin)) {
        hazard = Hazard::InsideRepeat;
      }
      written.set(block_of(dst, repeat, span.begin));
    });
    if (hazard == Hazard::InsideRepeat) break;
    lanes.each_span(repeat, grain,
                    [&](Span span) { earlier.set(block_of(dst, repeat, span.begin)); });
  }
  return hazard;
}

bool may_chain(const Step& step, const LaneCall& call, const Walk& dst, const Walk& source) {
  return call.has(kChains) && source.operand == 2 &&
         step.instruction->operands[0].type != DType::Int16 &&
         (dst.repeat_stride == 0 || source.repeat_stride == 0);
}

void add_runs_backwards(Step& step, Flow flow, const Lanes& lanes, std::span<const Walk> walks) {
  for (int64_t repeat = 0; repeat < lanes.walked_repeats(); ++repeat) {
    const auto first = std::ssize(step.runs);
    lanes.each_span(repeat, finest_block(walks), [&](Span span) {
      add_run(step, flow, walks, repeat, span.begin, span.end - span.begin);
    });
    std::reverse(step.runs.begin() + first, step.runs.end());
  }
}

/// Less than the documented least still works if it holds the whole of a short call, or one of the
/// pieces into which the vendor's library cuts a long one.
void check_temporary_size(Step& step, const abi::TemporaryLayout& layout, int64_t lanes) {
  const int64_t given = step.instruction->temporary_bytes;
  const int64_t least = layout.size(lanes).least;
  if (given >= least) return;
  const int64_t piece =
      abi::whole(std::min(lanes, layout.piece_elements) * layout.element_bytes, kBlockBytes);
  violate<Rule::TemporaryTooSmall>(
      step, given < layout.copies * piece + layout.extra ? Severity::Error : Severity::Warning,
      step.name, least, given);
}

}  // namespace

void add_checked_runs(Step& step, const LaneCall& call, Flow flow, const Lanes& lanes,
                      std::span<const Walk> walks) {
  Hazard worst = Hazard::None;
  bool apart = true;
  for (const Walk& source : walks.subspan(1)) {
    if (lanes.repeats() == 0 || source.operand == 0 || !may_clash(walks[0], source, lanes))
      continue;
    apart = false;
    const bool chains = may_chain(step, call, walks[0], source);
    // A lane that reads only the block that it writes has no hazard inside its repeat.
    if (chains && are_alike(walks[0], source)) continue;
    const Hazard hazard = hazard_of(walks[0], source, lanes);
    if (hazard == Hazard::InsideRepeat || !chains) worst = std::max(worst, hazard);
  }
  if (worst == Hazard::InsideRepeat) {
    violate<Rule::OperandsOverlap>(step, Severity::Warning, step.name);
    add_runs_backwards(step, flow, lanes, walks);
    return;
  }
  if (worst == Hazard::AcrossRepeats) {
    violate<Rule::RepeatsDepend>(step, Severity::Warning, step.name);
  }
  if (apart && flow == Flow::Lanes && add_runs_with_repeating_sources(step, lanes, walks)) return;
  add_runs(step, flow, lanes, walks);
}

void add_temporary(Step& step, const LaneCall& call) {
  const Instruction& instruction = *step.instruction;
  const Run run = step.runs.front();
  const auto sources = std::span(run.sources).first(call.sources);
  const auto meets = [&](const Piece& piece) {
    return std::ranges::any_of(sources,
                               [&](const Piece& source) { return intersect(piece, source); });
  };
  const auto astride = [&](const Piece& source) {
    return intersect(run.dst, source) && run.dst.offset != source.offset;
  };
  if (std::ranges::any_of(sources, astride)) {
    violate<Rule::HighLevelOverlap>(step, Severity::Warning, step.name);
  } else if (!call.has(kInPlace) && meets(run.dst)) {
    violate<Rule::NotInPlace>(step, Severity::Warning, step.name);
  }
  // The instruction does not say whether the source is reused, so the smaller need counts. A float
  // is rounded by one instruction, whatever the host's function asks for.
  const int size = sources[0].lane_bits / 8;
  const abi::TemporaryLayout layout = abi::temporary_layout(call.op, size, true);
  if (layout.copies == 0 || (size == 4 && call.has(kFewSteps) && call.has(kInPlace))) {
    return;
  }
  const int64_t bytes = instruction.temporary_bytes;
  check_temporary_size(step, layout, run.lanes);
  // How much more the device overwrites depends on its algorithm.
  Piece clobbered =
      piece_of(instruction, abi::kTemporary, 0,
               std::min(bytes, call.has(kKeepsBits) ? run.lanes / 8 : sources[0].bytes));
  clobbered.lane_bits = 8;
  if (clobbered.bytes == 0) {
    return;
  }
  if (meets(clobbered) || intersect(clobbered, run.dst)) {
    violate<Rule::TemporaryOverlaps>(step, Severity::Warning, step.name);
  } else {
    append_run(step, Flow::Junk, clobbered.bytes, clobbered);
  }
}

}  // namespace tilewright::machine
