// An instruction, decoded into the byte ranges that it touches and how data flows between them.
// The machine executes steps and observers read them, so neither needs to know the call.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/soc.h"
#include "machine/violation.h"
#include "simd/kernel.h"
#include "tilewright_abi/copy_ops.h"
#include "tilewright_abi/instruction.h"

namespace tilewright::machine {

using abi::Instruction;
using abi::Pipe;

/// Stands for UB where the index of a region of GM is expected.
constexpr int kUb = -1;

/// Contiguous bytes of one operand: from the start of UB, or of the step's region of GM.
struct Piece {
  int64_t offset;
  int64_t bytes;
  uint8_t operand;    ///< Indexes Instruction::operands, for the space, the type and the buffer.
  uint8_t lane_bits;  ///< The width of a lane.
  uint8_t first_bit;  ///< Where the first lane starts in the first byte.
  /// A source that is one block, which each block of the run reads again, as in a broadcast.
  bool repeats = false;

  [[nodiscard]] int64_t end() const { return offset + bytes; }
};

/// How the bytes that a run writes depend on those that it reads.
enum class Flow : uint8_t {
  Lanes,     ///< Lane i on lane i of each source. With no source, it is a constant.
  Select,    ///< Lane i on bit i of source 0, and on source 1 if that is set, else on source 2.
  Mix,       ///< Every byte on every source byte. It may write nothing, as into a register.
  Extremum,  ///< As Mix, but a repeated element changes nothing: a maximum or a minimum.
  Filler,    ///< Copies of a row's first element, which DataCopyPad adds unasked.
  Junk,      ///< The bytes become arbitrary, as in a temporary.
};

/// Whether each lane that a run writes depends only on the same lane of its sources.
constexpr bool goes_by_lanes(Flow flow) { return flow == Flow::Lanes || flow == Flow::Select; }

/// A contiguous part of an instruction. The count form of a call has one.
struct Run {
  Flow flow;
  uint8_t source_count;
  int64_t lanes;
  Piece dst;
  std::array<Piece, 3> sources;

  [[nodiscard]] std::span<const Piece> reads() const { return {sources.data(), source_count}; }
  [[nodiscard]] bool has_repeating_source() const {
    return std::ranges::any_of(reads(), &Piece::repeats);
  }

  /// Calls `visit(run)` on runs that do the same, and of which no source repeats.
  template <class Visit>
  void each_plain(Visit visit) const {
    if (!has_repeating_source()) return visit(*this);
    Run plain = *this;
    for (int64_t done = 0; done < dst.bytes; done += kBlockBytes) {
      plain.dst.offset = dst.offset + done;
      plain.dst.bytes = std::min(kBlockBytes, dst.bytes - done);
      plain.lanes = plain.dst.bytes * 8 / dst.lane_bits;
      for (int i = 0; i < source_count; ++i) {
        plain.sources[i].offset = sources[i].offset + (sources[i].repeats ? 0 : done);
        plain.sources[i].bytes = plain.dst.bytes;
        plain.sources[i].repeats = false;
      }
      visit(plain);
    }
  }
};

/// A short elementwise call or load, in a form that can be executed again without decoding it.
struct PlainCall {
  simd::Kernel kernel = nullptr;  ///< Null for a load.
  int64_t dst = 0;
  int64_t bytes = 0;  ///< 0 if the call has no such form.
  int64_t filler_bytes = 0;
  std::array<int64_t, 3> sources{-1, -1, -1};

  bool operator==(const PlainCall&) const = default;
};

class VectorUnit;
struct Step;

/// Computes a step whose runs all lie inside UB. Returns what the call returns to the kernel.
using Routine = uint64_t (*)(const Step& step, VectorUnit& unit);

struct Step {
  const Instruction* instruction = nullptr;
  const char* name = "";  ///< The call, as the user wrote it.
  Pipe pipe = Pipe::Vector;
  int region = -1;  ///< The region of GM that a copy touches.
  abi::Atomic atomic = abi::Atomic::None;
  std::vector<Run> runs;  ///< In the order of execution.
  std::vector<Violation> violations;
  /// The boundary, in bytes, that each operand in UB must start on.
  std::array<uint8_t, abi::kMaxOperands> alignment{};
  int64_t scratch_bytes = 0;  ///< How much of the chip's fixed scratch area it overwrites.
  /// Blocks that have no run of their own because a source repeats. They count as work all the
  /// same.
  int64_t joined_blocks = 0;
  bool scalar_waits = false;  ///< The call holds the scalar pipe until its own pipe is idle.
  bool reads_first = false;   ///< Every run reads before any writes, as in a transpose in place.
  /// One run of `kernel` over `count` lanes, which changes no register but the mask.
  bool is_plain = false;

  /// The machine applies `kernel` to each Lanes or Select run, perhaps later and in parts. Without
  /// a kernel, it calls `routine` once. A step that only changes registers needs neither.
  simd::Kernel kernel = nullptr;
  simd::Params params{};
  Routine routine = nullptr;
  uint64_t result = 0;  ///< What the call returns, if it has no routine.

  /// Readies the step for `next`, keeping its storage.
  void reset(const Instruction& next) {
    instruction = &next;
    pipe = Pipe::Vector;
    region = -1;
    atomic = abi::Atomic::None;
    runs.clear();
    violations.clear();
    alignment.fill(32);
    scratch_bytes = joined_blocks = 0;
    scalar_waits = reads_first = is_plain = false;
    kernel = nullptr;
    routine = nullptr;
    result = 0;
  }

  /// The region of GM that a piece lies in, or kUb.
  [[nodiscard]] int region_of(const Piece& piece) const {
    return region != kUb && operand(piece).space == abi::Space::Gm ? region : kUb;
  }

  [[nodiscard]] const abi::Operand& operand(const Piece& piece) const {
    return instruction->operands[piece.operand];
  }
};

}  // namespace tilewright::machine
