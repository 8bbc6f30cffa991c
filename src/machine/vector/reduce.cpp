// Decodes a reduction into the lanes that each of its results depends on.
#include "machine/vector/decoders.h"
#include "machine/vector/reduction.h"
#include "machine/violate.h"

namespace tilewright::machine {
namespace {

using abi::Fold;
using abi::ReduceOp;

/// Adds `piece` to what `result` depends on. A result of many pieces takes several runs, each of
/// which also reads the result so far.
void add_dependence(Step& step, Flow flow, const Piece& result, const Piece& piece, bool first) {
  if (!first) {
    Run& run = step.runs.back();
    Piece& last = run.sources[run.source_count - 1];
    if (last.end() == piece.offset) {
      last.bytes += piece.bytes;
    } else if (run.source_count < run.sources.size()) {
      run.sources[run.source_count++] = piece;
    } else {
      step.runs.push_back({flow, 2, 1, result, {result, piece}});
    }
    return;
  }
  Run& run = append_run(step, flow, 1, result);
  run.sources[run.source_count++] = piece;
}

void add_result_runs(Step& step, const Reduction& r) {
  const Flow flow = r.fold == Fold::Sum ? Flow::Mix : Flow::Extremum;
  const bool whole = r.op == ReduceOp::Tensor;
  if (whole && is_contiguous(r.lanes, {&r.source, 1})) {
    add_dependence(step, flow, r.result(0, 0), r.source.piece(0, 0, r.lanes.extent()), true);
    return;
  }
  for (int64_t repeat = 0; repeat < r.lanes.walked_repeats(); ++repeat) {
    int32_t current = whole && repeat > 0 ? 0 : -1;
    const auto fill_upto = [&](int32_t index) {
      for (int32_t gap = current + 1; r.fills_gaps && gap < index; ++gap) {
        append_run(step, flow, 1, r.result(repeat, gap));
      }
    };
    r.each_piece(repeat, r.group, [&](Span span, const Piece& piece) {
      const int32_t index = r.index_of(span.begin);
      fill_upto(index);
      add_dependence(step, flow, r.result(whole ? 0 : repeat, index), piece, index != current);
      current = index;
    });
    fill_upto(r.results());
  }
}

/// The first round leaves one result for each repeat in the temporary, which may hold `dst` too.
void clobber_temporary(Step& step, const Reduction& r, bool by_repeats) {
  // A single repeat's extremum also goes through it, to be parted from its index.
  const bool parts = by_repeats && r.fold != Fold::Sum && r.report == abi::Report::Value;
  if (r.op != ReduceOp::Tensor || r.sequential || (r.lanes.repeats() < 2 && !parts)) {
    return;
  }
  const int64_t bytes = r.lanes.repeats() * r.size * (r.fold == Fold::Sum ? 1 : 2);
  const Piece temporary = piece_of(r.instruction, abi::kTemporary, 0, bytes);
  const Piece dst = r.result(0, 0);
  const auto clobber = [&](int64_t begin, int64_t end) {
    if (begin < end) {
      step.runs.push_back(
          {Flow::Junk, 0, end - begin, {begin, end - begin, abi::kTemporary, 8, 0}});
    }
  };
  clobber(temporary.offset, std::min(temporary.end(), dst.offset));
  clobber(std::max(temporary.offset, dst.end()), temporary.end());
}

void check_report(Step& step, const Soc& soc, const Reduction& r) {
  constexpr const char* kNames[] = {"ORDER_VALUE_INDEX", "ORDER_INDEX_VALUE", "ORDER_ONLY_VALUE",
                                    "ORDER_ONLY_INDEX"};
  const auto report = static_cast<unsigned>(r.report) % 4;
  if (r.op == ReduceOp::Repeat && r.fold != Fold::Sum &&
      (chip::kReduceOrders[soc.arch] >> report & 1) == 0) {
    violate<Rule::ReduceOrderNotOnChip>(step, Severity::Error, soc.name, step.name, kNames[report]);
  }
}

void check_arguments(Step& step, const VectorUnit& unit, const Reduction& r) {
  const Instruction& call = r.instruction;
  check_mask(step, unit.registers, r.per_repeat);
  const int least = chip::kLeastReduceStride[unit.soc->arch];
  if (r.op != ReduceOp::Tensor && call.operands[0].stride < least) {
    violate<Rule::ArgumentOutOfRange>(step, Severity::Warning, step.name, "dstRepStride", 0, least,
                                      UINT16_MAX);
  }
  if (call.form == abi::Form::Count && call.count == 0) {
    violate<Rule::ArgumentOutOfRange>(step, Severity::Warning, step.name, "count", 0, 1,
                                      unit.soc->ub_limit / r.size);
  }
}

/// The last round of ReduceMax and ReduceMin picks the values among the results of the round
/// before.
Mask mask_after_extremum(const Reduction& r) {
  if (r.lanes.repeats() == 1) return prefix_mask(r.lanes.extent());
  int64_t results = r.lanes.repeats();
  while (2 * results > r.per_repeat) results = (2 * results + r.per_repeat - 1) / r.per_repeat;
  constexpr uint64_t kEvenLanes = 0x5555'5555'5555'5555;
  const Mask pairs = prefix_mask(2 * results);
  return {pairs[0] & kEvenLanes, pairs[1] & kEvenLanes};
}

}  // namespace

void decode_reduce(Step& step, VectorUnit& unit) {
  const Instruction& instruction = *step.instruction;
  step.name = instruction.name;
  const DType type = instruction.operands[1].type;
  // The 910's pages list float16 alone, but its code has float32 too.
  require_support(step, *unit.soc, kReduceSupport, type,
                  type == DType::Float32 ? Severity::Warning : Severity::Error);
  if (!supports(kReduceSupport, Arch::A2, type)) {
    return;
  }
  load_mask(instruction, unit.registers);
  const Reduction r(instruction, unit);
  if (r.op != ReduceOp::Tensor && !unit.registers.counter_mode) {
    narrow_repeats(step);
  }
  check_report(step, *unit.soc, r);
  check_arguments(step, unit, r);
  step.alignment[0] =
      static_cast<uint8_t>(std::min<int64_t>(r.result_bytes() * r.results(), kBlockBytes));
  if (r.sequential) {
    step.alignment[abi::kTemporary] = 1;
  }
  if (r.lanes.repeats() > 0) {
    add_result_runs(step, r);
    const bool by_repeats = chip::kCountsByRepeats[unit.soc->arch];
    clobber_temporary(step, r, by_repeats);
    if (by_repeats && r.fold != Fold::Sum && instruction.form == abi::Form::Count) {
      unit.registers.mask = mask_after_extremum(r);
    }
    step.scalar_waits = r.sequential;
    step.routine = run_reduction;
  }
}

}  // namespace tilewright::machine
