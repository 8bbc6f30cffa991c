// The arithmetic of the high-level calls that work on whole rows.
#include "machine/vector/compound_rows.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "base/dtype.h"
#include "base/round_up.h"
#include "machine/vector/decoders.h"
#include "simd/kernels.h"
#include "tilewright_abi/arrange_ops.h"

namespace tilewright::machine {
namespace {

using abi::CompoundOp;
using abi::LaneOp;
using Row = std::vector<float>;

std::byte* bytes_of(float* values) { return reinterpret_cast<std::byte*>(values); }

/// The operands of one call, as floats.
class Matrix {
 public:
  Matrix(const Step& step, VectorUnit& unit)
      : call(*step.instruction),
        op(static_cast<CompoundOp>(call.op)),
        rows(call.count > 0 ? call.repeats : 0),
        columns(call.count),
        pitch(call.rows.pitch),
        width(std::max(columns, pitch)),
        unit_(unit) {}

  const Instruction& call;
  const CompoundOp op;
  const int64_t rows;
  const int64_t columns;
  const int64_t pitch;
  const int64_t width;  ///< Of a row with its padding.

  [[nodiscard]] bool has(int operand) const { return type(operand) != DType::None; }
  [[nodiscard]] float epsilon() const {
    return std::bit_cast<float>(static_cast<uint32_t>(call.scalar));
  }

  [[nodiscard]] std::byte* at(int operand, int64_t element) const {
    return unit_.ub() + call.operands[operand].address + element * size_of(type(operand));
  }

  [[nodiscard]] Row load(int operand, int64_t first, int64_t count) const {
    Row values(count);
    const std::byte* from = at(operand, first);
    if (is_floating(type(operand))) {
      simd::convert(DType::Float32, values.data(), type(operand), from, count);
      return values;
    }
    for (float& value : values) {
      value = static_cast<float>(load_element(type(operand), from));
      from += size_of(type(operand));
    }
    return values;
  }

  void store(int operand, int64_t first, std::span<const float> values) const {
    std::byte* to = at(operand, first);
    if (is_floating(type(operand))) {
      return simd::convert(type(operand), to, DType::Float32, values.data(), values.size(),
                           saturates_half(unit_));
    }
    for (const float value : values) {
      store_element(type(operand), value, to);
      to += size_of(type(operand));
    }
  }

  /// A row's statistic, in an operand that has a block of copies of it for each row.
  [[nodiscard]] float load_block(int operand, int64_t row) const {
    return load(operand, row * block_lanes(operand), 1)[0];
  }
  void store_block(int operand, int64_t row, float value) const {
    store(operand, row * block_lanes(operand), Row(block_lanes(operand), value));
  }

  /// Rounds as the device does when it keeps a partial result in the source's type.
  void round_to_source(std::span<float> values) const {
    if (type(1) != DType::Float16) return;
    std::vector<uint16_t> narrow(values.size());
    simd::convert(DType::Float16, narrow.data(), DType::Float32, values.data(), values.size(),
                  saturates_half(unit_));
    simd::convert(DType::Float32, values.data(), DType::Float16, narrow.data(), values.size());
  }

 private:
  [[nodiscard]] DType type(int operand) const { return call.operands[operand].type; }
  [[nodiscard]] int64_t block_lanes(int operand) const {
    return kBlockBytes / size_of(type(operand));
  }

