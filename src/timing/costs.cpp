// What one instruction costs.
#include "timing/costs.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "machine/vector/support.h"
#include "tilewright_abi/vector_ops.h"

namespace tilewright::timing {
namespace {

using abi::LaneOp;
using machine::Flow;
using machine::Piece;
using machine::Run;

const VectorCost& lane_cost(LaneOp op) {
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

/// It sets the number of repeats. A temporary has none.
Piece widest_operand(const Run& run) {
  if (run.flow == Flow::Junk) return {};
  Piece widest = run.dst;
  for (const Piece& source : run.reads()) {
    if (source.bytes > widest.bytes) widest = source;
  }
  return widest;
}

}  // namespace

void add_row(Op& copy, int64_t offset, int64_t bytes) {
  constexpr auto kLine = static_cast<int64_t>(kLineBytes.value);
  const int64_t into_line = (offset % kLine + kLine) % kLine;
  const bool further_line = bytes > 0 && (into_line + bytes - 1) / kLine > (bytes - 1) / kLine;
  copy.amount += static_cast<float>(bytes);
  const auto blocks_left = static_cast<uint64_t>((bytes % kLine + kBlockBytes - 1) / kBlockBytes);
  copy.fixed += static_cast<float>(std::popcount(blocks_left) * kLine - bytes % kLine);
  if (further_line) copy.excess += kLine;
}

const VectorCost& cost_of(const abi::Instruction& instruction) {
  switch (instruction.family) {
    case abi::Family::Lanewise:
      return lane_cost(static_cast<LaneOp>(instruction.op));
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

bool banks_conflict(int64_t distance) {
  return distance != 0 && std::abs(distance) % (2 * kRepeatBytes) != kRepeatBytes;
}

const Run* run_with_two_sources(const machine::Step& step) {
  const auto run = std::ranges::find_if(
      step.runs, [](const Run& one) { return one.flow == Flow::Lanes && one.source_count >= 2; });
  return run == step.runs.end() ? nullptr : &*run;
}

int64_t repeats_of(const machine::Step& step) {
  int64_t bytes = 0;
  for (const Run& run : step.runs) bytes += widest_operand(run).bytes;
  const int64_t repeats = (bytes + kRepeatBytes - 1) / kRepeatBytes;
  // A repeat costs the same however few lanes its mask leaves.
  if (step.instruction->form == abi::Form::Count) return repeats;
  return std::max(repeats, std::min(step.instruction->repeats, std::ssize(step.runs)));
}

Op compute_op(const machine::Step& step) {
  int lane_bits = 0;
  for (const Run& run : step.runs)
    lane_bits = std::max<int>(lane_bits, widest_operand(run).lane_bits);
  const Run* pair = run_with_two_sources(step);
  const bool conflict =
      pair != nullptr && banks_conflict(pair->sources[0].offset - pair->sources[1].offset);
  const int64_t repeats = repeats_of(step);
  const VectorCost& cost = cost_of(*step.instruction);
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
