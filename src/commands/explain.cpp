// tilewright explain: draws a plan, or the copies that an operator makes.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "cases/verdict.h"
#include "commands/command.h"
#include "commands/operator.h"
#include "commands/plan.h"
#include "commands/program.h"
#include "io/options.h"
#include "report/picture/render.h"
#include "report/picture/sources.h"

namespace tilewright::commands {
namespace {

using picture::Picture;
using Renderer = std::string (*)(const Picture&);

struct Explanation : OperatorResult {
  std::optional<std::string> written;  ///< The file that holds the picture.

  [[nodiscard]] virtual Picture draw(Language language) const = 0;

  [[nodiscard]] std::string text(Language language, Colour colour) const override {
    if (written) return tr("wrote {}\n", "已写入 {}\n", *written).in(language);
    return picture::to_terminal(draw(language), colour);
  }
  [[nodiscard]] std::string svg(Language language) const override {
    return picture::to_svg(draw(language));
  }
};

struct PlanExplanation : Explanation {
  AnyPlan plan;

  [[nodiscard]] Picture draw(Language language) const override { return plan.draw(language); }
  [[nodiscard]] Json json(Language language) const override { return plan.json(language); }
};

struct RunExplanation : Explanation {
  Platform platform;
  Outcome outcome;

  [[nodiscard]] Picture draw(Language language) const override {
    return picture::picture_of(
        picture::OperatorRun{found.report.name, dir(), platform, outcome, findings()}, language);
  }

  [[nodiscard]] Json json(Language language) const override {
    const Tiling tiling = outcome.tiling.value_or(Tiling{});
    Json fields = Json::object();
    for (const auto& [name, value] : tiling.fields) fields[name] = value;
    return {{"operator", found.report.name},
            {"soc", platform.resolve().name},
            {"block_dim", tiling.block_dim},
            {"tiling_key", tiling.key},
            {"fields", fields},
            {"findings", findings_json(findings(), dir(), language)}};
  }
};

Renderer renderer_for(const std::string& path) {
  const std::string name = lower_case(path);
  if (name.ends_with(".svg")) return picture::to_svg;
  if (name.ends_with(".html") || name.ends_with(".htm")) return picture::to_html;
  throw BadInput(tr("cannot tell the format of '{}': its name must end in .svg or .html",
                    "无法判断“{}”的格式：文件名须以 .svg 或 .html 结尾", path));
}

/// An option that would change nothing is refused, so that no one reads the wrong picture.
void refuse_unused(const Request& request) {
  for (const auto& [flag, values] : request.flags) {
    const bool of_plans = find_option("plan", flag) != nullptr;
    const bool of_operators = find_option("build", flag) != nullptr;
    if (request.has("DIR") && of_plans && !of_operators) {
      throw BadInput(tr(
          "{} describes a plan, but an operator chooses its own tiling: leave out either it or DIR",
          "{} 描述的是切分方案，而算子自行决定 Tiling：请去掉该选项或 DIR", flag));
    }
    if (!request.has("DIR") && of_operators && !of_plans) {
      throw BadInput(tr("{} needs an operator's folder: tilewright explain DIR ...",
                        "{} 需要算子目录：tilewright explain DIR ...", flag));
    }
  }
}

std::unique_ptr<Explanation> explain_plan(const Request& request) {
  auto result = std::make_unique<PlanExplanation>();
  result->plan = plan_of(request);
  return result;
}

/// Large tensors go without data, unless the kernel reads it.
Outcome run_for_picture(Runner& runner, Case& one) {
  constexpr int64_t kMostElementsWithData = int64_t{1} << 22;
  const auto is_large = [](const Argument& argument) {
    return argument.shape && element_count(*argument.shape) > kMostElementsWithData;
  };
  const bool large =
      std::ranges::any_of(one.inputs, is_large) || std::ranges::any_of(one.outputs, is_large);
  one.keep_trace = one.keep_tiling_fields = true;
  one.threads = available_cpus();
  return large ? run_with_least_data(runner, one) : runner.run(one);
}

std::unique_ptr<Explanation> explain_launch(const Request& request, const HostProgram& program) {
  Case wanted;
  wanted.keep_trace = wanted.keep_tiling_fields = true;
  ProgramRun run = run_for_launch(request, program, wanted);
  auto result = std::make_unique<RunExplanation>();
  take_findings(*result, program, run);
  result->found.report.name = name_of_launch(program, run);
  result->platform = run.one.platform;
  result->outcome = std::move(run.outcome);
  return result;
}

std::unique_ptr<Explanation> explain_operator(const Request& request) {
  if (const auto program = program_of(request, "explain")) return explain_launch(request, *program);
  const Settings settings = settings_of(request);
  const std::shared_ptr<Runner> runner = runner_of(request, settings);
  const CaseMaker maker = case_maker_of(request, settings, runner->signature());
  Case one = maker.single();
  auto result = std::make_unique<RunExplanation>();
  result->platform = one.platform;
  result->outcome = run_for_picture(*runner, one);
  require_verdict(maker, one, result->outcome);
  result->set_findings(runner, one, findings_of(maker, one, result->outcome));
  return result;
}

}  // namespace

std::unique_ptr<Result> explain(const Request& request) {
  refuse_unused(request);
  const std::optional<std::string> path = request.text("--output");
  const Renderer render = path ? renderer_for(*path) : nullptr;
  if (path) require_writable(*path);

  auto result = request.has("DIR") ? explain_operator(request) : explain_plan(request);
  if (path) write_file(*path, render(result->draw(request.language())));
  result->written = path;
  return result;
}

}  // namespace tilewright::commands
