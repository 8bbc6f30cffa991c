// Calls the planner for rows, and spells its answer out level by level.
#include "plan/row_plan.h"

#include <algorithm>

#include "base/error.h"
#include "plan/refusal.h"

namespace tilewright {
namespace {

constexpr int64_t kMostBatchesListed = 4;
constexpr int64_t kResultBytes = 4;

/// A Shape as the planner's headers read a gert::Shape.
struct VendorShape {
  Shape dims;

  // NOLINTBEGIN(readability-identifier-naming)
  [[nodiscard]] size_t GetDimNum() const { return dims.size(); }
  [[nodiscard]] int64_t GetDim(size_t axis) const { return dims[axis]; }
  void SetDim(size_t axis, int64_t size) { dims[axis] = size; }
  // NOLINTEND(readability-identifier-naming)
};

/// A reduction keeps one float32 for each line, and shares lines where the chip has SyncAll.
RowPlanner planner_for(const RowPlanDetails& details) {
  const PlanRequest& request = details.request;
  const auto u32 = [](int64_t value) { return static_cast<uint32_t>(value); };
  const int bytes = size_of(request.dtype);
  RowPlanner planner(chip_for(details.soc));
  planner.inputs(u32(request.inputs), bytes, u32(request.buffers))
      .outputs(u32(request.outputs), bytes, u32(request.buffers))
      .temps(u32(request.temps), bytes);
  if (request.reduce) planner.results(1, kResultBytes);
  if (request.reduce && details.soc.family != "ascend310b") planner.partials(1, kResultBytes);
  if (request.align) planner.align(u32(*request.align));
  if (request.tile_blocks) planner.tile_blocks(*request.tile_blocks);
  return planner;
}

/// Adds `times` stretches of `length`, side by side, each cut into tiles.
void add_tiles(LevelShare& share, int64_t length, int64_t tile, int64_t times = 1) {
  if (length == 0 || times == 0) return;
  const int64_t full = length / tile;
  const int64_t rest = length % tile;
  share.shortest = std::min(share.tiles == 0 ? tile : share.shortest, rest == 0 ? tile : rest);
  share.longest = std::max(share.longest, std::min(length, tile));
  share.tiles += times * (full + (rest == 0 ? 0 : 1));
  const auto add_run = [&](int64_t each, int64_t count) {
    if (each == 0 || count == 0) return;
    share.runs.push_back({share.extent.end(), each, count});
    share.extent.length += each * count;
  };
  if (rest == 0) return add_run(tile, full * times);
  if (full == 0 || times > kMostBatchesListed) {
    share.joins_batches = full != 0;
    return add_run(length, times);
  }
  for (int64_t time = 0; time < times; ++time) {
    add_run(tile, full);
    add_run(rest, 1);
  }
}

/// Each batch takes `padded` of the split's length, and has `real` in it. No tile spans two.
Level level_of(const Plan& split, int64_t padded, int64_t real) {
  Level level{.former = split.former_cores};
  const auto tile = static_cast<int64_t>(split.tile_length);
  for (uint32_t index = 0; index < split.cores; ++index) {
    const Tiles own = tiles_of(split, index);
    LevelShare& share = level.shares.emplace_back();
    auto left = static_cast<int64_t>(own.length());
    if (left == 0) continue;
    const int64_t start = static_cast<int64_t>(own.offset()) % padded;
    share.extent.offset = static_cast<int64_t>(own.offset()) / padded * real + start;
    if (start != 0) {
      add_tiles(share, std::min(left, real - start), tile);
      left -= std::min(left, padded - start);
    }
    add_tiles(share, real, tile, left / padded);
    add_tiles(share, left % padded, tile);
    level.length = share.extent.end();
  }
  return level;
}

void add_levels(RowPlanDetails& details) {
  const RowPlan& plan = details.plan;
  const bool by_columns = plan.by_columns != 0;
  const auto length = static_cast<int64_t>(plan.pieces.length);
  details.lines = level_of(plan.lines, static_cast<int64_t>(plan.batch_lines),
                           static_cast<int64_t>(by_columns ? plan.columns : plan.rows));
  details.lines.name = by_columns ? tr("columns", "各列") : tr("rows", "各行");
  details.lines.unit = by_columns ? Unit::Columns : Unit::Rows;
  details.lines.cores_each = plan.pieces.cores;
  details.pieces = level_of(plan.pieces, length, length);
  details.pieces.name = by_columns ? tr("within a column", "列内") : tr("within a row", "行内");
}

void lay_out_buffers(RowPlanDetails& details) {
  const RowPlan& plan = details.plan;
  std::vector<PlannedBuffer>& buffers = details.buffers =
      buffers_of(details.request, int64_t{plan.tile_length} * size_of(details.request.dtype));
  if (!details.request.reduce) return;
  const auto add = [&](const Prose& name, int64_t bytes) {
    if (bytes > 0)
      buffers.push_back({name, 0, 1, buffers.back().offset + buffers.back().bytes, bytes});
  };
  add(tr("results", "归约结果"), plan.results_length * kResultBytes);
  add(tr("partial results", "部分结果"), partials_bytes(plan, kResultBytes));
}

}  // namespace

Prose unit_name(Unit unit, int64_t count) {
  const Prose names[] = {tr("element", "个元素"), tr("row", "行"), tr("column", "列")};
  return names[static_cast<int>(unit)] + (count == 1 ? Prose() : tr("s", ""));
}

bool Level::even_within_cores() const { return std::ranges::all_of(shares, &LevelShare::even); }

RowPlanDetails make_row_plan(const PlanRequest& request) {
  if (request.policy == Policy::Classic) {
    throw BadInput(
        tr("classic splits only a flat tensor: use balanced or auto with --reduce and --broadcast",
           "classic 只能切分一维展开的张量：--reduce 和 --broadcast 请搭配 balanced 或 auto"));
  }
  RowPlanDetails details{.request = request, .soc = checked_soc(request)};
  std::vector<Shape> inputs{request.shape};
  inputs.insert(inputs.end(), request.broadcast.begin(), request.broadcast.end());
  BroadcastShapes shapes;
  VendorShape common;
  for (const Shape& input : inputs) {
    shapes.add(VendorShape{input});
    broadcast_into(common, VendorShape{input});
  }
  if (request.reduce) shapes.reduce(*request.reduce);

  const RowShape rows = shapes.rows();
  const RowPlanner planner = planner_for(details);
  const RowPlanResult result =
      request.policy == Policy::Auto ? planner.automatic(rows) : planner.balanced(rows);
  if (result.error != nullptr) throw BadInput(planner_refusal(result.error));
  details.shape = common.dims;
  details.reduced = rows.reduced;
  details.plan = result.plan;
  details.workspace_bytes = static_cast<int64_t>(result.workspace_bytes);
  details.output = shapes.output();
  if (const RowTiles tiles = tiles_of(details.plan, 0); tiles != tiles.end()) details.tile = *tiles;
  for (uint32_t index = 0; inputs.size() > 1 && index < inputs.size(); ++index) {
    details.inputs.push_back({inputs[index], shapes.input(index)});
  }
  add_levels(details);
  lay_out_buffers(details);
  details.warnings = warnings_of_buffers(request, details.soc);
  return details;
}

}  // namespace tilewright
