// Decodes Family::Compound: the high-level calls that work on whole rows.
#include <iterator>

#include "machine/vector/compound_rows.h"
#include "machine/vector/decoders.h"
#include "machine/vector/row_calls.h"
#include "machine/violate.h"
#include "tilewright_abi/arrange_ops.h"
#include "tilewright_abi/temporaries.h"

namespace tilewright::machine {
namespace {

using abi::CompoundOp;

int64_t pitch_of(const RunList& runs) { return runs.call.rows.pitch; }

bool along_columns(const RunList& runs) { return runs.call.rows.along_columns; }

Piece row_of(const RunList& runs, int operand, int64_t row) {
  return runs.elements(operand, row * pitch_of(runs), runs.call.count);
}

Piece block_of(const RunList& runs, int operand, int64_t row) {
  return runs.bytes(operand, row * kBlockBytes, kBlockBytes);
}

template <class Visit>
void each_row(RunList& runs, Visit visit) {
  for (int64_t row = 0; row < runs.call.repeats && runs.inside(); ++row) visit(row);
}

/// The padding of a row takes part in no sum, but is written like the data.
void add_padding(RunList& runs, int64_t row, bool with_operand_2 = false) {
  const int64_t count = pitch_of(runs) - runs.call.count;
  if (count <= 0) return;
  const auto padding = [&](int operand) {
    return runs.elements(operand, row * pitch_of(runs) + runs.call.count, count);
  };
  runs.add(Flow::Lanes, padding(0), {padding(1), padding(with_operand_2 ? 2 : 1)});
}

/// The toolkit's figure may be generous, so only less than half of it is an error.
void use_folding_temporary(RunList& runs, bool adds) {
  const int64_t least = abi::reduction_temporary(runs.call.repeats, runs.call.count, runs.size(1),
                                                 adds, !along_columns(runs));
  runs.use_temporary(kBlockBytes, least,
                     runs.call.temporary_bytes < least / 2 ? Severity::Error : Severity::Warning);
}

void describe_reduction(RunList& runs) {
  const auto op = static_cast<CompoundOp>(runs.call.op);
  const bool picks = compound_calls()[runs.call.op].has(kPicks);
  const Piece results = row_of(runs, 0, 0);
  each_row(runs, [&](int64_t row) {
    const Piece source = row_of(runs, 1, row);
    if (!along_columns(runs)) {
      runs.add(picks ? Flow::Extremum : Flow::Mix, runs.elements(0, row, 1), {source});
    } else if (row == 0) {
      runs.add(Flow::Lanes, results, {source});
    } else {
      runs.add(Flow::Lanes, results, {results, source});
    }
  });
  runs.step.alignment[0] = static_cast<uint8_t>(along_columns(runs) ? kBlockBytes : runs.size(0));
  // One instruction reduces a row that fits a repeat, or two rows, and needs no room of its own.
  if (along_columns(runs) ? runs.call.repeats <= 2 : results.bytes <= kRepeatBytes) return;
  if (runs.call.rows.reuses_source) {
    each_row(runs, [&](int64_t row) {
      if (!intersect(row_of(runs, 1, row), runs.step.runs.front().dst)) {
        runs.add(Flow::Junk, row_of(runs, 1, row), {});
      }
    });
  } else if (op == CompoundOp::Sum) {
    runs.use_temporary(kBlockBytes, abi::sum_temporary(runs.call.count, runs.size(1)),
                       Severity::Error);
  } else if (op >= CompoundOp::ReduceSum && op <= CompoundOp::ReduceMin) {
    use_folding_temporary(runs, !picks);
  } else {
    runs.use_temporary(kBlockBytes);
  }
}

void describe_cumulative_sum(RunList& runs) {
  const int64_t columns = runs.call.count;
  const int64_t step = along_columns(runs) ? columns : 1;
  for (int64_t at = 0; at < runs.call.repeats * columns && runs.inside(); at += step) {
    const Piece source = runs.elements(1, at, step);
    const bool starts = along_columns(runs) ? at == 0 : at % columns == 0;
    runs.add(Flow::Lanes, runs.elements(0, at, step),
             {source, starts ? source : runs.elements(0, at - step, step)});
  }
  if (runs.has(2) && along_columns(runs)) {
    runs.add(Flow::Lanes, row_of(runs, 2, 0), {row_of(runs, 0, runs.call.repeats - 1)});
  } else if (runs.has(2)) {
    each_row(runs, [&](int64_t row) {
      runs.add(Flow::Lanes, runs.elements(2, row, 1),
               {runs.elements(0, (row + 1) * columns - 1, 1)});
    });
  }
  runs.forbid_overlap();
  if (along_columns(runs)) return;
  runs.use_temporary(kBlockBytes, abi::row_cumsum_temporary(1, columns, runs.size(1)).least,
                     Severity::Error);
}

void describe_softmax(RunList& runs) {
  each_row(runs, [&](int64_t row) {
    const Piece source = row_of(runs, 1, row);
    if (runs.has(2)) {
      runs.add(Flow::Mix, block_of(runs, 2, row), {source});
      runs.add(Flow::Extremum, block_of(runs, 3, row), {source});
    }
    runs.add(Flow::Mix, row_of(runs, 0, row), {source});
    add_padding(runs, row);
  });
  runs.use_temporary(kBlockBytes, abi::softmax_temporary(1, pitch_of(runs), runs.size(1)).least,
                     Severity::Error);
}

void describe_simple_softmax(RunList& runs) {
  each_row(runs, [&](int64_t row) {
    const auto statistic = [&](int operand) {
      return runs.bytes(operand, row * kBlockBytes, runs.size(operand));
    };
    runs.add(Flow::Mix, row_of(runs, 0, row), {row_of(runs, 1, row), statistic(2), statistic(3)});
    add_padding(runs, row);
  });
}

void describe_softmax_gradient(RunList& runs) {
  const bool sums_only = runs.call.rows.sums_only;
  each_row(runs, [&](int64_t row) {
    runs.add(Flow::Mix, sums_only ? block_of(runs, 0, row) : row_of(runs, 0, row),
             {row_of(runs, 1, row), row_of(runs, 2, row)});
    if (!sums_only) add_padding(runs, row, true);
  });
  runs.use_temporary(kBlockBytes);
}

void describe_moments(RunList& runs) {
  each_row(runs, [&](int64_t row) {
    runs.add(Flow::Mix, runs.elements(0, row, 1), {row_of(runs, 1, row)});
    runs.add(Flow::Mix, runs.elements(2, row, 1), {row_of(runs, 1, row)});
  });
}

void describe_normalization(RunList& runs) {
  each_row(runs, [&](int64_t row) {
    const Piece dst = row_of(runs, 0, row);
    runs.add(Flow::Mix, dst, {row_of(runs, 1, row)});
    for (const int weights : {2, 3}) {
      if (runs.has(weights)) runs.add(Flow::Lanes, dst, {dst, row_of(runs, weights, 0)});
    }
    add_padding(runs, row);
  });
  // LayerNorm has forms that need less than GetLayerNormMaxMinTmpSize says, but none less than
  // this.
  runs.use_temporary(kBlockBytes, abi::rms_norm_temporary(1, pitch_of(runs), runs.size(1)).least,
                     static_cast<CompoundOp>(runs.call.op) == CompoundOp::RmsNorm
                         ? Severity::Error
                         : Severity::Warning);
}

void describe_top(RunList& runs) {
  const int64_t k = runs.call.rows.k;
  if (k < 1 || k > runs.call.count) {
    runs.unit.not_modelled(PhraseId::TopKOutOfRange);
  }
  each_row(runs, [&](int64_t row) {
    const auto part = [&](int operand, int64_t count) {
      return runs.elements(operand, row * top_pitch(runs.call, operand), count);
    };
    const Piece source = row_of(runs, 1, row);
    runs.add(Flow::Mix, part(0, k), {source});
    runs.add(Flow::Mix, part(2, k), {source, runs.has(3) ? part(3, runs.call.count) : source});
  });
  runs.forbid_overlap();
  runs.use_temporary(kBlockBytes);
}

constexpr Severity kMayWork = Severity::Warning;
constexpr Types kFloat = types_of(DType::Float32);
constexpr Types kTruths = types_of(DType::Float32, DType::UInt8);

// clang-format off
constexpr RowCall kCompoundCalls[] = {
  //                                                                       910 310P     310B     A2
  {"Sum",           describe_reduction,        reduce_matrix,    kMayWork, {0, kFloats, 0,       kFloats}},
  {"Mean",          describe_reduction,        reduce_matrix,    kMayWork, {0, kFloats, 0,       kFloats}},
  {"ReduceSum<Pattern>", describe_reduction, reduce_matrix, kMayWork, {0, 0,      0,       kFloat}},
  {"ReduceMean",    describe_reduction,        reduce_matrix,    kMayWork, {0, 0,       0,       kFloat}},
  {"ReduceMax<Pattern>", describe_reduction, reduce_matrix, kMayWork, {0, 0,      0,       kFloats}, kPicks},
  {"ReduceMin<Pattern>", describe_reduction, reduce_matrix, kMayWork, {0, 0,      0,       kFloats}, kPicks},
  {"ReduceProd",    describe_reduction,        reduce_matrix,    kMayWork, {0, 0,       0,       kFloat}},
  {"ReduceAny",     describe_reduction,        reduce_matrix,    kMayWork, {0, 0,       0,       kTruths}, kPicks},
  {"ReduceAll",     describe_reduction,        reduce_matrix,    kMayWork, {0, 0,       0,       kTruths}, kPicks},
  {"CumSum",        describe_cumulative_sum,   sum_cumulatively, kMayWork, {0, kFloats, 0,       kFloats}},
  {"SoftMax",       describe_softmax,          softmax_rows,     kMayWork, {0, kFloats, kFloats, kFloats}},
  {"LogSoftMax",    describe_softmax,          softmax_rows,     kMayWork, {0, kFloats, 0,       kFloats}},
  {"SimpleSoftMax", describe_simple_softmax,   softmax_rows,     kMayWork, {0, kFloats, kFloats, kFloats}},
  {"SoftmaxGrad",   describe_softmax_gradient, softmax_gradient, kMayWork, {0, kFloats, kFloats, kFloats}},
  {"LayerNorm",     describe_moments,          find_moments,     kMayWork, {0, kFloats, 0,       kFloats}},
  {"LayerNorm",     describe_normalization,    normalize_rows,   kMayWork, {0, kFloats, 0,       kFloats}},
  {"RmsNorm",       describe_normalization,    normalize_rows,   kMayWork, {0, kFloats, 0,       kFloats}},
  {"TopK",          describe_top,              find_top,         kMayWork, {0, kFloats, 0,       kFloats}},
};
// clang-format on
static_assert(std::size(kCompoundCalls) == static_cast<size_t>(CompoundOp::TopK) + 1);

}  // namespace

std::span<const RowCall> compound_calls() { return kCompoundCalls; }

void decode_compound(Step& step, VectorUnit& unit) {
  const Instruction& instruction = *step.instruction;
  const RowCall& call = kCompoundCalls[instruction.op];
  step.name = call.name;
  const DType type = instruction.operands[1].type;
  require_support(step, *unit.soc, call.support, type, call.if_unsupported);
  // The arithmetic is in float, which would round anything wider.
  if (type != DType::Float32 && bits_of(type) != 8 && bits_of(type) != 16) {
    unit.not_modelled(PhraseId::RowsOfWideType);
  }
  if (instruction.repeats <= 0 || instruction.count <= 0) return;
  RunList runs(step, unit);
  if (instruction.repeats > 1 && pitch_of(runs) == 0) {
    unit.not_modelled(PhraseId::RowsOfNoLength);
  }
  if (instruction.repeats > 1 && pitch_of(runs) * runs.size(1) % kBlockBytes != 0) {
    violate<Rule::RowsNotPadded>(step, Severity::Warning, step.name);
  }
  call.describe(runs);
  step.routine = call.routine;
  unit.registers.reset_mask();
}

}  // namespace tilewright::machine