  VectorUnit& unit_;
};

/// `values` = `values` op `other`, lane by lane.
void apply(LaneOp op, Row& values, Row& other) {
  simd::find_kernel(op, DType::Float32, DType::Float32)(
      bytes_of(values.data()), bytes_of(values.data()), bytes_of(other.data()), nullptr,
      values.size(), {});
}

void apply(LaneOp op, Row& values, float scalar = 0) {
  Row other(values.size(), scalar);
  apply(op, values, other);
}

/// Combines neighbours, level by level. With a `matrix`, each level is rounded to its type.
float fold_tree(LaneOp op, std::span<const float> values, const Matrix* matrix = nullptr) {
  Row level(values.begin(), values.end());
  Row right;
  while (level.size() > 1) {
    const size_t pairs = level.size() / 2;
    const bool odd = level.size() % 2 != 0;
    const float last = level.back();
    right.resize(pairs);
    for (size_t pair = 0; pair < pairs; ++pair) {
      right[pair] = level[2 * pair + 1];
      level[pair] = level[2 * pair];
    }
    level.resize(pairs);
    apply(op, level, right);
    if (matrix != nullptr) matrix->round_to_source(level);
    if (odd) level.push_back(last);
  }
  return level[0];
}

LaneOp fold_of(CompoundOp op) {
  if (op == CompoundOp::ReduceMax || op == CompoundOp::ReduceAny) return LaneOp::Max;
  if (op == CompoundOp::ReduceMin || op == CompoundOp::ReduceAll) return LaneOp::Min;
  return op == CompoundOp::ReduceProd ? LaneOp::Mul : LaneOp::Add;
}

/// Combines `count` rows from `first` on, lane by lane, as a tree.
Row fold_rows(const Matrix& matrix, int64_t first, int64_t count) {
  if (count == 1) return matrix.load(1, first * matrix.pitch, matrix.columns);
  Row upper = fold_rows(matrix, first, count / 2);
  Row lower = fold_rows(matrix, first + count / 2, count - count / 2);
  apply(fold_of(matrix.op), upper, lower);
  return upper;
}

float mean_of(const Row& values, int64_t count) {
  return fold_tree(LaneOp::Add, std::span(values).first(count)) / static_cast<float>(count);
}

float mean_square_of(Row values, int64_t count) {
  apply(LaneOp::Mul, values, values);
  return mean_of(values, count);
}

}  // namespace

uint64_t reduce_matrix(const Step& step, VectorUnit& unit) {
  const Matrix matrix(step, unit);
  if (matrix.rows == 0) return 0;
  const bool along_columns = matrix.call.rows.along_columns;
  const Matrix* rounding = matrix.call.rows.sums_in_float ? nullptr : &matrix;
  Row results = along_columns ? fold_rows(matrix, 0, matrix.rows) : Row();
  for (int64_t row = 0; !along_columns && row < matrix.rows; ++row) {
    const Row values = matrix.load(1, row * matrix.pitch, matrix.columns);
    results.push_back(fold_tree(fold_of(matrix.op), values, rounding));
  }
  if (matrix.op == CompoundOp::Mean || matrix.op == CompoundOp::ReduceMean) {
    apply(LaneOp::Div, results, static_cast<float>(along_columns ? matrix.rows : matrix.columns));
  }
  matrix.store(0, 0, results);
  return 0;
}

uint64_t sum_cumulatively(const Step& step, VectorUnit& unit) {
  const Matrix matrix(step, unit);
  const bool along_columns = matrix.call.rows.along_columns;
  Row last;
  for (int64_t row = 0; row < matrix.rows; ++row) {
    Row sums = matrix.load(1, row * matrix.pitch, matrix.columns);
    if (along_columns) {
      if (row > 0) apply(LaneOp::Add, sums, last);
      last = sums;
    } else {
      for (size_t column = 1; column < sums.size(); ++column) sums[column] += sums[column - 1];
      last.push_back(sums.back());
    }
    matrix.store(0, row * matrix.pitch, sums);
  }
  if (matrix.has(2)) matrix.store(2, 0, last);
  return 0;
}

uint64_t softmax_rows(const Step& step, VectorUnit& unit) {
  const Matrix matrix(step, unit);
  const bool given = matrix.op == CompoundOp::SimpleSoftMax;
  for (int64_t row = 0; row < matrix.rows; ++row) {
    Row values = matrix.load(1, row * matrix.pitch, matrix.width);
    const std::span<const float> data = std::span(values).first(matrix.columns);
    const float largest = given ? matrix.load_block(3, row) : fold_tree(LaneOp::Max, data);
    apply(LaneOp::Sub, values, largest);
    apply(LaneOp::Exp, values);
    const float sum = given ? matrix.load_block(2, row) : fold_tree(LaneOp::Add, data);
    apply(LaneOp::Div, values, sum);
    // The device's LogSoftMax is to base 10.
    if (matrix.op == CompoundOp::LogSoftMax) apply(LaneOp::Log10, values);
    if (!given && matrix.has(2)) {
      matrix.store_block(2, row, sum);
      matrix.store_block(3, row, largest);
    }
    matrix.store(0, row * matrix.pitch, values);
  }
  return 0;
}

uint64_t softmax_gradient(const Step& step, VectorUnit& unit) {
  const Matrix matrix(step, unit);
  const bool sums_only = matrix.call.rows.sums_only;
  const int64_t width = sums_only ? matrix.columns : matrix.width;
  for (int64_t row = 0; row < matrix.rows; ++row) {
    Row values = matrix.load(1, row * matrix.pitch, width);
    Row gradient = matrix.load(2, row * matrix.pitch, width);
    Row products = gradient;
    apply(LaneOp::Mul, products, values);
    const float sum = fold_tree(LaneOp::Add, std::span(products).first(matrix.columns));
    if (sums_only) {
      matrix.store_block(0, row, sum);
      continue;
    }
    apply(LaneOp::Sub, gradient, sum);
    apply(LaneOp::Mul, gradient, values);
    matrix.store(0, row * matrix.pitch, gradient);
  }
  return 0;
}

uint64_t find_moments(const Step& step, VectorUnit& unit) {
  const Matrix matrix(step, unit);
  Row means;
  Row spreads;
  for (int64_t row = 0; row < matrix.rows; ++row) {
    Row values = matrix.load(1, row * matrix.pitch, matrix.columns);
    means.push_back(mean_of(values, matrix.columns));
    apply(LaneOp::Sub, values, means.back());
    const float variance = mean_square_of(values, matrix.columns);
    spreads.push_back(matrix.call.rows.reciprocal_deviation
                          ? 1 / std::sqrt(variance + matrix.epsilon())
                          : variance);
  }
  matrix.store(0, 0, means);
  matrix.store(2, 0, spreads);
  return 0;
}

uint64_t normalize_rows(const Step& step, VectorUnit& unit) {
  const Matrix matrix(step, unit);
  if (matrix.rows == 0) return 0;
  Row gamma = matrix.has(2) ? matrix.load(2, 0, matrix.columns) : Row(matrix.columns, 1);
  Row beta = matrix.has(3) ? matrix.load(3, 0, matrix.columns) : Row(matrix.columns, -0.0F);
  gamma.resize(matrix.width);
  beta.resize(matrix.width);
  for (int64_t row = 0; row < matrix.rows; ++row) {
    Row values = matrix.load(1, row * matrix.pitch, matrix.width);
    if (matrix.op == CompoundOp::LayerNorm) {
      apply(LaneOp::Sub, values, mean_of(values, matrix.columns));
    }
    apply(LaneOp::Div, values,
          std::sqrt(mean_square_of(values, matrix.columns) + matrix.epsilon()));
    apply(LaneOp::Mul, values, gamma);
    apply(LaneOp::Add, values, beta);
    matrix.store(0, row * matrix.pitch, values);
  }
  return 0;
}

int64_t top_pitch(const Instruction& call, int operand) {
  if (operand == 3) return call.rows.packed ? call.rows.pitch : 0;
  const int64_t lanes = call.rows.packed ? 1 : kBlockBytes / size_of(call.operands[operand].type);
  return round_up(call.rows.k, lanes);
}

uint64_t find_top(const Step& step, VectorUnit& unit) {
  const Matrix matrix(step, unit);
  const Instruction& call = matrix.call;
  const bool ascending = call.rows.ascending;
  std::vector<int32_t> order(matrix.columns);
  for (int64_t row = 0; row < matrix.rows; ++row) {
    const Row values = matrix.load(1, row * matrix.pitch, matrix.columns);
    std::iota(order.begin(), order.end(), 0);
    // NaN comes first in either direction.
    std::ranges::stable_sort(order, [&](int32_t a, int32_t b) {
      if (std::isnan(values[a])) return !std::isnan(values[b]);
      return ascending ? values[a] < values[b] : values[a] > values[b];
    });
    for (int64_t rank = 0; rank < call.rows.k; ++rank) {
      const int32_t& column = order[rank];
      matrix.store(0, row * top_pitch(call, 0) + rank, {&values[column], 1});
      const void* index = &column;
      if (matrix.has(3)) index = matrix.at(3, row * top_pitch(call, 3) + column);
      std::memmove(matrix.at(2, row * top_pitch(call, 2) + rank), index, sizeof(column));
    }
  }
  return 0;
}

}  // namespace tilewright::machine
