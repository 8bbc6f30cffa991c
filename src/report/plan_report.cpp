// Plans and chips, as tables and as JSON.
#include "report/plan_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/text_table.h"

namespace tilewright {
namespace {

using std::to_string;

const char* split_name(bool even) { return even ? "even" : "uneven"; }

bool alike(const CoreShare& a, const CoreShare& b) {
  return a.length == b.length && a.tiles == b.tiles && a.tile_length == b.tile_length &&
         a.last_tile_length == b.last_tile_length;
}

/// One row for each run of cores with the same share.
std::string cores_table(const PlanDetails& plan) {
  std::vector<TextRow> rows{
      {"cores", "offset", "length", "tiles", "tile length", "last tile", "intra-core"}};
  for (size_t first = 0, end = 0; first < plan.cores.size(); first = end) {
    const CoreShare& core = plan.cores[first];
    while (end < plan.cores.size() && alike(plan.cores[end], core)) ++end;
    std::string label = end - first == 1 ? to_string(first) : fmt::format("{}-{}", first, end - 1);
    if (!plan.even_between_cores()) {
      label += static_cast<int64_t>(first) < plan.former_cores ? " (former)" : " (tail)";
    }
    rows.push_back({label, to_string(core.offset), to_string(core.length), to_string(core.tiles),
                    to_string(core.tile_length), to_string(core.last_tile_length),
                    split_name(core.even())});
  }
  return text_table(rows, "<>>>>><");
}

std::string ub_line(const PlanDetails& plan) {
  if (plan.request.tile_blocks || plan.buffers.empty()) return {};
  const PlannedBuffer& last = plan.buffers.back();
  return fmt::format("UB: {} of {} bytes take {} of {} bytes\n",
                     count_of(std::ssize(plan.buffers), "buffer"), last.bytes,
                     last.offset + last.bytes, plan.soc.ub_scratch);
}

std::string fields_table(const PlanDetails& plan) {
  if (plan.fields.empty()) return {};
  std::vector<TextRow> rows;
  rows.reserve(plan.fields.size());
  for (const auto& [name, value] : plan.fields) rows.push_back({name, to_string(value)});
  return '\n' + text_table(rows, "<>");
}

}  // namespace

std::string plan_text(const PlanDetails& plan) {
  std::string text = fmt::format(
      "{} plan for {} of {} on {}: inter-core {}, intra-core {}\n", name_of(plan.request.policy),
      count_of(plan.length, "element"), name_of(plan.request.dtype), plan.soc.name,
      split_name(plan.even_between_cores()), split_name(plan.even_within_cores()));
  text += fmt::format("{} of {} on {}, in tiles of up to {}\n", count_of(plan.blocks, "block"),
                      count_of(plan.align, "element"), count_of(std::ssize(plan.cores), "core"),
                      count_of(plan.tile_blocks, "block"));
  text += ub_line(plan) + '\n' + cores_table(plan) + fields_table(plan);
  if (!plan.warnings.empty()) text += '\n';
  for (const PlanWarning& warning : plan.warnings) text += "warning: " + warning.message + '\n';
  return text;
}

Json plan_json(const PlanDetails& plan) {
  Json json{{"policy", name_of(plan.request.policy)},
            {"soc", plan.soc.name},
            {"dtype", name_of(plan.request.dtype)},
            {"length", plan.length},
            {"align", plan.align},
            {"block_dim", plan.cores.size()},
            {"tile_blocks", plan.tile_blocks},
            {"core_split", split_name(plan.even_between_cores())},
            {"cores", Json::array()},
            {"warnings", Json::array()}};
  for (const CoreShare& core : plan.cores) {
    json["cores"].push_back({{"offset", core.offset},
                             {"length", core.length},
                             {"tiles", core.tiles},
                             {"tile_length", core.tile_length},
                             {"last_tile_length", core.last_tile_length},
                             {"tile_split", split_name(core.even())}});
  }
  for (const PlanWarning& warning : plan.warnings) json["warnings"].push_back(warning.message);
  for (const auto& [name, value] : plan.fields) json["fields"][name] = value;
  return json;
}

std::string socs_text(std::span<const Soc> socs) {
  const auto yes_no = [](bool value) { return value ? "yes" : "no"; };
  std::vector<TextRow> rows{
      {"chip", "family", "cores", "UB bytes", "MHz", "DataCopyPad", "bfloat16", "support"}};
  for (const Soc& soc : socs) {
    const char* runs = soc.calibrated() ? "plan, run, profile" : "plan, run";
    rows.push_back({std::string(soc.name), std::string(soc.family), to_string(soc.cores),
                    to_string(soc.ub_bytes), to_string(soc.clock_mhz), yes_no(soc.has_copy_pad),
                    yes_no(soc.has_bfloat16), soc.runs() ? runs : "plan"});
  }
  return text_table(rows, "<<>>><<<", "");
}

Json socs_json(std::span<const Soc> socs) {
  Json list = Json::array();
  for (const Soc& soc : socs) {
    list.push_back({{"name", soc.name},
                    {"family", soc.family},
                    {"cores", soc.cores},
                    {"ub_bytes", soc.ub_bytes},
                    {"clock_mhz", soc.clock_mhz},
                    {"data_copy_pad", soc.has_copy_pad},
                    {"bfloat16", soc.has_bfloat16},
                    {"runs", soc.runs()},
                    {"calibrated", soc.calibrated()}});
  }
  return {{"socs", list}};
}

}  // namespace tilewright
