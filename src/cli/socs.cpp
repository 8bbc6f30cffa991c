// tilewright socs
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "report/plan_report.h"

namespace tilewright::cli {
namespace {

Exit socs(const Arguments& arguments) {
  if (arguments.json()) {
    print_json(socs_json(all_socs()));
  } else {
    fmt::print("{}", socs_text(all_socs()));
  }
  return Exit::Done;
}

Command socs_command() {
  return {.name = "socs",
          .summary = "List the chips",
          .example = "tilewright socs",
          .run = socs,
          .rank = 8};
}

const Registration kSocs(socs_command);

}  // namespace
}  // namespace tilewright::cli
