// Decodes and computes sums, maxima and minima: of pairs, blocks, repeats or a whole tensor.
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "machine/vector/decoders.h"
#include "machine/vector/lanewise.h"
#include "simd/kernels.h"
#include "simd/series.h"

namespace tilewright::machine {
namespace {

using abi::Fold;
using abi::Form;
using abi::ReduceOp;
using abi::Report;

/// What the decoder and the routine both need to know of a reduction.
class Reduction {
 public:
  Reduction(const Instruction& instruction, const VectorUnit& unit)
      : instruction(instruction),
        op(static_cast<ReduceOp>(instruction.op)),
        fold(static_cast<Fold>(instruction.mode & 0xFFU)),
        report(fold == Fold::Sum ? Report::Value : static_cast<Report>(instruction.mode >> 8U)),
        type(instruction.operands[1].type),
        size(size_of(type)),
        per_repeat(per_repeat_of(type, type)),
        lanes(lanes_of(instruction, unit.registers, per_repeat,
                       op == ReduceOp::Tensor ? std::max<int64_t>(instruction.repeats, 0)
                                              : static_cast<uint8_t>(instruction.repeats))),
        source(walk_of(instruction, 1, per_repeat)),
        fills_gaps(unit.soc->arch == Arch::A310B),
        sequential(unit.soc->arch == Arch::A2 && op == ReduceOp::Tensor && fold == Fold::Sum &&
                   (instruction.form == Form::Count || instruction.form == Form::Register)) {}

  /// The lanes that make one result, within a repeat.
  [[nodiscard]] int32_t group() const {
    return op == ReduceOp::Pair ? 2 : op == ReduceOp::Block ? source.per_block() : per_repeat;
  }

  [[nodiscard]] int64_t result_bytes() const {
    return report == Report::Value ? size : report == Report::Index ? 4 : 2 * size;
  }

  [[nodiscard]] Piece result(int64_t repeat, int32_t index) const {
    const int64_t place = repeat * instruction.operands[0].stride * (per_repeat / group()) + index;
    return piece_of(instruction, 0, place * result_bytes(), result_bytes());
  }

  /// Calls `visit(span, piece)` for each contiguous part of a repeat that makes one result.
  template <class Visit>
  void each_piece(int64_t repeat, int32_t grain, Visit visit) const {
    lanes.each_span(repeat, std::min(grain, grain_of({&source, 1}, per_repeat)), [&](Span span) {
      visit(span, source.piece(repeat, span.begin, span.end - span.begin));
    });
  }

  /// Calls `visit(index)` for each result of a repeat that is written.
  template <class Visit>
  void each_result(int64_t repeat, Visit visit) const {
    int32_t next = 0;
    const auto upto = [&](int32_t first, int32_t last) {
      for (next = std::max(next, first); next <= last; ++next) {
        visit(next);
      }
    };
    if (fills_gaps) {
      upto(0, per_repeat / group() - 1);
    }
    lanes.each_span(repeat, per_repeat,
                    [&](Span span) { upto(span.begin / group(), (span.end - 1) / group()); });
  }

