// tilewright plan
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/plan_options.h"
#include "report/plan_report.h"

namespace tilewright::cli {
namespace {

Exit plan(const Arguments& arguments) {
  const PlanDetails details = make_plan(plan_request_of(arguments));
  if (arguments.json()) {
    print_json(plan_json(details));
  } else {
    fmt::print("{}", plan_text(details));
  }
  return Exit::Done;
}

Command plan_command() {
  std::vector<Option> options = plan_subject_options();
  for (Option& option : plan_tiling_options()) options.push_back(std::move(option));
  return {.name = "plan",
          .summary = "Split a tensor between cores and into tiles",
          .example =
              "tilewright plan --shape 1000,1001 --dtype float32 --inputs 3\n"
              "tilewright plan --shape 4,3 --cores 5 --tile-blocks 2 --align 1 --policy classic",
          .options = std::move(options),
          .run = plan,
          .rank = 1};
}

const Registration kPlan(plan_command);

}  // namespace
}  // namespace tilewright::cli
