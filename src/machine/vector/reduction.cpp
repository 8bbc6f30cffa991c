// Computes a reduction in the order that the chip adds in.
#include "machine/vector/reduction.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "machine/vector/decoders.h"
#include "simd/kernels.h"
#include "simd/series.h"

namespace tilewright::machine {
namespace {

using abi::Fold;
using abi::ReduceOp;
using abi::Report;

float identity_of(Fold fold) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  return fold == Fold::Sum ? 0 : fold == Fold::Max ? -kInfinity : kInfinity;
}

/// Writes the source's lanes as floats. Those that are not chosen change no result.
void stage(const Reduction& r, const std::byte* ub, float* values) {
  const bool contiguous = is_contiguous(r.lanes, {&r.source, 1});
  const int64_t copied = contiguous ? r.lanes.extent() : 0;
  simd::find_kernel(abi::LaneOp::Duplicate, DType::Float32, DType::Float32)(
      reinterpret_cast<std::byte*>(values + copied), nullptr, nullptr, nullptr,
      r.lanes.walked_repeats() * r.per_repeat - copied,
      {{std::bit_cast<uint32_t>(identity_of(r.fold))}});
  if (contiguous) {
    simd::convert(DType::Float32, values, r.type, ub + r.source.start / 8, copied);
    return;
  }
  for (int64_t repeat = 0; repeat < r.lanes.walked_repeats(); ++repeat) {
    r.each_piece(repeat, r.per_repeat, [&](Span span, const Piece& piece) {
      simd::convert(DType::Float32, &values[repeat * r.per_repeat + span.begin], r.type,
                    ub + piece.offset, span.end - span.begin);
    });
  }
}

/// Folds each `group` of the first `count` values into one result, as a tree of neighbours.
void fold_groups(float* results, float* values, int64_t count, int64_t group,
                 simd::Folding folding) {
  for (; group > 1; group /= 2, values = results) {
    if (count % 2 != 0) {
      values[count] = identity_of(folding.fold);
    }
    count = (count + 1) / 2;
    simd::fold_pairs(results, values, count, folding);
  }
}

float fold_all(float* values, int64_t count, bool sequential, simd::Folding folding) {
  if (!sequential) {
    fold_groups(values, values, count, static_cast<int64_t>(std::bit_ceil<uint64_t>(count)),
                folding);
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

void write_element(std::byte* at, uint32_t bits, int64_t size) {
  std::memcpy(at, &bits, 2);
  if (size == 4) {
    std::memcpy(at, &bits, 4);
  }
}

void write_result(const Reduction& r, std::byte* at, uint32_t value, uint32_t index) {
  if (r.report == Report::Index) {
    write_element(at, index, sizeof(index));
    return;
  }
  write_element(at, r.report == Report::IndexValue ? index : value, r.size);
  if (r.report != Report::Value) {
    write_element(at + r.size, r.report == Report::IndexValue ? value : index, r.size);
  }
}

/// Computes a reduction in buffers that it keeps from call to call.
class Reducer {
 public:
  void run(const Reduction& r, VectorUnit& unit) {
    folding_ = {r.fold, r.type == DType::Float16, saturates_half(unit)};
    const int64_t count = r.lanes.walked_repeats() * r.per_repeat;
    for (std::vector<float>* buffer : {&lanes_, &results_}) {
      buffer->resize(std::max(buffer->size(), count + simd::kFoldSlack));
    }
    stage(r, unit.ub(), lanes_.data());
    fold_groups(results_.data(), lanes_.data(), count, r.group, folding_);
    if (r.op != ReduceOp::Tensor) {
      write_each(r, unit.ub());
    }
    if (r.op == ReduceOp::Repeat || r.op == ReduceOp::Tensor) {
      fold_repeats(r, unit);
    }
  }

 private:
  [[nodiscard]] uint32_t bits(const Reduction& r, float value) const {
    if (r.type == DType::Float32) {
      return std::bit_cast<uint32_t>(value);
    }
    uint32_t result = 0;
    simd::convert(r.type, &result, DType::Float32, &value, 1, folding_.saturate_half);
    return result;
  }

  void write_each(const Reduction& r, std::byte* ub) const {
    const int32_t results = r.results();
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

}  // namespace

uint64_t run_reduction(const Step& step, VectorUnit& unit) {
  thread_local Reducer reducer;
  reducer.run(Reduction(*step.instruction, unit), unit);
  return 0;
}

}  // namespace tilewright::machine
