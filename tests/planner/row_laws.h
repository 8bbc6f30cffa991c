// The laws of a RowPlan, for the tests of rows and of broadcasts.
#pragma once

#include <tilewright/row_planner.h>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

namespace tilewright {

/// What the planner's headers use of a gert::Shape.
struct TestShape {
  std::vector<int64_t> dims;

  [[nodiscard]] size_t GetDimNum() const { return dims.size(); }             // NOLINT
  [[nodiscard]] int64_t GetDim(size_t axis) const { return dims.at(axis); }  // NOLINT
  void SetDim(size_t axis, int64_t size) { dims.at(axis) = size; }           // NOLINT
};

/// A kernel like those that `new` writes.
struct TestKernel {
  Chip chip;
  uint64_t element_bytes = 4;
  bool automatic = false;
  bool shares = true;

  [[nodiscard]] RowPlanResult plan(const RowShape& shape) const {
    RowPlanner planner(chip);
    planner.inputs(1, element_bytes).outputs(1, element_bytes).temps(1, 4);
    planner.results(2, 4).per_row(32).reserve(64);
    if (shares) planner.partials(2, 4);
    return automatic ? planner.automatic(shape) : planner.balanced(shape);
  }

  [[nodiscard]] uint64_t ub_bytes(const RowPlan& plan, bool reduces) const {
    return plan.tile_length * (4 * element_bytes + 4) + uint64_t{plan.results_length} * 8 +
           uint64_t{plan.tile_rows} * 32 + 64 + (reduces ? partials_bytes(plan, 4) : 0);
  }
};

inline std::string_view broken_by_level(const Plan& level, uint64_t granule) {
  uint64_t next = 0;
  uint64_t least = UINT64_MAX;
  uint64_t most = 0;
  for (uint32_t index = 0; index < level.cores; ++index) {
    const Tiles share = tiles_of(level, index);
    if (share.offset() != next) return "shares leave a gap or overlap";
    if (share.length() == 0 && level.length != 0) return "a core is empty";
    next += share.length();
    least = std::min(least, (share.length() + granule - 1) / granule);
    most = std::max(most, (share.length() + granule - 1) / granule);
  }
  if (most - least > 1) return "shares differ by more than a granule";
  return next == level.length ? "" : "the shares do not end with the tensor";
}

inline std::string_view broken_by_tile(const RowTile& tile, const RowPlan& plan,
                                       const RowShape& shape, uint64_t element_bytes) {
  if (tile.rows == 0 || tile.columns == 0) return "a tile is empty";
  if (tile.batch >= shape.batches || tile.row + tile.rows > shape.rows ||
      tile.column + tile.columns > shape.columns) {
    return "a tile reaches outside its matrix";
  }
  if (tile.pitch < tile.columns || tile.pitch * element_bytes % 32 != 0)
    return "a row starts inside a block";
  if (tile.rows * tile.pitch > plan.tile_length || tile.rows > plan.tile_rows ||
      tile.results() > plan.results_length) {
    return "a tile outgrows its buffers";
  }
  if (tile.rows > 255 || tile.pitch > 255 * 64) return "a call would take over 255 repeats";
  if (tile.rows > 1 && tile.pitch / 8 > 255) return "a repeat's stride does not fit";
  if (tile.rows > 1 && shape.row_stride > UINT32_MAX / element_bytes)
    return "a copy's gap does not fit";
  return "";
}

/// The first law that the plan breaks, or nothing. It walks only each core's first tiles, so that
/// the shape may be of any size.
inline std::string_view broken_by(const RowPlanResult& result, const RowShape& shape,
                                  const TestKernel& kernel) {
  if (result.error != nullptr) return result.error;
  const RowPlan& plan = result.plan;
  const bool reduces = shape.reduced != Reduced::Nothing;
  const bool by_columns = shape.reduced == Reduced::EachColumn;
  if (plan.cores == 0 || plan.cores > kernel.chip.cores) return "the core count is out of range";
  if (kernel.ub_bytes(plan, reduces) > kernel.chip.ub_bytes) return "the buffers do not fit";

  const uint64_t coarse = by_columns ? 64 : 512 / kernel.element_bytes;
  const uint64_t granule = kernel.automatic ? coarse : 32 / kernel.element_bytes;
  if (const auto law = broken_by_level(plan.lines, by_columns ? granule : 1); !law.empty())
    return law;
  if (const auto law = broken_by_level(plan.pieces, by_columns ? 1 : granule); !law.empty())
    return law;
  __extension__ using Wide = unsigned __int128;
  if (Wide{plan.batch_lines} * shape.batches != plan.lines.length) return "the lines wrapped";

  const bool exchanges = reduces && plan.pieces.cores > 1;
  if (exchanges && !kernel.shares) return "cores share a line without leave";
  if (result.workspace_bytes != (exchanges ? uint64_t{8} * plan.cores * plan.results_length : 0))
    return "the workspace is wrong";
  for (uint32_t core = 0; core < plan.cores; ++core) {
    int tiles = 0;
    for (const RowTile tile : tiles_of(plan, core)) {
      if (const auto law = broken_by_tile(tile, plan, shape, kernel.element_bytes); !law.empty())
        return law;
      if (++tiles == 4) break;
    }
    Bands bands = bands_of(plan, core);
    if (exchanges && ++bands != bands.end()) return "cores that share lines have several bands";
  }
  const Bands unused = bands_of(plan, plan.cores);
  return unused != unused.end() ? "an unused core has work" : "";
}

}  // namespace tilewright
