// The temporary space of the high-level calls, for the machine and for the host's
// GetXxxMaxMinTmpSize. The figures are those of the Ascend C 9.1 toolkit for the 910B.
#pragma once

#include <cstdint>

#include "tilewright_abi/vector_ops.h"

namespace tilewright::abi {

/// In bytes. A call works in `least`, and is fastest in `most`.
struct TemporarySize {
  int64_t least;
  int64_t most;
};

constexpr int64_t whole(int64_t count, int64_t unit) { return (count + unit - 1) / unit * unit; }
constexpr int64_t at_least(int64_t floor, int64_t value) { return value < floor ? floor : value; }

inline constexpr uint8_t kTemporaryCopies[][2] = {
#define TW_BASIC_CALL(...) {0, 0},
#define TW_HIGH_LEVEL_CALL(op, name, declaration, sources, traits, narrow, wide, ...) \
  {narrow, wide},
#include "tilewright_abi/lane_calls.def"
};

/// What an elementwise call keeps: `copies` values of `element_bytes` for each element that it
/// works on at a time, and `extra` bytes besides.
struct TemporaryLayout {
  int64_t copies;
  int64_t element_bytes;
  int64_t extra = 0;
  int64_t least_elements = 256 / element_bytes;
  /// The vendor's library cuts a long call into pieces of a multiple of so many elements.
  int64_t piece_elements = 32;

  [[nodiscard]] constexpr TemporarySize size(int64_t elements) const {
    return {copies * least_elements * element_bytes + extra,
            copies * at_least(least_elements, elements) * element_bytes + extra};
  }
};

/// `reuses_source` is the call's isReuseSource.
constexpr TemporaryLayout temporary_layout(LaneOp op, int64_t type_size, bool reuses_source) {
  const int64_t copies = kTemporaryCopies[static_cast<int>(op)][type_size == 2 ? 0 : 1];
  const int64_t saved = reuses_source && type_size == 4 ? 1 : 0;
  const int64_t size = at_least(1, type_size);
  switch (op) {
    case LaneOp::Sin:
    case LaneOp::Cos:
    case LaneOp::Lgamma:
    case LaneOp::Digamma:
      return {copies - saved, size};
    case LaneOp::TaylorExp:
      return {copies - saved, 4};
    case LaneOp::Log2:
    case LaneOp::Gelu:
    case LaneOp::FasterGelu:
    case LaneOp::FasterGeluV2:
      return {copies, 4};
    case LaneOp::Power:
    case LaneOp::PowerScalar:
    case LaneOp::ScalarPower:
      return {copies, 4, 256};
    case LaneOp::ClampMax:
    case LaneOp::ClampMin:
      return {copies, 1, 0, 256 / size};
    case LaneOp::Sigmoid:
      return {copies, size, 0, 256 / size, 32 / size};
    case LaneOp::ReGlu:
      return type_size == 2 ? TemporaryLayout{copies, 2} : TemporaryLayout{0, 4, 256};
    default:
      return {copies, size};
  }
}

// The calls on a matrix of `rows` by `columns` elements of `size` bytes.

/// Broadcast of a column. It spreads a block's worth of rows at a time, and packs those that are
/// not whole blocks in a second step.
constexpr TemporarySize column_broadcast_temporary(int64_t rows, int64_t columns, int64_t size) {
  const int64_t lanes = 32 / size;
  const int64_t padded_row = columns % lanes == 0 ? 0 : whole(columns, lanes) * size;
  return {lanes * (32 + padded_row), whole(rows, 8) * 32 + rows * padded_row};
}

constexpr TemporarySize softmax_temporary(int64_t rows, int64_t columns, int64_t size) {
  const int64_t row = (columns + 32 / size + 64) * 4;
  return {row, rows * row};
}

constexpr TemporarySize layer_norm_temporary(int64_t rows, int64_t columns, int64_t size,
                                             bool reuses_source) {
  const int64_t copies = reuses_source && size == 4 ? 2 : 3;
  const int64_t moments = 2 * whole(rows * 4, 32);
  return {copies * whole(columns * 4, 32) + moments,
          copies * whole(rows * columns * 4, 32) + moments};
}

constexpr TemporarySize rms_norm_temporary(int64_t rows, int64_t columns, int64_t size) {
  const int64_t row = columns * (size == 2 ? 8 : 4);
  return {row + 32, rows * row + whole(rows, 32 / size) * 4};
}

/// CumSum along each row, which transposes 16 rows at a time.
constexpr TemporarySize row_cumsum_temporary(int64_t rows, int64_t columns, int64_t size) {
  const int64_t row = columns * (size == 2 ? 6 : 8);
  return {16 * row, whole(rows, 16) * row};
}

/// Sum keeps one element for each repeat of a row.
constexpr int64_t sum_temporary(int64_t columns, int64_t size) {
  return at_least(32, whole(whole(columns * size, 256) / 256 * size, 32));
}

/// The first step of a tree of `count` items folds all but this many into them.
constexpr int64_t after_first_fold(int64_t count) {
  int64_t kept = 1;
  while (2 * kept < count) kept *= 2;
  return kept;
}

/// ReduceSum and its kin, on each row or on each column.
constexpr int64_t reduction_temporary(int64_t rows, int64_t columns, int64_t size, bool adds,
                                      bool each_row) {
  const int64_t row_bytes = columns * size;
  if (!each_row) return after_first_fold(rows) * whole(row_bytes, 32);
  if (!adds) return rows * (row_bytes <= 32 ? 0 : row_bytes < 256 ? 32 : 256);
  return row_bytes <= 256 ? 0 : rows * after_first_fold(columns + (rows == 1 ? 1 : 0)) * size;
}

constexpr TemporarySize byte_select_temporary(int64_t elements) {
  const int64_t most = at_least(1024, 2 * whole(elements, 32) + 512);
  return {elements > 4096 ? 2 * 4096 + 512 : most, most};
}

}  // namespace tilewright::abi
