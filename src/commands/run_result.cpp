// What `run` found, as text and as JSON.
#include "commands/run_result.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/escape.h"
#include "report/history_report.h"

namespace tilewright::commands {
namespace {

Prose launch_text(const RunResult& run) {
  if (run.status == Status::Empty) {
    return tr("every output is empty, so nothing is launched", "所有输出都为空，因此不启动核函数");
  }
  if (!run.tiling) return tr("not launched", "未启动");
  return tr(
      "{}, tiling key {}, {}", "{}，tiling key {}，{}",
      count_of(run.tiling->block_dim, "core", "个核"), run.tiling->key,
      run.status == Status::Stopped
          ? tr("stopped by a fault", "因错误而停止")
          : tr("{:.1f} ms on this CPU", "在本机 CPU 上用时 {:.1f} ms", run.kernel_seconds * 1e3));
}

Prose output_text(const TensorOutcome& output) {
  const DType type = output.tensor.dtype;
  Prose text =
      tr("{}: {} {}", "{}：{} {}", output.name, name_of(type), to_text(output.tensor.shape));
  const auto [least, greatest, nans, infinities] = output.summary.value_or(ValueSummary{});
  if (least) {
    text += least == greatest && nans + infinities == 0
                ? tr(", all {}", "，全为 {}", number_text(least, type))
                : tr(", from {} to {}", "，从 {} 到 {}", number_text(least, type),
                     number_text(greatest, type));
  }
  if (nans > 0) text += tr(", {} NaN", "，{} 个 NaN", nans);
  if (infinities > 0) text += tr(", {} infinite", "，{} 个无穷大", infinities);
  return text;
}

Json output_json(const TensorOutcome& output) {
  const ValueSummary summary = output.summary.value_or(ValueSummary{});
  const auto known = [&](int64_t count) { return output.summary ? Json(count) : Json(); };
  return {{"name", output.name},
          {"dtype", name_of(output.tensor.dtype)},
          {"shape", output.tensor.shape},
          {"min", summary.least ? Json(*summary.least) : Json()},
          {"max", summary.greatest ? Json(*summary.greatest) : Json()},
          {"nans", known(summary.nans)},
          {"infinities", known(summary.infinities)}};
}

}  // namespace

Json RunResult::json(Language language) const {
  Json object = {{"operator", found.report.name},
                 {"soc", soc},
                 {"block_dim", tiling ? tiling->block_dim : 0},
                 {"tiling_key", tiling ? tiling->key : 0},
                 {"kernel_seconds", kernel_seconds},
                 {"findings", findings_json(findings(), dir(), language)},
                 {"outputs", Json::array()}};
  for (const TensorOutcome& output : summaries) object["outputs"].push_back(output_json(output));
  for (const History& history : asked) object["why"].push_back(history_json(history, dir()));
  return object;
}

std::string RunResult::text(Language language, Colour colour) const {
  std::vector<std::string> lines = {tr("{} on {}, {}{}: {}", "{}（{}，{}{}）：{}",
                                       found.report.name, soc, name_of(dtype),
                                       shape ? " " + to_text(*shape) : "", launch_text(*this))
                                        .in(language)};
  for (const TensorOutcome& output : summaries) lines.push_back(output_text(output).in(language));
  for (const Prose& match : matches) lines.push_back(match.in(language));
  lines.push_back(findings_tally(findings(), language) +
                  (checked ? Prose() : tr(" (checks were off)", "（检查已关闭）")).in(language));
  std::string text = findings_text(findings(), dir(), colour, language);
  for (const History& history : asked) text += history_text(history, dir(), language) + "\n";
  return text + printable_lines(join(lines, "\n")) + "\n";
}

}  // namespace tilewright::commands
