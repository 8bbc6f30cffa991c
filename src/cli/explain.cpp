// tilewright explain
#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "cases/verdict.h"
#include "cli/operator_options.h"
#include "cli/plan_options.h"
#include "commands/picture_run.h"
#include "report/picture/render.h"
#include "report/picture/sources.h"
#include "report/plan_report.h"

namespace tilewright::cli {
namespace {

using picture::Picture;
using Renderer = std::string (*)(const Picture&);

Renderer renderer_for(const std::string& path) {
  const std::string name = lower_case(path);
  if (name.ends_with(".svg")) return picture::to_svg;
  if (name.ends_with(".html") || name.ends_with(".htm")) return picture::to_html;
  throw BadInput(
      fmt::format("cannot tell the format of '{}': its name must end in .svg or .html", path));
}

std::string last_name(const Option& option) {
  return option.names.substr(option.names.rfind(',') + 1);
}

/// An option that would change nothing is refused, so that no one reads the wrong picture.
void refuse_unused(const Arguments& arguments) {
  const bool has_operator = arguments.has("DIR");
  const std::vector<Option> shared = plan_subject_options();
  for (const Option& option : has_operator ? plan_tiling_options() : operator_options({})) {
    const std::string name = last_name(option);
    if (!arguments.has(name) || std::ranges::count(shared, name, last_name) > 0) continue;
    throw BadInput(has_operator ? name +
                                      " describes a plan, but an operator chooses its own tiling: "
                                      "leave out either it or DIR"
                                : name + " needs an operator's folder: tilewright explain DIR ...");
  }
}

struct Explained {
  Picture picture;
  Json json;
};

Explained explain_plan(const Arguments& arguments, Language language) {
  const PlanDetails plan = make_plan(plan_request_of(arguments));
  return {picture::picture_of(plan, language), arguments.json() ? plan_json(plan) : Json()};
}

Explained explain_operator(const Arguments& arguments, Language language) {
  const Settings settings = settings_of(arguments);
  Runner runner(settings.project);
  const CaseMaker maker(settings, runner.signature());
  Case one = maker.single();
  const Outcome outcome = run_for_picture(runner, one);
  require_verdict(maker, one, outcome);
  const picture::OperatorRun run{runner.signature().name, settings.project.dir, one.platform,
                                 outcome, findings_of(maker, one, outcome)};
  const Tiling tiling = outcome.tiling.value_or(Tiling{});
  Json json;
  json["operator"] = run.name;
  json["soc"] = one.platform.resolve().name;
  json["block_dim"] = tiling.block_dim;
  json["tiling_key"] = tiling.key;
  json["fields"] = Json::object();
  for (const auto& [name, value] : tiling.fields) json["fields"][name] = value;
  json["findings"] = findings_json(run.findings, run.dir);
  return {picture::picture_of(run, language), json};
}

Exit explain(const Arguments& arguments) {
  refuse_unused(arguments);
  const Language language = language_for(arguments.text("--lang"));
  const std::optional<std::string> path = arguments.text("--output");
  const Renderer render = path ? renderer_for(*path) : nullptr;
  if (path) require_writable(*path);

  const Explained explained =
      (arguments.has("DIR") ? explain_operator : explain_plan)(arguments, language);
  if (path) write_file(*path, render(explained.picture));
  if (arguments.json()) {
    print_json(explained.json);
  } else if (path) {
    fmt::print("{}\n", explained.picture.say("wrote {}", "已写入 {}", *path));
  } else {
    fmt::print("{}", picture::to_terminal(explained.picture, colour_for(STDOUT_FILENO)));
  }
  return exit_of(explained.picture.findings);
}

Command explain_command() {
  std::vector<Option> options{
      {"DIR", "", "An operator's folder, to draw what its kernel copies. Without it, draws a plan"},
      {"-o,--output", "FILE", "Write FILE.svg or FILE.html, in place of text"},
      {"--lang", "en|zh", "The language (default the locale's)"}};
  for (Option& option : plan_tiling_options()) options.push_back(std::move(option));
  return {.name = "explain",
          .summary = "Draw a plan, or the copies that an operator makes",
          .example =
              "tilewright explain --shape 4,3 --cores 5 --align 1\n"
              "tilewright explain --shape 1000,1001 --lang zh -o tiling.html\n"
              "tilewright explain operators/addcdiv --shape 1000,1001 -o addcdiv.svg",
          .options = operator_options(std::move(options)),
          .run = explain,
          .rank = 2};
}

const Registration kExplain(explain_command);

}  // namespace
}  // namespace tilewright::cli
