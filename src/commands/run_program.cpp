// tilewright run, on a host program: its own main, with every check on every launch.
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "commands/debug.h"
#include "commands/program.h"
#include "pool/runner.h"
#include "report/escape.h"

namespace tilewright::commands {
namespace {

struct ProgramResult : OperatorResult {
  std::string soc;
  std::string soc_file;
  ProgramOutcome program;
  std::optional<bool> verified;
  bool checked = true;

  [[nodiscard]] Json json(Language language) const override {
    Json launches = Json::array();
    for (const LaunchSummary& launch : program.launches) {
      launches.push_back({{"kernel", launch.kernel},
                          {"file", relative_path(launch.location.file, dir())},
                          {"line", launch.location.line},
                          {"block_dim", launch.block_dim},
                          {"kernel_seconds", launch.seconds},
                          {"finished", launch.finished}});
    }
    return {{"program", found.report.name},
            {"soc", soc},
            {"launches", launches},
            {"program_exit", program.exit ? Json(*program.exit) : Json()},
            {"verified", verified ? Json(*verified) : Json()},
            {"findings", findings_json(findings(), dir(), language)}};
  }

  [[nodiscard]] Prose launches_text() const {
    const std::vector<LaunchSummary>& launches = program.launches;
    if (launches.empty()) return tr("nothing was launched", "没有启动任何核函数");
    if (launches.size() > 1) return tr("{} launches", "启动了 {} 次核函数", launches.size());
    return tr("{} ran on {}", "{} 在 {}上运行", launches[0].kernel,
              count_of(launches[0].block_dim, "core", "个核"));
  }

  [[nodiscard]] Prose end_text() const {
    if (!program.exit) return tr("a fault stopped the program", "程序因错误而停止");
    const Prose ended = tr("the program exits with status {}", "程序以状态 {} 退出", *program.exit);
    return verified.value_or(false) ? tr("{}, and its verifier passes", "{}，校验脚本通过", ended)
                                    : ended;
  }

  [[nodiscard]] std::string text(Language language, Colour colour) const override {
    const Prose source = soc_file.empty() ? Prose() : tr(" (from {})", "，取自 {}", soc_file);
    const Prose summary = tr("{} on {}{}: {}; {}\n", "{}（{}{}）：{}；{}\n", found.report.name, soc,
                             source, launches_text(), end_text());
    const Prose unchecked = checked ? Prose() : tr(" (checks were off)", "（检查已关闭）");
    return findings_text(findings(), dir(), colour, language) +
           printable_lines(summary.in(language)) + findings_tally(findings(), language) +
           unchecked.in(language) + "\n";
  }
};

}  // namespace

std::unique_ptr<Result> run_program_command(const Request& request, const HostProgram& program) {
  constexpr int kLastBlock = 65534;
  Case wanted;
  wanted.check = !request.has("--no-check");
  wanted.print = !request.has("--debug");
  wanted.print_core = request.number("--print-core", 0, kLastBlock);
  const ProgramRun run = run_main(request, program, wanted);

  auto result = std::make_unique<ProgramResult>();
  take_findings(*result, program, run);
  result->soc = program.layout.soc;
  result->soc_file = program.layout.soc_file;
  result->program = run.program();
  result->verified = run.verified;
  result->checked = wanted.check;
  if (request.has("--debug")) {
    // The outcome's tensors are those of one launch, and would mislead a stop at a store.
    debug_case(request, run.runner->options(), run.one, {}, run.findings);
  }
  return result;
}

}  // namespace tilewright::commands
