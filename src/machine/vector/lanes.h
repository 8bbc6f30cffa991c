// Which lanes a vector call works on, where they lie in UB, and the runs that they make.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "machine/vector_unit.h"

namespace tilewright::machine {

constexpr int32_t kBlockBits = kBlockBytes * 8;

/// Lanes [begin, end) of a repeat.
struct Span {
  int32_t begin;
  int32_t end;
};

using Mask = std::array<uint64_t, 2>;

/// The first `lanes` bits.
Mask prefix_mask(uint64_t lanes);

/// The lanes of a call: the same spans in every repeat, with the last repeat cut at `last_end`.
class Lanes {
 public:
  /// The first `count` lanes.
  Lanes(int32_t per_repeat, int64_t count);
  Lanes(int32_t per_repeat, int64_t repeats, const Mask& mask);

  [[nodiscard]] int32_t per_repeat() const { return per_repeat_; }
  /// Zero if no lane is chosen.
  [[nodiscard]] int64_t repeats() const { return repeats_; }
  /// Whether no lane is left out before the last one.
  [[nodiscard]] bool unbroken() const;
  /// Whether each repeat's lanes are its first ones.
  [[nodiscard]] bool are_prefixes() const { return span_count_ == 1 && spans_[0].begin == 0; }
  /// Where the last lane ends, counting `per_repeat` for every earlier repeat.
  [[nodiscard]] int64_t extent() const;

  /// The repeats that are worth walking: one block each would already reach past any UB.
  [[nodiscard]] int64_t walked_repeats() const { return std::min<int64_t>(repeats_, 1 << 14); }

  /// Calls `visit(span)` for the spans of one repeat, cut at each multiple of `grain`. That is a
  /// power of two, or a whole repeat.
  template <class Visit>
  void each_span(int64_t repeat, int32_t grain, Visit visit) const {
    const int32_t limit = repeat + 1 == repeats_ ? last_end_ : per_repeat_;
    for (int i = 0; i < span_count_; ++i) {
      const int32_t end = std::min(spans_[i].end, limit);
      for (int32_t begin = spans_[i].begin; begin < end;) {
        const int32_t cut = grain >= end ? end : std::min(end, (begin | (grain - 1)) + 1);
        visit(Span{begin, cut});
        begin = cut;
      }
    }
  }

 private:
  int32_t per_repeat_;
  int32_t last_end_;
  int64_t repeats_;
  int span_count_ = 0;
  std::array<Span, 64> spans_;
};

/// Changes the mask register as the call's form does.
void load_mask(const Instruction& instruction, Registers& registers);

/// The repeat count in the device's 8 bits, with a violation if that is not what the caller passed.
int64_t narrow_repeats(Step& step);

/// The lanes of a call, after load_mask. It changes nothing, so a routine may ask again.
Lanes lanes_of(const Instruction& instruction, const Registers& registers, int32_t per_repeat,
               int64_t repeats);

/// Adds a violation if the mask that the call passes does not mean what it seems to.
void check_mask(Step& step, const Registers& registers, int32_t per_repeat);

/// load_mask, check_mask, narrow_repeats and lanes_of.
Lanes choose_lanes(Step& step, VectorUnit& unit, int32_t per_repeat);

/// How one operand's lanes lie in UB. Distances are in bits.
struct Walk {
  int64_t start;
  int64_t block_stride;
  int64_t repeat_stride;
  uint8_t operand;
  uint8_t lane_bits;

  [[nodiscard]] int32_t per_block() const { return kBlockBits >> std::countr_zero(lane_bits); }
  [[nodiscard]] int64_t bit(int64_t repeat, int32_t lane) const {
    const int64_t inside = int64_t{lane} * lane_bits;
    return start + repeat * repeat_stride + (inside >> 8) * block_stride + (inside & 255);
  }
  /// `lanes` lanes from that one on. They must be contiguous.
  [[nodiscard]] Piece piece(int64_t repeat, int32_t lane, int64_t lanes) const {
    const int64_t first = bit(repeat, lane);
    return {first >> 3, ((first & 7) + lanes * lane_bits + 7) >> 3, operand, lane_bits,
            static_cast<uint8_t>(first & 7)};
  }
};

/// By the operand's strides, or with no gaps in the count form.
Walk walk_of(const Instruction& instruction, int operand, int32_t per_repeat);

/// With no gaps, whatever the operand's strides and type are.
Walk packed_walk(const Instruction& instruction, int operand, int32_t per_repeat, int lane_bits);

/// The most lanes that are contiguous in all of `walks`, wherever a multiple of it starts.
int32_t grain_of(std::span<const Walk> walks, int32_t per_repeat);

/// Appends a run with no sources yet. It is written in place: clearing a whole Run, or copying one
/// that was just written, takes longer than all the rest of decoding.
inline Run& append_run(Step& step, Flow flow, int64_t lanes, const Piece& dst) {
  static constexpr Run kBlank{};
  Run& run = step.runs.emplace_back(kBlank);
  run.flow = flow;
  run.lanes = lanes;
  run.dst = dst;
  return run;
}

/// Appends the run of one span. `walks` are the destination and then the sources.
void add_run(Step& step, Flow flow, std::span<const Walk> walks, int64_t repeat, int32_t lane,
             int64_t lanes);

/// Whether the lanes have no gap in any of `walks`.
bool is_contiguous(const Lanes& lanes, std::span<const Walk> walks);

/// Appends as few runs as cover `lanes`.
void add_runs(Step& step, Flow flow, const Lanes& lanes, std::span<const Walk> walks);

/// The same for a call in which some sources have a block stride of 0, and so repeat one block.
/// Those must not overlap the destination. False, and nothing is added, for any other call.
bool add_runs_with_repeating_sources(Step& step, const Lanes& lanes, std::span<const Walk> walks);

/// The bytes [offset, offset + bytes) of an operand, counted from its start.
Piece piece_of(const Instruction& instruction, int operand, int64_t offset, int64_t bytes);

inline bool intersect(const Piece& a, const Piece& b) {
  return a.offset < b.end() && b.offset < a.end();
}

}  // namespace tilewright::machine