  const Instruction& instruction;
  ReduceOp op;
  Fold fold;
  Report report;
  DType type;
  int64_t size;
  int32_t per_repeat;
  Lanes lanes;
  Walk source;
  bool fills_gaps;  ///< A result none of whose lanes is chosen is written all the same.
  bool sequential;  ///< The repeats' sums are added one by one, with no temporary.
};

// Computing.

float identity_of(Fold fold) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  return fold == Fold::Sum ? 0 : fold == Fold::Max ? -kInfinity : kInfinity;
}

/// The source's lanes as floats. Those that are not chosen change no result.
void stage(const Reduction& r, const std::byte* ub, std::vector<float>& values) {
  values.assign(r.lanes.walked_repeats() * r.per_repeat + simd::kFoldSlack, identity_of(r.fold));
  for (int64_t repeat = 0; repeat < r.lanes.walked_repeats(); ++repeat) {
    r.each_piece(repeat, r.per_repeat, [&](Span span, const Piece& piece) {
      simd::convert(DType::Float32, &values[repeat * r.per_repeat + span.begin], r.type,
                    ub + piece.offset, span.end - span.begin);
    });
  }
}

/// Folds each `group` of the first `count` values into one, as a tree of neighbours.
void fold_groups(float* values, int64_t count, int64_t group, simd::Folding folding) {
  for (; group > 1; group /= 2) {
    values[count] = identity_of(folding.fold);
    count = (count + 1) / 2;
    simd::fold_pairs(values, count, folding);
  }
}

float fold_all(float* values, int64_t count, bool sequential, simd::Folding folding) {
  if (!sequential) {
    fold_groups(values, count, static_cast<int64_t>(std::bit_ceil<uint64_t>(count)), folding);
    return values[0];
  }
  float total = values[0];
  for (int64_t i = 1; i < count; ++i) {
    total += values[i];
    if (folding.half) {
      uint16_t bits = 0;
      simd::convert(DType::Float16, &bits, DType::Float32, &total, 1, folding.saturate_half);
      simd::convert(DType::Float32, &total, DType::Float16, &bits, 1);
    }
  }
  return total;
}

/// The first chosen lane of a repeat that holds `value`. `lanes` are that repeat's.
uint32_t index_in(const Reduction& r, int64_t repeat, const float* lanes, float value) {
  int32_t found = -1;
  r.lanes.each_span(repeat, r.per_repeat, [&](Span span) {
    for (int32_t lane = span.begin; found < 0 && lane < span.end; ++lane) {
      found = lanes[lane] == value || std::isnan(lanes[lane]) ? lane : -1;
    }
  });
  return std::max(found, 0);
}

void write_result(const Reduction& r, std::byte* at, uint32_t value, uint32_t index) {
  if (r.report == Report::Index) {
    std::memcpy(at, &index, sizeof(index));
    return;
  }
  std::memcpy(at, r.report == Report::IndexValue ? &index : &value, r.size);
  if (r.report != Report::Value) {
    std::memcpy(at + r.size, r.report == Report::IndexValue ? &value : &index, r.size);
  }
}

/// Computes a reduction in buffers that it keeps from call to call.
class Folder {
 public:
  void run(const Reduction& r, VectorUnit& unit) {
    folding_ = {r.fold, r.type == DType::Float16, saturates_half(unit)};
    stage(r, unit.ub(), lanes_);
    results_ = lanes_;
    fold_groups(results_.data(), r.lanes.walked_repeats() * r.per_repeat, r.group(), folding_);
    if (r.op != ReduceOp::Tensor) {
      write_each(r, unit.ub());
    }
    if (r.op == ReduceOp::Repeat || r.op == ReduceOp::Tensor) {
      fold_repeats(r, unit);
    }
  }

 private:
  [[nodiscard]] uint32_t bits(const Reduction& r, float value) const {
    uint32_t result = 0;
    simd::convert(r.type, &result, DType::Float32, &value, 1, folding_.saturate_half);
    return result;
  }

  void write_each(const Reduction& r, std::byte* ub) const {
    const int32_t results = r.per_repeat / r.group();
    for (int64_t repeat = 0; repeat < r.lanes.walked_repeats(); ++repeat) {
      r.each_result(repeat, [&](int32_t i) {
        const float value = results_[repeat * results + i];
        const uint32_t index = r.report == Report::Value
                                   ? 0
                                   : index_in(r, repeat, &lanes_[repeat * r.per_repeat], value);
        write_result(r, ub + r.result(repeat, i).offset, bits(r, value), index);
      });
    }
  }

  /// The result of all repeats, which a register keeps too.
  void fold_repeats(const Reduction& r, VectorUnit& unit) {
    const int64_t repeats = r.lanes.walked_repeats();
    totals_.assign(results_.begin(), results_.begin() + repeats + simd::kFoldSlack);
    const float total =
        fold_all(totals_.data(), repeats,
                 r.sequential || (r.op == ReduceOp::Repeat && r.fold == Fold::Sum), folding_);
    uint32_t index = 0;
    if (r.fold == Fold::Sum) {
      unit.registers.sum = bits(r, total);
    } else {
      int64_t repeat = 0;
      while (repeat + 1 < repeats && results_[repeat] != total && !std::isnan(results_[repeat])) {
        ++repeat;
      }
      index = repeat * r.per_repeat + index_in(r, repeat, &lanes_[repeat * r.per_repeat], total);
      unit.registers.extremum = bits(r, total) | uint64_t{index} << 32U;
    }
    if (r.op == ReduceOp::Tensor) {
      write_result(r, unit.ub() + r.result(0, 0).offset, bits(r, total), index);
    }
  }

