// A tiling of rows, and the kernel's walk over it. Part of Tilewright, under the Apache
// License 2.0.
//
// Copy it into an operator's op_kernel folder, with planner.h, whose rules it keeps. It sees a
// tensor as batches of matrices, and a tile as a rectangle of one matrix. row_planner.h makes
// plans.
//
// In the kernel, where a tile holds whole rows:
//
//   for (const tilewright::RowTile tile : tilewright::tiles_of(plan, AscendC::GetBlockIdx())) {
//     // Copy tilewright::slice_of(plan, tile), with tile.pitch elements from row to row in UB.
//   }
//
// And where it may not:
//
//   for (const tilewright::Band band : tilewright::bands_of(plan, AscendC::GetBlockIdx())) {
//     for (const tilewright::RowTile tile : band) {}  // Once for each pass over the rows.
//   }
#ifndef TILEWRIGHT_ROWS_H_
#define TILEWRIGHT_ROWS_H_

#include <cstdint>

#include "planner.h"

namespace tilewright {

/// A tiling of `batches` matrices. It is plain data, like the two plans that it is made of.
///
/// A line is what gives one result: a row, or a column if `by_columns` is 1. The cores form
/// `lines.cores` groups, and the `pieces.cores` cores of a group share each of its lines.
struct RowPlan {
  Plan lines;   ///< Splits the lines of all batches between the groups, and into bands.
  Plan pieces;  ///< Splits one line between a group's cores, and into pieces.
  uint64_t batches;
  uint64_t rows;
  uint64_t columns;
  uint64_t batch_lines;     ///< What a batch takes of `lines`. Columns are rounded up.
  uint32_t by_columns;      ///< 1 if each column is reduced, else 0.
  uint32_t block;           ///< In UB, each row starts on a multiple of this many elements.
  uint32_t tile_length;     ///< The elements that each tile's buffer must hold.
  uint32_t tile_rows;       ///< The most rows in a tile.
  uint32_t results_length;  ///< The elements that each buffer of results must hold.
  uint32_t cores;           ///< The block dim.
};

/// A rectangle of one matrix.
struct RowTile {
  uint64_t batch;
  uint64_t row;
  uint64_t column;
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;  ///< Elements from one row to the next in UB.
  bool by_columns;

  /// The count for an elementwise call. It includes the padding between the rows.
  TILEWRIGHT_DEVICE uint32_t count() const { return (rows - 1) * pitch + columns; }
  /// How many lines it has, and so how many results.
  TILEWRIGHT_DEVICE uint32_t results() const { return by_columns ? columns : rows; }
};

/// What one tensor holds of a tile: one strided copy.
struct Slice {
  uint64_t offset;  ///< From the start of the tensor.
  uint64_t stride;  ///< Elements from one row to the next in GM.
  uint32_t rows;
  uint32_t columns;
  bool repeats_row;     ///< Its only row stands for each row of the tile.
  bool repeats_column;  ///< Its only column stands for each column of the tile.

  /// Of two slices of one tensor: whether they are the same elements.
  TILEWRIGHT_DEVICE bool operator==(const Slice& other) const {
    return offset == other.offset && rows == other.rows && columns == other.columns;
  }
};

/// Neighbouring lines of one batch, cut into tiles: a range for a `for` loop.
class Band {
 public:
  TILEWRIGHT_DEVICE Band(const RowPlan& plan, uint64_t batch, Tile lines, const Tiles& pieces)
      : plan_(&plan), batch_(batch), lines_(lines), pieces_(pieces) {}

  TILEWRIGHT_DEVICE uint64_t batch() const { return batch_; }
  TILEWRIGHT_DEVICE uint64_t first_line() const { return lines_.offset; }
  TILEWRIGHT_DEVICE uint32_t results() const { return static_cast<uint32_t>(lines_.length); }
  /// Whether it holds the start of its lines. Of the cores that share them, exactly one does.
  TILEWRIGHT_DEVICE bool is_first_share() const { return pieces_.offset() == 0; }

  // An iterator is what is left of the band.
  TILEWRIGHT_DEVICE Band begin() const { return *this; }
  TILEWRIGHT_DEVICE Band end() const { return {*plan_, batch_, lines_, pieces_.end()}; }
  TILEWRIGHT_DEVICE bool operator!=(const Band& other) const { return pieces_ != other.pieces_; }
  TILEWRIGHT_DEVICE Band& operator++() {
    ++pieces_;
    return *this;
  }
  TILEWRIGHT_DEVICE RowTile operator*() const {
    const bool by_columns = plan_->by_columns != 0;
    const Tile rows = by_columns ? *pieces_ : lines_;
    const Tile columns = by_columns ? lines_ : *pieces_;
    const auto width = static_cast<uint32_t>(columns.length);
    const uint32_t pitch = (width + plan_->block - 1) / plan_->block * plan_->block;
    return {batch_, rows.offset, columns.offset, static_cast<uint32_t>(rows.length),
            width,  pitch,       by_columns};
  }

