// Plans and chips, as tables and as JSON.
#pragma once

#include <span>
#include <string>

#include "plan/plan.h"
#include "report/json.h"

namespace tilewright {

std::string plan_text(const PlanDetails& plan, Language language = Language::English);
Json plan_json(const PlanDetails& plan, Language language = Language::English);

std::string socs_text(std::span<const Soc> socs, Language language = Language::English);
Json socs_json(std::span<const Soc> socs);

}  // namespace tilewright
