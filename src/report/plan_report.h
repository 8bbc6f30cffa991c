// Plans and chips, as tables and as JSON.
#pragma once

#include <span>
#include <string>

#include "base/plan.h"
#include "report/json.h"

namespace tilewright {

std::string plan_text(const PlanDetails& plan);
Json plan_json(const PlanDetails& plan);

std::string socs_text(std::span<const Soc> socs);
Json socs_json(std::span<const Soc> socs);

}  // namespace tilewright
