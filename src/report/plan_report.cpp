// Plans and chips, as tables and as JSON.
#include "report/plan_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "report/language.h"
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
std::string cores_table(const PlanDetails& plan, const Translator& say) {
  std::vector<TextRow> rows{{say("cores", "核"), say("offset", "偏移"), say("length", "长度"),
                             say("tiles", "切块数"), say("tile length", "切块长度"),
                             say("last tile", "最后一块"), say("intra-core", "核内")}};
  for (size_t first = 0, end = 0; first < plan.cores.size(); first = end) {
    const CoreShare& core = plan.cores[first];
    while (end < plan.cores.size() && alike(plan.cores[end], core)) ++end;
    rows.push_back({share_label(first, end, plan.former_cores, say), to_string(core.offset),
                    to_string(core.length), to_string(core.tiles), to_string(core.tile_length),
                    to_string(core.last_tile_length), say(split_word(core.even()))});
  }
  return text_table(rows, "<>>>>><");
}

std::string ub_line(const PlanDetails& plan, const Translator& say) {
  if (plan.request.tile_blocks || plan.buffers.empty()) return {};
  const PlannedBuffer& last = plan.buffers.back();
  return say("UB: {} of {} bytes take {} of {} bytes\n",
             "UB：{}，每个 {} 字节，共占 {} 字节（可用 {} 字节）\n",
             count_of(std::ssize(plan.buffers), "buffer", "个缓冲区"), last.bytes,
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

Prose split_word(bool even) { return even ? tr("even", "均分") : tr("uneven", "不可均分"); }

std::string share_label(size_t first, size_t end, int64_t former, const Translator& say) {
  std::string label = end - first == 1 ? to_string(first) : fmt::format("{}-{}", first, end - 1);
  if (former == 0) return label;
  return label + (static_cast<int64_t>(first) < former ? say(" (former)", "（大核）")
                                                       : say(" (tail)", "（小核）"));
}

std::string warnings_text(std::span<const PlanWarning> warnings, const Translator& say) {
  std::string text = warnings.empty() ? "" : "\n";
  for (const PlanWarning& warning : warnings)
    text += say("warning: {}\n", "警告：{}\n", warning.message);
  return text;
}

std::string plan_text(const PlanDetails& plan, Language language) {
  const Translator say{language};
  std::string text =
      say("{} plan for {} of {} on {}: inter-core {}, intra-core {}\n",
          "{3} 上 {1}（{2}）的 {0} 方案：核间{4}，核内{5}\n", name_of(plan.request.policy),
          count_of(plan.length, "element", "个元素"), name_of(plan.request.dtype), plan.soc.name,
          split_word(plan.even_between_cores()), split_word(plan.even_within_cores()));
  text += say("{} of {} on {}, in tiles of up to {}\n", "{}，每块 {}，分给 {}，每个切块至多 {}\n",
              count_of(plan.blocks, "block", "个数据块"), count_of(plan.align, "element", "个元素"),
              count_of(std::ssize(plan.cores), "core", "个核"),
              count_of(plan.tile_blocks, "block", "个数据块"));
  text += ub_line(plan, say) + '\n' + cores_table(plan, say) + fields_table(plan);
  return text + warnings_text(plan.warnings, say);
}

Json plan_json(const PlanDetails& plan, Language language) {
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
  for (const PlanWarning& warning : plan.warnings)
    json["warnings"].push_back(warning.message.in(language));
  for (const auto& [name, value] : plan.fields) json["fields"][name] = value;
  return json;
}

std::string socs_text(std::span<const Soc> socs, Language language) {
  const Translator say{language};
  const auto yes_no = [&](bool value) { return value ? say("yes", "有") : say("no", "无"); };
  std::vector<TextRow> rows{{say("chip", "芯片"), say("family", "系列"), say("cores", "核数"),
                             say("UB bytes", "UB 字节数"), "MHz", "DataCopyPad", "bfloat16",
                             say("support", "支持的命令")}};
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
