// The calls that only move elements. Their runs say all that there is to do.
#include "machine/vector/arrange_moves.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "machine/junk.h"
#include "machine/vector/lanewise.h"
#include "machine/violate.h"
#include "tilewright_abi/arrange_ops.h"
#include "tilewright_abi/temporaries.h"

namespace tilewright::machine {
namespace {

using abi::Form;

constexpr int64_t kBlocksInRepeat = kRepeatBytes / kBlockBytes;

/// The values of a piece that decides the call's addresses. If it is outside UB there are none,
/// and the read is recorded so that it is reported.
const std::byte* values_of(RunList& runs, const Piece& piece) {
  const std::byte* values = runs.unit.values(piece.offset, piece.bytes);
  if (values == nullptr) runs.add(Flow::Mix, runs.nothing(), {piece});
  return values;
}

/// An offset from a table of them. UB addresses wrap at 32 bits.
int64_t offset_at(const std::byte* table, int64_t index, uint64_t base) {
  uint32_t offset = 0;
  std::memcpy(&offset, table + index * 4, sizeof(offset));
  return static_cast<int32_t>(offset + static_cast<uint32_t>(base));
}

bool bit_at(const std::byte* bits, int64_t index) {
  return (std::to_integer<int>(bits[index / 8]) >> (index % 8) & 1) != 0;
}

/// The count form is a call for the whole repeats, whose number it cuts to 8 bits, and one for the
/// rest, whose mask it leaves behind. Returns the repeats that are lost.
Span lost_repeats(RunList& runs, int32_t per_repeat) {
  const int64_t count = runs.call.count;
  const auto whole = static_cast<int32_t>(count / per_repeat);
  runs.unit.registers.mask = prefix_mask(count % per_repeat != 0 ? count % per_repeat : per_repeat);
  const Span lost{whole % 256, whole};
  if (lost.begin != lost.end) {
    violate<Rule::GatherCountWraps>(runs.step, Severity::Warning, runs.step.name, count,
                                    count - int64_t{lost.end - lost.begin} * per_repeat);
  }
  return lost;
}

void check_distinct_targets(Step& step) {
  std::vector<Piece> targets;
  for (const Run& run : step.runs) targets.push_back(run.dst);
  std::ranges::sort(targets, {}, &Piece::offset);
  if (std::ranges::adjacent_find(targets, intersect) != targets.end()) {
    violate<Rule::ScatterRepeatsOffset>(step, Severity::Warning, step.name);
  }
}

void check_broadcast(RunList& runs) {
  const Instruction& call = runs.call;
  const auto [rows, columns, axis] = call.broadcast;
  const int64_t elements = int64_t{rows} * columns;
  if (elements == 1 || elements == call.repeats * call.count || call.repeats == 0) return;
  const bool agree =
      axis == 1 ? columns == 1 && rows >= call.repeats : rows == 1 && columns == call.count;
  if (!agree) {
    return violate<Rule::BroadcastShapesDisagree>(runs.step, Severity::Error, axis, rows, columns,
                                                  call.repeats, call.count);
  }
  const int64_t size = runs.size(0);
  if (axis == 1 && chip::kBroadcastsWholeBlocks[runs.unit.soc->arch] &&
      rows * size % kBlockBytes != 0) {
    violate<Rule::ArgumentNotMultiple>(runs.step, Severity::Warning, runs.step.name, "srcShape[0]",
                                       rows, kBlockBytes / size);
  }
  runs.forbid_overlap();
}

/// Gather and Scatter. Operand `indexed` is addressed by the offsets, and the other lane by lane.
void describe_indexed(RunList& runs, int indexed) {
  const int64_t size = runs.size(0);
  const auto per_repeat = static_cast<int32_t>(std::min<int64_t>(kRepeatBytes / size, 128));
  const Lanes lanes = choose_lanes(runs.step, runs.unit, per_repeat);
  if (lanes.repeats() == 0) return;
  const std::byte* offsets = values_of(runs, runs.elements(2, 0, lanes.extent()));
  const Walk walk = walk_of(runs.call, 1 - indexed, per_repeat);
  const bool by_repeats =
      indexed == 1 && runs.call.form == Form::Count && chip::kCountsByRepeats[runs.unit.soc->arch];
  const Span lost = by_repeats ? lost_repeats(runs, per_repeat) : Span{};
  bool aligned = true;
  for (int64_t repeat = 0; offsets != nullptr && repeat < lanes.repeats(); ++repeat) {
    if (repeat >= lost.begin && repeat < lost.end) continue;
    lanes.each_span(repeat, per_repeat, [&](Span span) {
      for (int32_t lane = span.begin; lane < span.end && runs.inside(); ++lane) {
        const int64_t entry = repeat * per_repeat + lane;
        const int64_t offset = offset_at(offsets, entry, runs.call.scalar);
        aligned = aligned && offset % size == 0;
        std::array<Piece, 2> ends{walk.piece(repeat, lane, 1), walk.piece(repeat, lane, 1)};
        ends[indexed] = runs.bytes(indexed, offset & -size, size);
        runs.add_lanes(ends[0], {ends[1], runs.elements(2, entry, 1)});
      }
    });
  }
  if (!aligned) violate<Rule::OffsetInsideElement>(runs.step, Severity::Warning, runs.step.name);
}

/// Where a block of the destination starts, in a call that writes eight to a repeat.
int64_t block_start(const abi::Operand& dst, int64_t block) {
  const int64_t block_stride = std::max<int64_t>(dst.block_stride, 1);
  return (block / kBlocksInRepeat * dst.stride + block % kBlocksInRepeat * block_stride) *
         kBlockBytes;
}

bool in_fixed_pattern(uint32_t pattern, int64_t lane) {
  if (pattern <= 2) return lane % 2 == pattern - 1;
  return pattern == 7 || lane % 4 == pattern - 3;
}

/// One repeat of GatherMask. Returns how many elements are kept with its own.
int64_t keep_lanes(RunList& runs, int64_t repeat, int64_t lanes, int64_t kept) {
  const Instruction& call = runs.call;
  const abi::Operand& source = call.operands[1];
  const std::byte* pattern = nullptr;
  if (runs.has(2)) {
    const Piece bits =
        runs.bytes(2, repeat * call.operands[2].stride * kBlockBytes, (lanes + 7) / 8);
    pattern = values_of(runs, bits);
    if (pattern == nullptr) return kept;
    runs.add(Flow::Mix, runs.nothing(), {bits});
  }
  const int64_t size = runs.size(1);
  const auto is_kept = [&](int64_t lane) {
    return pattern != nullptr ? bit_at(pattern, lane)
                              : in_fixed_pattern(call.gather_mask.pattern, lane);
  };
  for (int64_t lane = 0; lane < lanes && runs.inside(); ++lane) {
    if (!is_kept(lane)) continue;
    const int64_t first = lane;
    while (lane + 1 < lanes && (lane + 1) * size % kBlockBytes != 0 && is_kept(lane + 1)) ++lane;
    const int64_t count = lane + 1 - first;
    const int64_t block = repeat * source.stride + first * size / kBlockBytes * source.block_stride;
    runs.add_lanes(runs.elements(0, kept, count),
                   {runs.bytes(1, block * kBlockBytes + first * size % kBlockBytes, count * size)});
    kept += count;
  }
  return kept;
}

}  // namespace

void describe_gather(RunList& runs) {
  describe_indexed(runs, 1);
  runs.forbid_overlap();
}

void describe_scatter(RunList& runs) {
  describe_indexed(runs, 0);
  check_distinct_targets(runs.step);
  runs.forbid_overlap();
}

void describe_gather_blocks(RunList& runs) {
  const int64_t blocks = runs.call.repeats * kBlocksInRepeat;
  const std::byte* offsets = values_of(runs, runs.elements(2, 0, blocks));
  bool aligned = true;
  for (int64_t block = 0; offsets != nullptr && block < blocks; ++block) {
    const int64_t offset = offset_at(offsets, block, 0);
    aligned = aligned && offset % kBlockBytes == 0;
    runs.add_lanes(runs.bytes(0, block_start(runs.call.operands[0], block), kBlockBytes),
                   {runs.bytes(1, offset, kBlockBytes)});
  }
  if (offsets != nullptr) runs.add(Flow::Mix, runs.nothing(), {runs.elements(2, 0, blocks)});
  if (!aligned) violate<Rule::OffsetInsideBlock>(runs.step, Severity::Warning, runs.step.name);
}

void describe_gather_mask(RunList& runs) {
  const Instruction& call = runs.call;
  if (!runs.has(2) && (call.gather_mask.pattern < 1 || call.gather_mask.pattern > 7)) {
    runs.unit.not_modelled(PhraseId::UnknownGatherPattern);
  }
  int64_t kept = 0;
  if (call.form == Form::Count && chip::kGatherMaskCountsAllRepeats[runs.unit.soc->arch]) {
    const int64_t lanes = kRepeatBytes / runs.size(1);
    for (int64_t repeat = 0; repeat * lanes < call.count && runs.inside(); ++repeat) {
      kept = keep_lanes(runs, repeat, std::min(lanes, call.count - repeat * lanes), kept);
    }
  } else {
    for (int64_t repeat = 0; repeat < call.repeats && runs.inside(); ++repeat) {
      kept = keep_lanes(runs, repeat, call.count, kept);
    }
  }
  runs.step.result = runs.unit.registers.reserved_count = kept;
  runs.step.scalar_waits = true;
  runs.unit.registers.counter_mode = false;
}

void describe_brcb(RunList& runs) {
  for (int64_t block = 0; block < runs.call.repeats * kBlocksInRepeat; ++block) {
    runs.add(Flow::Mix, runs.bytes(0, block_start(runs.call.operands[0], block), kBlockBytes),
             {runs.elements(1, block, 1)});
  }
  if (runs.call.operands[0].block_stride == 0 && runs.call.repeats > 0) {
    violate<Rule::ArgumentOutOfRange>(runs.step, Severity::Warning, runs.step.name, "dstBlkStride",
                                      0, 1, UINT16_MAX);
  }
  runs.forbid_overlap();
  if (chip::kBrcbUsesScratch[runs.unit.soc->arch]) runs.step.scratch_bytes = kScratchBytes;
}

void describe_transpose(RunList& runs) {
  const Instruction& call = runs.call;
  const int64_t rows = call.transpose.rows;
  const int64_t area = rows * call.count;
  for (int64_t at = 0; at < call.repeats * area && runs.inside(); ++at) {
    const int64_t within = at % area;
    runs.add_lanes(runs.elements(0, at, 1),
                   {runs.elements(1, at - within + within % rows * call.count + within / rows, 1)});
  }
  if (call.transpose.temporary_tiles != 0) runs.forbid_overlap();
  if (call.transpose.temporary_tiles != 0 && chip::kTransposeUsesTemporary[runs.unit.soc->arch]) {
    const int64_t tile = (runs.size(0) == 1 ? 32 : 16) * kBlockBytes;
    runs.use_temporary(call.transpose.temporary_tiles * tile);
  }
}

void describe_transpose_blocks(RunList& runs) {
  const Instruction& call = runs.call;
  const abi::BlockLists& lists = *call.block_transpose.lists;
  const int64_t size = runs.size(0);
  const int64_t dst_half = size == 1 && call.block_transpose.dst_high_half ? 16 : 0;
  const int64_t src_half = size == 1 && call.block_transpose.src_high_half ? 16 : 0;
  const int64_t written = size == 4 ? 8 : 16;
  const auto piece = [&](int operand, int64_t start, int64_t repeat, int64_t lane) {
    const abi::Operand& side = call.operands[operand];
    return runs.bytes(
        operand, start - side.address + repeat * side.stride * kBlockBytes + lane * size, size);
  };
  for (int64_t count = 0; count < call.repeats; ++count) {
    // A single repeat already moves on by one stride.
    const int64_t repeat = call.repeats == 1 ? 1 : count;
    for (int64_t at = 0; at < 16 * written; ++at) {
      runs.add(Flow::Lanes, piece(0, lists.dst[at / written], repeat, dst_half + at % written),
               {piece(1, lists.src[at % 16], repeat, src_half + at / 16)});
    }
  }
}

void describe_broadcast(RunList& runs) {
  const Instruction& call = runs.call;
  const bool one_row = call.broadcast.source_rows == 1;
  const bool one_column = call.broadcast.source_columns == 1 && call.count != 1;
  if (call.count == 0) return;
  for (int64_t row = 0; row < call.repeats && runs.inside(); ++row) {
    const Piece dst = runs.elements(0, row * call.count, call.count);
    const int64_t source_row = one_row ? 0 : row;
    if (one_column) {
      runs.add(Flow::Mix, dst, {runs.elements(1, source_row, 1)});
    } else {
      runs.add_lanes(dst, {runs.elements(1, source_row * call.count, call.count)});
    }
  }
  check_broadcast(runs);
  if (one_column && !one_row && call.count * runs.size(0) != kBlockBytes) {
    const int64_t size = std::max<int64_t>(runs.size(0), 2);  // Bytes are broadcast as halves.
    const abi::TemporarySize needed =
        abi::column_broadcast_temporary(call.repeats, call.count, size);
    runs.use_temporary(kBlockBytes, std::min(needed.least, needed.most), Severity::Error);
  }
  if (one_row && !one_column && call.repeats > 1 && call.count > 1 &&
      call.count * runs.size(0) % kBlockBytes != 0) {
    violate<Rule::BroadcastRowMisaligned>(runs.step, Severity::Warning, runs.step.name);
  }
}

void describe_select_by_bytes(RunList& runs) {
  const Instruction& call = runs.call;
  const int64_t mask_size = runs.size(2);
  for (int64_t row = 0; row < call.repeats && call.count > 0 && runs.inside(); ++row) {
    const int64_t mask_start = row * call.byte_select.mask_pitch;
    const std::byte* mask = values_of(runs, runs.elements(2, mask_start, call.count));
    for (int64_t lane = 0; mask != nullptr && lane < call.count; ++lane) {
      const std::byte* flag = mask + lane * mask_size;
      const bool set = std::any_of(flag, flag + mask_size, [](auto b) { return b != std::byte{}; });
      const Piece dst = runs.elements(0, row * call.count + lane, 1);
      const Piece chooser = runs.elements(2, mask_start + lane, 1);
      if (set == call.byte_select.scalar_if) {
        runs.add_lanes(dst, {chooser});
      } else {
        runs.add_lanes(dst, {runs.elements(1, row * call.count + lane, 1), chooser});
      }
    }
  }
  runs.use_temporary(kBlockBytes, abi::byte_select_temporary(call.repeats * call.count).least,
                     Severity::Warning);
  if (chip::kOtherCallsUseScratch[runs.unit.soc->arch]) runs.step.scratch_bytes = kScratchBytes;
}

void describe_extract(RunList& runs) {
  for (int64_t pair = 0; pair < runs.call.repeats * 32 && runs.inside(); ++pair) {
    runs.add(Flow::Lanes, runs.elements(0, pair, 1), {runs.bytes(1, pair * 8, runs.size(0))});
    Piece index = runs.bytes(1, pair * 8 + 4, 4);
    index.lane_bits = 32;
    runs.add(Flow::Lanes, runs.elements(2, pair, 1), {index});
  }
}

uint64_t move_runs(const Step& step, VectorUnit& unit) {
  const auto moves = [](const Run& run) { return run.flow != Flow::Junk && run.dst.bytes != 0; };
  thread_local std::vector<std::byte> held;
  held.clear();
  for (const Run& run : step.runs) {
    const Piece& source = run.sources[0];
    if (!moves(run) || source.operand != 1) continue;
    held.insert(held.end(), unit.ub() + source.offset, unit.ub() + source.end());
  }
  const auto scalar = std::as_bytes(std::span(&step.instruction->scalar, 1));
  const std::byte* next = held.data();
  for (const Run& run : step.runs) {
    if (!moves(run)) continue;
    std::byte* dst = unit.ub() + run.dst.offset;
    if (run.sources[0].operand == 1) {
      fill_repeating(dst, run.dst.bytes, {next, next + run.sources[0].bytes});
      next += run.sources[0].bytes;
    } else {
      fill_repeating(dst, run.dst.bytes, scalar.first(run.dst.lane_bits / 8));
    }
  }
  return step.result;
}

}  // namespace tilewright::machine
