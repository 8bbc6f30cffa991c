// What one instruction costs.
#include "timing/costs.h"

#include <algorithm>

#include "machine/vector/support.h"
#include "tilewright_abi/vector_ops.h"

namespace tilewright::timing {
namespace {

using abi::LaneOp;
using machine::Flow;
using machine::Piece;
using machine::Run;

const VectorCost& cost_of(LaneOp op) {
  switch (op) {
    case LaneOp::Add:
    case LaneOp::Sub:
    case LaneOp::Mul:
    case LaneOp::Max:
    case LaneOp::Min:
    case LaneOp::Adds:
    case LaneOp::Muls:
    case LaneOp::Abs:
    case LaneOp::Reciprocal:
    case LaneOp::Cast:
      return kPlainCost;
    case LaneOp::Div:
    case LaneOp::Exp:
    case LaneOp::Ln:
    case LaneOp::Sqrt:
      return kSlowCost;
    case LaneOp::Sigmoid:
      return kSigmoidCost;
    case LaneOp::Tanh:
      return kTanhCost;
    case LaneOp::Erf:
      return kErfCost;
    default:
      if (!machine::lane_call(op).has(machine::kHighLevel)) return kLikePlainCost;
      return machine::lane_call(op).has(machine::kFewSteps) ? kLikeReduceCost : kLikeTanhCost;
  }
}

/// UB has 16 bank groups of 32 bytes, and a repeat reads 8 of them from each source.
bool sources_conflict(const Run& run) {
  if (run.flow != Flow::Lanes || run.source_count < 2) return false;
  const int64_t distance = std::abs(run.sources[0].offset - run.sources[1].offset);
  return distance != 0 && distance % (2 * kRepeatBytes) != kRepeatBytes;
}

}  // namespace

void add_row(Op& copy, int64_t offset, int64_t bytes) {
  constexpr auto kLine = static_cast<int64_t>(kLineBytes.value);
  const int64_t into_line = (offset % kLine + kLine) % kLine;
  const bool further_line = bytes > 0 && (into_line + bytes - 1) / kLine > (bytes - 1) / kLine;
  copy.amount += static_cast<float>(bytes);
  copy.fixed +=
      static_cast<float>(std::max(0.0, kLeastRowBytes.value - static_cast<double>(bytes)));
  if (further_line) copy.excess += kLine;
}

const VectorCost& cost_of(const abi::Instruction& instruction) {
  switch (instruction.family) {
    case abi::Family::Lanewise:
      return cost_of(static_cast<LaneOp>(instruction.op));
    case abi::Family::Reduce:
      return kReduceCost;
    case abi::Family::Arrange:
      return kLikeReduceCost;
    case abi::Family::Compound:
      return kLikeTanhCost;
    default:
      return kLikePlainCost;
  }
}

Op compute_op(const machine::Step& step) {
  // The widest operand sets the number of repeats.
  int64_t bytes = 0;
  int lane_bits = 0;
  bool conflict = false;
  for (const Run& run : step.runs) {
    if (run.flow == Flow::Junk) continue;
    Piece widest = run.dst;
    for (int i = 0; i < run.source_count; ++i) {
      if (run.sources.at(i).bytes > widest.bytes) widest = run.sources.at(i);
    }
    bytes += widest.bytes;
    lane_bits = std::max<int>(lane_bits, widest.lane_bits);
    conflict = conflict || sources_conflict(run);
  }
  const abi::Instruction& instruction = *step.instruction;
  int64_t repeats = (bytes + kRepeatBytes - 1) / kRepeatBytes;
  // A repeat costs the same however few lanes its mask leaves.
  if (instruction.form != abi::Form::Count) {
    repeats = std::max(repeats, std::min(instruction.repeats, std::ssize(step.runs)));
  }
  const VectorCost& cost = cost_of(instruction);
  const auto times = [repeats](double cycles) {
    return static_cast<float>(cycles * static_cast<double>(repeats));
  };
  return {.kind = Op::Kind::Compute,
          .pipe = Pipe::Vector,
          .fixed = static_cast<float>(cost.call),
          .amount = times(lane_bits > 16 ? cost.wide_repeat : cost.narrow_repeat),
          .excess = conflict ? times(kBankConflictCycles.value) : 0};
}

}  // namespace tilewright::timing
