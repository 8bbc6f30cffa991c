// What `run` found, as text and as JSON.
#include "commands/run_result.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/escape.h"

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

}  // namespace

Json RunResult::json(Language language) const {
  return {{"operator", found.report.name},
          {"soc", soc},
          {"block_dim", tiling ? tiling->block_dim : 0},
          {"tiling_key", tiling ? tiling->key : 0},
          {"kernel_seconds", kernel_seconds},
          {"findings", findings_json(findings(), dir(), language)}};
}

std::string RunResult::text(Language language, Colour colour) const {
  std::vector<std::string> lines = {tr("{} on {}, {}{}: {}", "{}（{}，{}{}）：{}",
                                       found.report.name, soc, name_of(dtype),
                                       shape ? " " + to_text(*shape) : "", launch_text(*this))
                                        .in(language)};
  for (const Prose& match : matches) lines.push_back(match.in(language));
  lines.push_back(findings_tally(findings(), language) +
                  (checked ? Prose() : tr(" (checks were off)", "（检查已关闭）")).in(language));
  return findings_text(findings(), dir(), colour, language) + printable_lines(join(lines, "\n")) +
         "\n";
}

}  // namespace tilewright::commands
