// The options that describe a plan, for `plan` and `explain`.
#pragma once

#include <vector>

#include "cli/command.h"
#include "plan/plan.h"

namespace tilewright::cli {

/// --shape, --dtype, --soc, --cores and --ub-bytes. Commands on an operator have their own.
std::vector<Option> plan_subject_options();

/// --policy, --tile-blocks, --inputs, --outputs, --temps, --buffers and --align.
std::vector<Option> plan_tiling_options();

/// Reads both kinds. Prints the note on an ambiguous chip name. Throws BadInput.
PlanRequest plan_request_of(const Arguments& arguments);

}  // namespace tilewright::cli
