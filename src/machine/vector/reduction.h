// A sum, maximum or minimum of pairs, blocks, repeats or a whole tensor.
#pragma once

#include "machine/vector/lanewise.h"

namespace tilewright::machine {

/// What the decoder and the routine both need to know of a reduction.
class Reduction {
 public:
  Reduction(const Instruction& instruction, const VectorUnit& unit)
      : instruction(instruction),
        op(static_cast<abi::ReduceOp>(instruction.op)),
        fold(instruction.reduce.fold),
        report(fold == abi::Fold::Sum ? abi::Report::Value : instruction.reduce.report),
        type(instruction.operands[1].type),
        size(size_of(type)),
        per_repeat(per_repeat_of(type, type)),
        lanes(lanes_of(instruction, unit.registers, per_repeat,
                       op == abi::ReduceOp::Tensor ? std::max<int64_t>(instruction.repeats, 0)
                                                   : static_cast<uint8_t>(instruction.repeats))),
        source(walk_of(instruction, 1, per_repeat)),
        group(op == abi::ReduceOp::Pair    ? 2
              : op == abi::ReduceOp::Block ? source.per_block()
                                           : per_repeat),
        fills_gaps(chip::kReductionsFillGaps[unit.soc->arch]),
        sequential(
            chip::kSumsRepeatsInOrder[unit.soc->arch] && op == abi::ReduceOp::Tensor &&
            fold == abi::Fold::Sum &&
            (instruction.form == abi::Form::Count || instruction.form == abi::Form::Register)) {}

  /// Which result of its repeat a lane goes into.
  [[nodiscard]] int32_t index_of(int32_t lane) const {
    return lane >> std::countr_zero<unsigned>(group);
  }
  [[nodiscard]] int32_t results() const { return index_of(per_repeat); }

  [[nodiscard]] int64_t result_bytes() const {
    return report == abi::Report::Value ? size : report == abi::Report::Index ? 4 : 2 * size;
  }

  [[nodiscard]] Piece result(int64_t repeat, int32_t index) const {
    const int64_t place = repeat * instruction.operands[0].stride * results() + index;
    return {instruction.operands[0].address + place * result_bytes(), result_bytes(), 0,
            source.lane_bits, 0};
  }

  /// Calls `visit(span, piece)` for each contiguous part of a repeat that makes one result.
  template <class Visit>
  void each_piece(int64_t repeat, int32_t grain, Visit visit) const {
    lanes.each_span(
        repeat, source.block_stride == 256 ? grain : std::min(grain, source.per_block()),
        [&](Span span) { visit(span, source.piece(repeat, span.begin, span.end - span.begin)); });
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
      upto(0, results() - 1);
    }
    lanes.each_span(repeat, per_repeat,
                    [&](Span span) { upto(index_of(span.begin), index_of(span.end - 1)); });
  }

  const Instruction& instruction;
  abi::ReduceOp op;
  abi::Fold fold;
  abi::Report report;
  DType type;
  int64_t size;
  int32_t per_repeat;
  Lanes lanes;
  Walk source;
  int32_t group;    ///< The lanes that make one result, within a repeat.
  bool fills_gaps;  ///< A result none of whose lanes is chosen is written all the same.
  bool sequential;  ///< The repeats' sums are added one by one, with no temporary.
};

/// The routine of every reduction.
uint64_t run_reduction(const Step& step, VectorUnit& unit);

}  // namespace tilewright::machine
