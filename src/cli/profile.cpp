// tilewright profile: what the time model predicts for one call of an operator.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "cases/columns.h"
#include "cases/verdict.h"
#include "cli/operator_options.h"
#include "cli/output.h"
#include "pool/runner.h"
#include "report/profile_report.h"

namespace tilewright::cli {
namespace {

/// Time depends on addresses alone, unless the kernel reads its data.
Outcome run_timed(Runner& runner, Case& one) {
  one.depth = Depth::Addresses;
  one.threads = available_cpus();
  one.check = false;
  one.keep_timing = true;
  Outcome outcome = runner.run(one);
  if (outcome.status != Status::NeedsData) return outcome;
  one.depth = Depth::Data;
  return runner.run(one);
}

void save_trace(const ProfileReport& report, const std::string& path) {
  if (!report.timing) {
    throw NoVerdict(fmt::format(
        "{} is not calibrated, so there is no timeline to write; use a 910B or 910_93 chip",
        report.soc));
  }
  write_file(path, profile_trace(report));
  if (std::ranges::any_of(report.timing->timeline, &CoreTimeline::cut)) {
    print_note("the trace holds only the first calls of each core");
  }
}

Exit report_fault(const ProfileReport& report, const std::vector<Finding>& findings, bool json) {
  if (json) {
    Json object = profile_json(report);
    if (find_soc(report.soc).calibrated()) object["calibration"] = "calibrated";
    object["findings"] = findings_json(findings, report.dir);
    print_json(object);
  } else {
    fmt::print("{}there is no prediction, because the operator did not run to its end\n",
               findings_text(findings, report.dir, colour_for(STDOUT_FILENO)));
  }
  return Exit::Fault;
}

Exit profile(const Arguments& arguments) {
  const Settings settings = settings_of(arguments);
  const std::optional<std::string> trace = arguments.text("--trace");
  if (trace) require_writable(*trace);
  Runner runner(settings.project);
  const CaseMaker maker(settings, runner.signature());
  Case one = maker.single();
  one.keep_timeline = trace.has_value();
  Outcome outcome = run_timed(runner, one);
  require_verdict(maker, one, outcome);
  if (outcome.status == Status::Empty) {
    throw NoVerdict("every output is empty, so the device would launch nothing to time");
  }

  const ProfileReport report{
      .name = runner.signature().name,
      .dir = settings.project.dir,
      .soc = std::string(find_soc(one.platform.soc).name),
      .dtype = std::string(name_of(dtype_of(runner.signature(), one.column))),
      .block_dim = outcome.tiling ? outcome.tiling->block_dim : 0,
      .timing = std::move(outcome.timing)};
  if (outcome.status == Status::Stopped)
    return report_fault(report, findings_of(maker, one, outcome), arguments.json());
  if (report.timing && report.timing->too_long) {
    throw NoVerdict(
        "the kernel makes more calls than the time model keeps; give a smaller --shape");
  }
  if (trace) save_trace(report, *trace);
  if (arguments.json()) {
    print_json(profile_json(report));
  } else {
    fmt::print("{}", profile_text(report));
  }
  return Exit::Done;
}

Command profile_command() {
  return {.name = "profile",
          .summary = "Predict an operator's time on the chip, and what would shorten it",
          .example = "tilewright profile operators/addcdiv --shape 8,2048 --trace addcdiv.json",
          .options =
              operator_options({{"--trace", "FILE", "Write the predicted timeline, for Perfetto"}}),
          .run = profile,
          .rank = 5};
}

const Registration kProfile(profile_command);

}  // namespace
}  // namespace tilewright::cli
