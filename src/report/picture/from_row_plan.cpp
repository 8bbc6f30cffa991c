// The picture of a plan for rows. Every figure in it is read from the plan.
#include <algorithm>
#include <span>

#include "base/text.h"
#include "report/picture/panel.h"
#include "report/picture/sources.h"
#include "report/picture/words.h"
#include "report/row_plan_report.h"

namespace tilewright::picture {
namespace {

Role role_of(int64_t index, const Level& level) {
  if (level.even_between_cores()) return Role::None;
  return index < level.former ? Role::Former : Role::Tail;
}

/// Every tile where it lies in the tensor.
Work work_of(const RowPlanDetails& details) {
  Work work{details.shape, details.request.dtype};
  for (uint32_t core = 0; core < details.plan.cores; ++core) {
    CoreWork& own = work.cores.emplace_back();
    if (details.lines.cores_each == 1) own.role = role_of(core, details.lines);
    for (const RowTile tile : tiles_of(details.plan, core)) {
      const Slice slice = slice_of(details.output, tile);
      append_tile(own.runs, {static_cast<int64_t>(slice.offset), slice.columns, slice.rows,
                             slice.rows > 1 ? static_cast<int64_t>(slice.stride) : 0});
    }
  }
  return work;
}

Work work_of(const Level& level, DType dtype) {
  Work work{.shape = {level.length},
            .dtype = dtype,
            .unit = level.unit,
            .is_level = true,
            .has_groups = level.cores_each > 1};
  for (const LevelShare& share : level.shares) {
    CoreWork core{role_of(std::ssize(work.cores), level)};
    for (const auto& [offset, length, count] : share.runs)
      core.runs.push_back({{offset, length}, count, length});
    work.cores.push_back(std::move(core));
  }
  return work;
}

/// "3 rows", or "up to 3 rows" if the shares differ.
Prose share_text(std::span<const LevelShare> shares, Unit unit) {
  const auto [least, most] =
      std::ranges::minmax(shares, {}, [](const LevelShare& share) { return share.extent.length; });
  const Prose length = amount(most.extent.length, unit);
  return least.extent.length == most.extent.length ? tr("{}", " {}", length)
                                                   : tr("up to {}", "至多 {}", length);
}

Prose shares_text(const Level& level) {
  const std::span shares(level.shares);
  const bool has_groups = level.cores_each > 1;
  const Prose all = share_text(shares, level.unit);
  if (shares.size() == 1) {
    return has_groups ? tr("All {} cores work on the same {}.", "全部 {} 个核共同处理{}。",
                           level.cores_each, all)
                      : tr("One core gets it all: {}.", "一个核处理全部{}。", all);
  }
  if (level.even_between_cores()) {
    return has_groups ? tr("Each group of {} cores gets {}.", "{} 个核为一组，每组分得{}。",
                           level.cores_each, all)
                      : tr("Every core gets {}.", "每个核分得{}。", all);
  }
  const auto part = [&](std::span<const LevelShare> some, const Prose& role) {
    const Prose holders = has_groups ? tr("group", "组") : tr("core", "核");
    const bool is_one = some.size() == 1;
    return tr("{0} {1} {2}{3} {4} {5}", "{0} 个{1}{2}各分得{5}", some.size(), role, holders,
              is_one ? "" : "s", is_one ? "gets" : "get", share_text(some, level.unit));
  };
  const auto former = static_cast<size_t>(level.former);
  return tr("{}, and {}.", "{}，{}。", part(shares.first(former), tr("former", "大")),
            part(shares.subspan(former), tr("tail", "小")));
}

Verdict between_cores(const Level& level, const Translator& say) {
  return {
      .even = level.even_between_cores(), .reason = say(shares_text(level)), .level = level.name};
}

Verdict within_cores(const Level& level, bool has_batches, const Translator& say) {
  const int64_t longest = std::ranges::max(level.shares, {}, &LevelShare::longest).longest;
  const int64_t tiles = std::ranges::max(level.shares, {}, &LevelShare::tiles).tiles;
  const int64_t uneven = std::ranges::count(level.shares, false, &LevelShare::even);
  const std::string tile = say(amount(longest, level.unit));
  Verdict verdict{.within_core = true, .even = uneven == 0, .level = level.name};
  if (verdict.even) {
    verdict.reason = even_tiles(tiles, tile, say);
  } else if (has_batches) {
    verdict.reason = say("A tile holds up to {}. It ends early where a batch or the share ends.",
                         "一个切块至多 {}；在一批或本核的数据结束处提前结束。", tile);
  } else {
    verdict.reason = uneven_tiles(uneven * level.cores_each,
                                  std::ssize(level.shares) * level.cores_each, tile, say);
  }
  return verdict;
}

/// Where lines are whole, the second level has nothing to split.
std::vector<Verdict> verdicts_of(const RowPlanDetails& details, const Translator& say) {
  if (details.tile.rows == 0) return {};
  std::vector<Verdict> verdicts = {
      between_cores(details.lines, say), within_cores(details.lines, details.plan.batches > 1, say),
      between_cores(details.pieces, say), within_cores(details.pieces, false, say)};
  const Prose line = details.plan.by_columns != 0 ? tr("column", "列") : tr("row", "行");
  if (details.plan.pieces.cores == 1)
    verdicts[2].reason = say("No {0} is shared between cores.", "每一{0}都只由一个核处理。", line);
  if (has_whole_lines(details.plan))
    verdicts[3].reason = say("A tile holds whole {0}s.", "切块中都是完整的{0}。", line);
  return verdicts;
}

std::vector<Panel> panels_of(const RowPlanDetails& details, const Translator& say) {
  if (details.tile.rows == 0) return {};
  if (has_grid(details.shape)) return {make_panel("", work_of(details))};
  const bool by_columns = details.plan.by_columns != 0;
  const DType dtype = details.request.dtype;
  std::vector<Panel> panels;
  if (details.lines.length > 1) {
    panels.push_back(make_panel(by_columns ? say("How the columns are split", "各列如何切分")
                                           : say("How the rows are split", "各行如何切分"),
                                work_of(details.lines, dtype)));
  }
  if (!has_whole_lines(details.plan) || panels.empty()) {
    std::string title = by_columns ? say("How one column is split", "一列之内如何切分")
                                   : say("How one row is split", "一行之内如何切分");
    if (details.lines.shares.size() > 1)
      title += details.lines.cores_each > 1 ? say(", in group 0", "（以组 0 为例）")
                                            : say(", on core 0", "（以核 0 为例）");
    panels.push_back(make_panel(title, work_of(details.pieces, dtype)));
  }
  return panels;
}

std::vector<Sketch> sketches_of(const RowPlanDetails& details, const Translator& say) {
  const RowTile& tile = details.tile;
  if (tile.rows == 0) return {};
  const Sketch whole{say("The first tile", "第一个切块"), say(tile_text(details)), tile.rows,
                     tile.columns, tile.rows > 1 ? tile.pitch - tile.columns : 0};
  std::vector<Sketch> sketches{whole};
  for (const PlannedInput& input : details.inputs) {
    Sketch& sketch = sketches.emplace_back(whole);
    sketch.title = say("Input {}: {}", "输入 {}：{}", sketches.size() - 2, shape_text(input.shape));
    sketch.text = say(slice_text(details, input));
    sketch.repeats_row = input.strides.row == 0;
    sketch.repeats_column = input.strides.column == 0;
  }
  return sketches;
}

std::string level_working(const Level& level, const Translator& say) {
  const int64_t holders = std::ssize(level.shares);
  std::vector<std::string> terms;
  for (int64_t first = 0, end = 0; first < holders; first = end) {
    const int64_t length = level.shares[first].extent.length;
    while (end < holders && level.shares[end].extent.length == length) ++end;
    terms.push_back(fmt::format("{} × {}", end - first, grouped(length)));
  }
  std::string whole = say(amount(level.length, level.unit));
  const int64_t longest = std::ranges::max(level.shares, {}, &LevelShare::longest).longest;
  if (holders > 1 && terms.size() <= 3) whole += " = " + join(terms, " + ");
  return say("{}, with up to {} in a tile", "{}，每个切块至多 {}", whole,
             amount(longest, level.unit));
}

std::vector<Row> working_of(const RowPlanDetails& details, const Translator& say) {
  std::vector<Row> rows = {
      {say("shape", "形状"),
       say("{}, seen as {}", "{}，视为 {}", shape_text(details.shape), matrices_text(details))},
      {say(details.lines.name), level_working(details.lines, say)},
      {say(details.pieces.name), level_working(details.pieces, say)}};
  if (details.workspace_bytes != 0) rows.push_back({"workspace", say(workspace_text(details))});
  return rows;
}

}  // namespace

Picture picture_of(const RowPlanDetails& details, Language language) {
  const Translator say{language};
  const PlanRequest& request = details.request;
  Picture picture{.say = say,
                  .title = headline(details.shape, request.dtype, details.plan.cores, say),
                  .subtitle = say("The {0} plan for {1}", "{1} 上的 {0} 方案",
                                  name_of(request.policy), details.soc.name),
                  .view = {.name = std::string(name_of(request.policy)),
                           .verdicts = verdicts_of(details, say),
                           .panels = panels_of(details, say),
                           .sketches = sketches_of(details, say),
                           .working = working_of(details, say),
                           .ub = ub_of(details.buffers, details.soc, say)}};
  if (!details.inputs.empty())
    picture.subtitle +=
        say(", with {} inputs that broadcast", "，{} 个输入相互广播", details.inputs.size());
  if (request.reduce)
    picture.subtitle += say(", reducing axis {}", "，对轴 {} 归约", *request.reduce);
  for (const PlanWarning& warning : details.warnings)
    picture.view.warnings.push_back(say(warning.message));
  if (!has_grid(details.shape) &&
      std::ranges::any_of(details.lines.shares, &LevelShare::joins_batches)) {
    picture.view.notes.push_back(
        say("where a core has many whole batches, each is drawn as one tile",
            "一个核分得很多完整的批时，每一批画成一个切块"));
  }
  return picture;
}

}  // namespace tilewright::picture
