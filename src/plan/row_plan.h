// A plan for rows, a reduction or a broadcast, as the front ends print it and draw it.
#pragma once

#include <tilewright/broadcast.h>

#include <cstdint>
#include <vector>

#include "plan/plan.h"

namespace tilewright {

enum class Unit : uint8_t { Elements, Rows, Columns };

/// What follows a count: "rows" and "行".
Prose unit_name(Unit unit, int64_t count);

/// `count` tiles of one length, side by side.
struct TileRun {
  int64_t offset = 0;
  int64_t length = 0;
  int64_t count = 1;
};

/// What one core, or one group of cores, gets at a level.
struct LevelShare {
  Extent extent;
  int64_t tiles = 0;
  int64_t longest = 0;
  int64_t shortest = 0;
  std::vector<TileRun> runs;
  bool joins_batches = false;  ///< It has so many whole batches that `runs` has each as one tile.

  /// Intra-core even.
  [[nodiscard]] bool even() const { return longest == shortest; }
};

/// One of a RowPlan's two splits.
struct Level {
  Prose name;  ///< "rows", or "within a row".
  Unit unit = Unit::Elements;
  int64_t length = 0;
  int64_t former = 0;  ///< The first shares, if they are longer than the others.
  int64_t cores_each = 1;
  std::vector<LevelShare> shares;

  [[nodiscard]] bool even_between_cores() const { return former == 0; }
  [[nodiscard]] bool even_within_cores() const;
};

struct PlannedInput {
  Shape shape;
  Strides strides{};
};

struct RowPlanDetails {
  PlanRequest request;
  Soc soc{};
  Shape shape;  ///< That the inputs broadcast to.
  Reduced reduced = Reduced::Nothing;
  RowPlan plan{};
  RowTile tile{};  ///< Core 0's first. It has no rows if the tensor is empty.
  int64_t workspace_bytes = 0;
  Level lines;
  Level pieces;
  std::vector<PlannedInput> inputs;  ///< Empty unless they broadcast.
  Strides output{};                  ///< Of a tensor that has `shape`.
  std::vector<PlannedBuffer> buffers;
  std::vector<PlanWarning> warnings;
};

/// For a request with `reduce` or `broadcast`. Throws BadInput, with the reason.
RowPlanDetails make_row_plan(const PlanRequest& request);

}  // namespace tilewright
