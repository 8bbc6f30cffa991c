// A plan as `plan` and `explain` ask for it.
#pragma once

#include <variant>

#include "commands/request.h"
#include "plan/row_plan.h"
#include "report/json.h"
#include "report/picture/picture.h"

namespace tilewright::commands {

/// A plan of either kind, in each of its forms.
struct AnyPlan {
  std::variant<PlanDetails, RowPlanDetails> details;

  [[nodiscard]] Json json(Language language) const;
  [[nodiscard]] std::string text(Language language) const;
  [[nodiscard]] picture::Picture draw(Language language) const;
};

/// Notes an ambiguous name of a chip. Throws BadInput.
AnyPlan plan_of(const Request& request);

}  // namespace tilewright::commands