 private:
  const RowPlan* plan_;
  uint64_t batch_;
  Tile lines_;
  Tiles pieces_;
};

/// One core's bands: a range for a `for` loop. The plan must outlive it.
class Bands {
 public:
  TILEWRIGHT_DEVICE Bands(const RowPlan& plan, const Tiles& lines, const Tiles& pieces)
      : plan_(&plan), batch_(0), line_(lines.offset()), left_(lines.length()), pieces_(pieces) {
    if (left_ == 0 || line_ < plan.batch_lines) return;
    batch_ = line_ / plan.batch_lines;
    line_ -= batch_ * plan.batch_lines;
  }

  TILEWRIGHT_DEVICE Bands begin() const { return *this; }
  TILEWRIGHT_DEVICE Bands end() const { return {*plan_, Tiles(0, 0, 1), pieces_}; }
  TILEWRIGHT_DEVICE bool operator!=(const Bands& other) const { return left_ != other.left_; }
  TILEWRIGHT_DEVICE Band operator*() const {
    return {*plan_, batch_, Tile{line_, next_length()}, pieces_};
  }
  TILEWRIGHT_DEVICE Bands& operator++() {
    uint64_t done = next_length();
    const bool ends_batch = line_ + done == lines_in_batch();
    if (ends_batch) done = plan_->batch_lines - line_;
    left_ -= done;
    line_ = ends_batch ? 0 : line_ + done;
    batch_ += ends_batch ? 1 : 0;
    return *this;
  }

 private:
  TILEWRIGHT_DEVICE uint64_t lines_in_batch() const {
    return plan_->by_columns != 0 ? plan_->columns : plan_->rows;
  }
  TILEWRIGHT_DEVICE uint64_t next_length() const {
    const uint64_t in_batch = lines_in_batch() - line_;
    const uint64_t most = left_ < in_batch ? left_ : in_batch;
    return most < plan_->lines.tile_length ? most : plan_->lines.tile_length;
  }

  const RowPlan* plan_;
  uint64_t batch_;
  uint64_t line_;
  uint64_t left_;
  Tiles pieces_;
};

/// The tiles of one band after another: a range for a `for` loop.
class RowTiles {
 public:
  TILEWRIGHT_DEVICE explicit RowTiles(const Bands& bands) : bands_(bands), band_(*bands) {
    if (!(band_ != band_.end())) bands_ = bands.end();  // The lines are empty.
  }

  TILEWRIGHT_DEVICE RowTiles begin() const { return *this; }
  TILEWRIGHT_DEVICE RowTiles end() const { return RowTiles(bands_.end()); }
  TILEWRIGHT_DEVICE bool operator!=(const RowTiles& other) const { return bands_ != other.bands_; }
  TILEWRIGHT_DEVICE RowTile operator*() const { return *band_; }
  TILEWRIGHT_DEVICE RowTiles& operator++() {
    ++band_;
    if (!(band_ != band_.end())) band_ = *++bands_;
    return *this;
  }

 private:
  Bands bands_;
  Band band_;
};

/// The bands of core `core`. Where cores share lines, each has exactly one.
TILEWRIGHT_DEVICE Bands bands_of(const RowPlan& plan, int64_t core) {
  const int64_t sharers = plan.pieces.cores;
  return {plan, tiles_of(plan.lines, core / sharers), tiles_of(plan.pieces, core % sharers)};
}

TILEWRIGHT_DEVICE RowTiles tiles_of(const RowPlan& plan, int64_t core) {
  return RowTiles(bands_of(plan, core));
}

/// Whether each tile holds its lines from end to end, so that one pass can do all the work.
TILEWRIGHT_DEVICE bool has_whole_lines(const RowPlan& plan) {
  const Plan& pieces = plan.pieces;
  return pieces.cores == 1 && pieces.length != 0 && pieces.length <= pieces.tile_length;
}

/// A tile of a tensor that has the plan's own shape.
TILEWRIGHT_DEVICE Slice slice_of(const RowPlan& plan, const RowTile& tile) {
  return {(tile.batch * plan.rows + tile.row) * plan.columns + tile.column,
          plan.columns,
          tile.rows,
          tile.columns,
          false,
          false};
}

/// A band's results in a tensor that has one for each line. They lie side by side.
TILEWRIGHT_DEVICE Slice results_of(const RowPlan& plan, const Band& band) {
  const uint64_t lines = plan.by_columns != 0 ? plan.columns : plan.rows;
  return {band.batch() * lines + band.first_line(), 0, 1, band.results(), false, false};
}

/// The bytes of UB that a kernel needs for the partial results of its group, if they are
/// `element_bytes` wide. 0 unless cores share lines.
TILEWRIGHT_DEVICE uint32_t partials_bytes(const RowPlan& plan, uint32_t element_bytes) {
  return plan.pieces.cores == 1 ? 0 : plan.pieces.cores * plan.results_length * element_bytes;
}

}  // namespace tilewright

#endif  // TILEWRIGHT_ROWS_H_
