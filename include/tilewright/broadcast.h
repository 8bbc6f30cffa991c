// Turns tensors that broadcast, by NumPy's rules, into rows. Part of Tilewright, under the Apache
// License 2.0.
//
// Copy it into an operator's op_kernel folder, with row_planner.h, rows.h and planner.h, whose
// rules it keeps.
//
// In the tiling function, with a RowPlanner:
//
//   tilewright::BroadcastShapes shapes;
//   shapes.add(a_shape).add(b_shape);
//   const tilewright::RowPlanResult result = planner.automatic(shapes.rows());
//   *tiling = {result.plan, shapes.input(0), shapes.input(1), shapes.output()};
//
// In the kernel:
//
//   for (const tilewright::RowTile tile : tilewright::tiles_of(plan, AscendC::GetBlockIdx())) {
//     const tilewright::Slice a = tilewright::slice_of(a_strides, tile);
//     // Copy it unless it equals the last one. Then repeat its row or its column, as it says.
//   }
#ifndef TILEWRIGHT_BROADCAST_H_
#define TILEWRIGHT_BROADCAST_H_

#include <cstdint>

#include "row_planner.h"

namespace tilewright {

constexpr uint32_t kMostBroadcastRank = 8;

/// Where one tensor keeps the elements of a RowPlan's matrices. It is plain data.
///
/// A stride is in elements, and is 0 along an axis where the tensor repeats.
struct Strides {
  uint64_t row;
  uint32_t column;      ///< 0 or 1.
  uint32_t batch_axes;  ///< How many axes a batch's index stands for, the innermost first.
  uint64_t batch_sizes[kMostBroadcastRank - 2];
  uint64_t batch_strides[kMostBroadcastRank - 2];
};

// The kernel's side.

/// Where one matrix starts.
TILEWRIGHT_DEVICE uint64_t batch_offset(const Strides& strides, uint64_t batch) {
  uint64_t offset = 0;
  for (uint32_t axis = 0; axis < strides.batch_axes; ++axis) {
    offset += batch % strides.batch_sizes[axis] * strides.batch_strides[axis];
    batch /= strides.batch_sizes[axis];
  }
  return offset;
}

/// What to copy of one tensor for a tile, and what to repeat.
TILEWRIGHT_DEVICE Slice slice_of(const Strides& strides, const RowTile& tile) {
  const bool repeats_row = strides.row == 0;
  const bool repeats_column = strides.column == 0;
  return {batch_offset(strides, tile.batch) + tile.row * strides.row + tile.column * strides.column,
          strides.row,
          repeats_row ? 1 : tile.rows,
          repeats_column ? 1 : tile.columns,
          repeats_row,
          repeats_column};
}

/// A band's results in the tensor of BroadcastShapes::results. They lie side by side.
TILEWRIGHT_DEVICE Slice results_of(const Strides& strides, const Band& band) {
  return {
      batch_offset(strides, band.batch()) + band.first_line(), 0, 1, band.results(), false, false};
}

// The host's side.

/// Widens a gert::Shape to hold `other` as well, for InferShape. False if the two do not
/// broadcast. A size that is not known yet, -1, gives way to one that is.
template <class Shape>
bool broadcast_into(Shape& shape, const Shape& other) {
  const Shape first = shape;
  const bool is_longer = other.GetDimNum() > first.GetDimNum();
  const Shape& shorter = is_longer ? first : other;
  if (is_longer) shape = other;
  for (uint32_t at = 0; at < shorter.GetDimNum(); ++at) {
    const auto axis = shape.GetDimNum() - shorter.GetDimNum() + at;
    const int64_t size = shorter.GetDim(at);
    const int64_t held = shape.GetDim(axis);
    if (size == 1 || size == held || (size < 0 && held != 1)) continue;
    if (held != 1 && held >= 0) return false;
    shape.SetDim(axis, size);
  }
  return true;
}

/// The shapes of an operator's inputs. Add them all, then ask for the rows and the strides.
///
/// Neighbouring axes merge where each tensor repeats along both or neither. The last axis gives
/// the columns, another the rows, and the rest the batches.
class BroadcastShapes {
 public:
  /// The next input's gert::Shape.
  template <class Shape>
  BroadcastShapes& add(const Shape& shape) {
    if (shape.GetDimNum() > kMostBroadcastRank) return refuse("a broadcast takes at most 8 axes");
    if (inputs_ == kMostInputs) return refuse("a broadcast takes at most 32 inputs");
    const auto rank = static_cast<uint32_t>(shape.GetDimNum());
    if (rank > rank_) rank_ = rank;
    for (uint32_t at = 0; at < rank; ++at) {
      const int64_t size = shape.GetDim(rank - 1 - at);
      if (size < 0) return refuse(planner_detail::kTooManyElements);
      if (size == 1) continue;
      Axis& axis = axes_[at];
      if (axis.holders != 0 && axis.size != static_cast<uint64_t>(size)) {
        return refuse(
            "the shapes do not broadcast: two sizes of one axis differ, and neither is 1");
      }
      axis.size = static_cast<uint64_t>(size);
      axis.holders |= uint32_t{1} << inputs_;
    }
    ++inputs_;
    return *this;
  }

