// Plans for rows, as tables and as JSON.
#include "report/row_plan_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/picture/words.h"
#include "report/plan_report.h"
#include "report/text_table.h"

namespace tilewright {
namespace {

using picture::amount;
using std::to_string;

bool alike(const LevelShare& a, const LevelShare& b) {
  return a.extent.length == b.extent.length && a.tiles == b.tiles && a.longest == b.longest &&
         a.shortest == b.shortest;
}

/// One row for each run of equal shares.
std::string level_text(const Level& level, const Translator& say) {
  std::vector<TextRow> rows{{level.cores_each > 1 ? say("groups", "组") : say("cores", "核"),
                             say("offset", "偏移"), say("length", "长度"), say("tiles", "切块数"),
                             say("longest", "最长切块"), say("shortest", "最短切块"),
                             say("intra-core", "核内")}};
  for (size_t first = 0, end = 0; first < level.shares.size(); first = end) {
    const LevelShare& share = level.shares[first];
    while (end < level.shares.size() && alike(level.shares[end], share)) ++end;
    rows.push_back({share_label(first, end, level.former, say), to_string(share.extent.offset),
                    to_string(share.extent.length), to_string(share.tiles),
                    to_string(share.longest), to_string(share.shortest),
                    say(split_word(share.even()))});
  }
  const Prose holders =
      level.cores_each > 1
          ? tr("{} of {} cores", "{}（每组 {} 个核）",
               count_of(std::ssize(level.shares), "group", "个组"), level.cores_each)
          : count_of(std::ssize(level.shares), "core", "个核");
  return say("\n{}: {} on {}: inter-core {}, intra-core {}\n", "\n{}：{}分给 {}：核间{}，核内{}\n",
             level.name, amount(level.length, level.unit), holders,
             split_word(level.even_between_cores()), split_word(level.even_within_cores())) +
         text_table(rows, "<>>>>><");
}

Json level_json(const Level& level) {
  constexpr const char* kUnits[] = {"elements", "rows", "columns"};
  const Translator english;
  Json shares = Json::array();
  for (const LevelShare& share : level.shares) {
    shares.push_back({{"offset", share.extent.offset},
                      {"length", share.extent.length},
                      {"tiles", share.tiles},
                      {"longest_tile", share.longest},
                      {"shortest_tile", share.shortest},
                      {"tile_split", english(split_word(share.even()))}});
  }
  return {{"unit", kUnits[static_cast<int>(level.unit)]},
          {"length", level.length},
          {"core_split", english(split_word(level.even_between_cores()))},
          {"shares", shares}};
}

}  // namespace

Prose matrices_text(const RowPlanDetails& details) {
  const RowPlan& plan = details.plan;
  Prose text = tr("{} of {}", "{}，每行 {}", amount(static_cast<int64_t>(plan.rows), Unit::Rows),
                  amount(static_cast<int64_t>(plan.columns), Unit::Elements));
  if (plan.batches != 1)
    text = tr("{} batches, each {}", "{} 批，每批 {}", grouped(static_cast<int64_t>(plan.batches)),
              text);
  if (details.reduced == Reduced::EachRow) text += tr("; each row is reduced", "；对每一行归约");
  if (details.reduced == Reduced::EachColumn)
    text += tr("; each column is reduced", "；对每一列归约");
  return text;
}

Prose tile_text(const RowPlanDetails& details) {
  const RowTile& tile = details.tile;
  if (tile.rows == 0) return tr("none, since there are no elements", "没有元素，因此没有切块");
  Prose text = tr("{} of {}", "{}，每行 {}", amount(tile.rows, Unit::Rows),
                  amount(tile.columns, Unit::Elements));
  if (tile.rows == 1 || tile.pitch == tile.columns) return text;
  return text + tr(", padded to {} so that each starts on a block",
                   "，在 UB 中填充到 {} 个，使每行都从数据块边界开始", grouped(tile.pitch));
}

Prose slice_text(const RowPlanDetails& details, const PlannedInput& input) {
  const RowTile& tile = details.tile;
  const Slice slice = slice_of(input.strides, tile);
  const bool down = slice.rows < tile.rows;
  const bool across = slice.columns < tile.columns;
  Prose text = tr("copies {} × {}", "搬运 {} × {}", grouped(slice.rows), grouped(slice.columns));
  if (down && across) {
    text += tr(", and repeats it over the whole tile", "，并重复到整个切块");
  } else if (down) {
    text += tr(", and repeats it for each of {}", "，并重复 {}", amount(tile.rows, Unit::Rows));
  } else if (across) {
    text +=
        tr(", and repeats it for each of {}", "，并重复 {}", amount(tile.columns, Unit::Columns));
  }
  RowTiles tiles = tiles_of(details.plan, 0);
  if (tile.rows != 0 && ++tiles != tiles.end() && slice_of(input.strides, *tiles) == slice) {
    text += tr("; the next tile needs no new copy", "；下一个切块无需重新搬运");
  }
  return text;
}

Prose workspace_text(const RowPlanDetails& details) {
  if (details.workspace_bytes == 0) return {};
  return tr(
      "{} bytes, through which each group's {} cores combine their partial results after a SyncAll",
      "{} 字节；SyncAll 之后，每组的 {} 个核通过它合并各自的部分结果",
      grouped(details.workspace_bytes), details.plan.pieces.cores);
}

std::string plan_text(const RowPlanDetails& details, Language language) {
  const Translator say{language};
  std::string text =
      say("{} plan for {} {} on {} of {}\n", "{1} 的 {2} 张量在 {4} 的 {3}上的 {0} 方案\n",
          name_of(details.request.policy), picture::shape_text(details.shape),
          name_of(details.request.dtype), count_of(details.plan.cores, "core", "个核"),
          details.soc.name);
  text += say("{}\nfirst tile: {}\n", "{}\n第一个切块：{}\n", matrices_text(details),
              tile_text(details));
  for (size_t index = 0; index < details.inputs.size() && details.tile.rows != 0; ++index) {
    const PlannedInput& input = details.inputs[index];
    text += say("  input {} ({}) {}\n", "  输入 {}（{}）{}\n", index,
                picture::shape_text(input.shape), slice_text(details, input));
  }
  const PlannedBuffer& last = details.buffers.back();
  text += say("UB: {} take {} of {} bytes\n", "UB：{}，共占 {} 字节（可用 {} 字节）\n",
              count_of(std::ssize(details.buffers), "buffer", "个缓冲区"), last.offset + last.bytes,
              details.soc.ub_scratch);
  if (details.workspace_bytes != 0)
    text += say("workspace: {}\n", "workspace：{}\n", workspace_text(details));
  return text + level_text(details.lines, say) + level_text(details.pieces, say) +
         warnings_text(details.warnings, say);
}

Json plan_json(const RowPlanDetails& details, Language language) {
  const RowPlan& plan = details.plan;
  Json json{{"policy", name_of(details.request.policy)},
            {"soc", details.soc.name},
            {"dtype", name_of(details.request.dtype)},
            {"shape", details.shape},
            {"batches", plan.batches},
            {"rows", plan.rows},
            {"columns", plan.columns},
            {"reduced", details.reduced == Reduced::Nothing
                            ? Json()
                            : Json(plan.by_columns != 0 ? "columns" : "rows")},
            {"block_dim", plan.cores},
            {"tile",
             {{"rows", details.tile.rows},
              {"columns", details.tile.columns},
              {"pitch", details.tile.pitch}}},
            {"workspace_bytes", details.workspace_bytes},
            {"lines", level_json(details.lines)},
            {"pieces", level_json(details.pieces)},
            {"inputs", Json::array()},
            {"warnings", Json::array()}};
  for (const auto& [shape, strides] : details.inputs) {
    json["inputs"].push_back(
        {{"shape", shape}, {"row_stride", strides.row}, {"column_stride", strides.column}});
  }
  for (const PlanWarning& warning : details.warnings)
    json["warnings"].push_back(warning.message.in(language));
  return json;
}

}  // namespace tilewright
