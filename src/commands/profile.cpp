// tilewright profile: what the time model predicts for one call of an operator.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/file.h"
#include "cases/type_combinations.h"
#include "cases/verdict.h"
#include "commands/command.h"
#include "commands/operator.h"
#include "commands/program.h"
#include "report/profile_report.h"

namespace tilewright::commands {
namespace {

/// It has findings only if a fault stopped the kernel.
struct ProfileResult : OperatorResult {
  ProfileReport report;

  [[nodiscard]] Json json(Language language) const override {
    Json object = profile_json(report, language);
    if (findings().empty()) return object;
    if (find_soc(report.soc).calibrated()) object["calibration"] = "calibrated";
    object["findings"] = findings_json(findings(), dir(), language);
    return object;
  }

  [[nodiscard]] std::string text(Language language, Colour colour) const override {
    if (findings().empty()) return profile_text(report, language);
    return findings_text(findings(), dir(), colour, language) +
           tr("there is no prediction, because the operator did not run to its end\n",
              "算子没有运行到结束，因此无法预测\n")
               .in(language);
  }
};

void save_trace(const Request& request, const ProfileReport& report, const std::string& path) {
  if (!report.timing) {
    throw NoVerdict(
        Reason::NotModelled,
        tr("{} is not calibrated, so there is no timeline to write; use a 910B or 910_93 chip",
           "{} 未经标定，没有时间线可写；请使用 910B 或 910_93 芯片", report.soc));
  }
  write_file(path, profile_trace(report, request.data_language()));
  if (std::ranges::any_of(report.timing->timeline, &CoreTimeline::cut)) {
    request.on_note(tr("the trace holds only the first calls of each core",
                       "时间线只包含每个核最前面的一部分调用"));
  }
}

std::unique_ptr<ProfileResult> profile_launch(const Request& request, const HostProgram& program) {
  Case wanted;
  wanted.keep_timing = true;
  wanted.keep_timeline = request.has("--trace");
  ProgramRun run = run_for_launch(request, program, wanted);
  const Outcome& outcome = run.outcome;
  auto result = std::make_unique<ProfileResult>();
  result->report = {
      .name = name_of_launch(program, run),
      .dir = program.settings.project.dir,
      .soc = program.layout.soc,
      .dtype = outcome.tensors.empty() ? "" : std::string(name_of(outcome.tensors[0].tensor.dtype)),
      .block_dim = outcome.tiling ? outcome.tiling->block_dim : 0,
      .timing = std::move(run.outcome.timing)};
  if (!outcome.tiling || !run.program().launches[run.one.program->launch - 1].finished) {
    take_findings(*result, program, run);
  }
  return result;
}

std::unique_ptr<ProfileResult> profile_operator(const Request& request) {
  const Settings settings = settings_of(request);
  const std::shared_ptr<Runner> runner = runner_of(request, settings);
  const CaseMaker maker = case_maker_of(request, settings, runner->signature());
  Case one = maker.single();
  one.threads = available_cpus();
  one.check = false;
  one.keep_timing = true;
  one.keep_timeline = request.has("--trace");
  Outcome outcome = run_with_least_data(*runner, one);
  require_verdict(maker, one, outcome);
  if (outcome.status == Status::Empty) {
    throw NoVerdict(Reason::NeedsShapes,
                    tr("every output is empty, so the device would launch nothing to time",
                       "所有输出都为空，设备不会启动核函数，因此没有耗时可预测"));
  }

  auto result = std::make_unique<ProfileResult>();
  result->report = {.name = runner->signature().name,
                    .dir = settings.project.dir,
                    .soc = std::string(find_soc(one.platform.soc).name),
                    .dtype = std::string(name_of(dtype_of(runner->signature(), one.combination))),
                    .block_dim = outcome.tiling ? outcome.tiling->block_dim : 0,
                    .timing = std::move(outcome.timing)};
  if (outcome.status == Status::Stopped) {
    result->set_findings(runner, one, findings_of(maker, one, outcome));
  }
  return result;
}

}  // namespace

std::unique_ptr<Result> profile(const Request& request) {
  const std::optional<std::string> trace = request.text("--trace");
  if (trace) require_writable(*trace);
  const std::optional<HostProgram> program = program_of(request, "profile");
  auto result = program ? profile_launch(request, *program) : profile_operator(request);
  if (!result->findings().empty()) return result;
  if (result->report.timing && result->report.timing->too_long) {
    throw NoVerdict(
        Reason::TooLarge,
        tr("the kernel makes more calls than the time model keeps; give a smaller --shape",
           "核函数的调用次数超出了耗时模型能记录的数量；请给出更小的 --shape"));
  }
  if (trace) save_trace(request, result->report, *trace);
  return result;
}

}  // namespace tilewright::commands