  /// Reduces one axis of the common shape, after the last `add`. The last axis is -1.
  BroadcastShapes& reduce(int64_t axis) {
    const int64_t rank = rank_;
    if (axis < -rank || axis >= rank) return refuse("the shape has no such axis");
    axes_[axis < 0 ? -1 - axis : rank - 1 - axis].reduced = true;
    return *this;
  }

  /// What to ask a RowPlanner for. It carries the reason if the shapes do not broadcast.
  RowShape rows() const {
    using namespace planner_detail;
    const Merged merged = merge();
    const Axis& columns = merged.axes[0];
    const Axis& rows = merged.axes[merged.row_axis];
    RowShape shape = {1, rows.size, columns.size, 1, Reduced::Nothing, error_};
    for (uint32_t at = 0; at < merged.count; ++at) {
      const uint64_t size = merged.axes[at].size;
      if (at < merged.row_axis) shape.row_stride = times(shape.row_stride, size);
      if (at != 0 && at != merged.row_axis) shape.batches = times(shape.batches, size);
    }
    if (columns.reduced) shape.reduced = Reduced::EachRow;
    if (rows.reduced) shape.reduced = Reduced::EachColumn;
    return shape;
  }

  /// The strides of the input that was added in this place, from 0.
  Strides input(uint32_t index) const { return strides(Holder::Input, index); }
  /// Of a tensor with the common shape.
  Strides output() const { return strides(Holder::Output, 0); }
  /// Of a tensor with the common shape, except that the reduced axis has size 1.
  Strides results() const { return strides(Holder::Results, 0); }

 private:
  static constexpr uint32_t kMostInputs = 32;
  enum class Holder : uint8_t { Input, Output, Results };

  struct Axis {
    uint64_t size = 1;
    uint32_t holders = 0;  ///< A bit for each input that does not repeat along it.
    bool reduced = false;
  };

  /// At least two axes, the innermost first.
  struct Merged {
    Axis axes[kMostBroadcastRank];
    uint32_t count = 0;
    uint32_t row_axis = 1;
  };

  BroadcastShapes& refuse(const char* error) {
    if (error_ == nullptr) error_ = error;
    return *this;
  }

  Merged merge() const {
    Merged merged;
    bool reduces = false;
    for (const Axis& axis : axes_) {
      if (axis.size == 1 && !axis.reduced) continue;
      reduces = reduces || axis.reduced;
      Axis& last = merged.axes[merged.count == 0 ? 0 : merged.count - 1];
      if (merged.count != 0 && last.holders == axis.holders && !last.reduced && !axis.reduced) {
        last.size = planner_detail::times(last.size, axis.size);
      } else {
        merged.axes[merged.count++] = axis;
      }
    }
    // A copy takes rows at any distance, so the longest axis gives the most rows to a tile. The
    // results of a reduction must lie side by side, which leaves it no such choice.
    for (uint32_t at = 2; at < merged.count; ++at) {
      const Axis& axis = merged.axes[at];
      const uint64_t rows = merged.axes[merged.row_axis].size;
      if (reduces ? axis.reduced : rows < kFewRows && axis.size > rows) merged.row_axis = at;
    }
    if (merged.count < 2) merged.count = 2;
    return merged;
  }

  Strides strides(Holder holder, uint32_t index) const {
    const Merged merged = merge();
    Strides result = Strides();
    uint64_t length = 1;
    for (uint32_t at = 0; at < merged.count; ++at) {
      const Axis& axis = merged.axes[at];
      const bool holds = holder == Holder::Input
                             ? axis.size == 1 || (axis.holders >> index % kMostInputs & 1) != 0
                             : holder == Holder::Output || !axis.reduced;
      const uint64_t stride = holds ? length : 0;
      if (holds) length = planner_detail::times(length, axis.size);
      if (at == 0) {
        result.column = holds ? 1 : 0;
      } else if (at == merged.row_axis) {
        result.row = stride;
      } else {
        result.batch_sizes[result.batch_axes] = axis.size;
        result.batch_strides[result.batch_axes++] = stride;
      }
    }
    return result;
  }

  /// With this many rows, a tile gains more from neighbouring rows than from further ones.
  static constexpr uint64_t kFewRows = 64;

  Axis axes_[kMostBroadcastRank];  // The innermost first.
  uint32_t rank_ = 0;
  uint32_t inputs_ = 0;
  const char* error_ = nullptr;
};

}  // namespace tilewright

#endif  // TILEWRIGHT_BROADCAST_H_
