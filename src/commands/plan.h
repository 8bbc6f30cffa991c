// A plan as `plan` and `explain` ask for it.
#pragma once

#include "commands/request.h"
#include "plan/plan.h"

namespace tilewright::commands {

/// Notes an ambiguous name of a chip. Throws BadInput.
PlanDetails plan_of(const Request& request);

}  // namespace tilewright::commands