  simd::Folding folding_{};
  std::vector<float> lanes_;
  std::vector<float> results_;
  std::vector<float> totals_;
};

uint64_t run_reduction(const Step& step, VectorUnit& unit) {
  thread_local Folder folder;
  folder.run(Reduction(*step.instruction, unit), unit);
  return 0;
}

// Decoding.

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
  step.runs.push_back({flow, 1, 1, result, {piece}});
}

void add_result_runs(Step& step, const Reduction& r) {
  const Flow flow = r.fold == Fold::Sum ? Flow::Mix : Flow::Extremum;
  const bool whole = r.op == ReduceOp::Tensor;
  if (whole && r.instruction.form == Form::Count) {
    add_dependence(step, flow, r.result(0, 0), r.source.piece(0, 0, r.lanes.extent()), true);
    return;
  }
  for (int64_t repeat = 0; repeat < r.lanes.walked_repeats(); ++repeat) {
    int32_t current = whole && repeat > 0 ? 0 : -1;
    const auto fill_upto = [&](int32_t index) {
      for (int32_t gap = current + 1; r.fills_gaps && gap < index; ++gap) {
        step.runs.push_back({flow, 0, 1, r.result(repeat, gap)});
      }
    };
    r.each_piece(repeat, r.group(), [&](Span span, const Piece& piece) {
      const int32_t index = span.begin / r.group();
      fill_upto(index);
      add_dependence(step, flow, r.result(whole ? 0 : repeat, index), piece, index != current);
      current = index;
    });
    fill_upto(r.per_repeat / r.group());
  }
}

/// The first round leaves one result for each repeat in the temporary, which may hold `dst` too.
void spoil_temporary(Step& step, const Reduction& r) {
  if (r.op != ReduceOp::Tensor || r.sequential || r.lanes.repeats() < 2) {
    return;
  }
  const int64_t bytes = r.lanes.repeats() * r.size * (r.fold == Fold::Sum ? 1 : 2);
  const Piece temporary = piece_of(r.instruction, abi::kTemporary, 0, bytes);
  const Piece dst = r.result(0, 0);
  const auto spoil = [&](int64_t begin, int64_t end) {
    if (begin < end) {
      step.runs.push_back(
          {Flow::Junk, 0, end - begin, {begin, end - begin, abi::kTemporary, 8, 0}});
    }
  };
  spoil(temporary.offset, std::min(temporary.end(), dst.offset));
  spoil(std::max(temporary.offset, dst.end()), temporary.end());
}

void check_report(Step& step, const Soc& soc, const Reduction& r) {
  constexpr const char* kNames[] = {"ORDER_VALUE_INDEX", "ORDER_INDEX_VALUE", "ORDER_ONLY_VALUE",
                                    "ORDER_ONLY_INDEX"};
  constexpr unsigned kReports[] = {0b0001, 0b0011, 0b0101, 0b1111};  // In the order of Arch.
  const auto report = static_cast<unsigned>(r.report) % 4;
  if (r.op == ReduceOp::Repeat && r.fold != Fold::Sum &&
      (kReports[static_cast<size_t>(soc.arch) % 4] >> report & 1U) == 0) {
    add_unsupported(step, soc, Severity::Error, std::string(step.name) + " with " + kNames[report],
                    "every chip has ORDER_VALUE_INDEX");
  }
}

}  // namespace

void decode_reduce(Step& step, VectorUnit& unit) {
  const Instruction& instruction = *step.instruction;
  step.name = static_cast<const char*>(instruction.extra);
  const DType type = instruction.operands[1].type;
  require_support(step, *unit.soc, kReduceSupport, type);
  if (!supports(kReduceSupport, Arch::A2, type)) {
    return;
  }
  load_mask(instruction, unit.registers);
  const Reduction r(instruction, unit);
  if (r.op != ReduceOp::Tensor && !unit.registers.counter_mode) {
    narrow_repeats(step);
  }
  check_report(step, *unit.soc, r);
  step.alignment[0] = static_cast<uint8_t>(
      std::min<int64_t>(r.result_bytes() * (r.per_repeat / r.group()), kBlockBytes));
  if (r.sequential) {
    step.alignment[abi::kTemporary] = 1;
  }
  if (r.lanes.repeats() > 0) {
    add_result_runs(step, r);
    spoil_temporary(step, r);
    step.scalar_waits = r.sequential;
    step.routine = run_reduction;
  }
}

}  // namespace tilewright::machine
