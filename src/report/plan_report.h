// Plans and chips, as tables and as JSON.
#pragma once

#include <span>
#include <string>

#include "plan/plan.h"
#include "report/json.h"

namespace tilewright {

std::string plan_text(const PlanDetails& plan, Language language = Language::English);
Json plan_json(const PlanDetails& plan, Language language = Language::English);

/// "even" or "uneven".
Prose split_word(bool even);
/// "0-36 (former)", for the shares [first, end) of a split whose first `former` are longer.
std::string share_label(size_t first, size_t end, int64_t former, const Translator& say);
/// An empty line and then each warning, or nothing.
std::string warnings_text(std::span<const PlanWarning> warnings, const Translator& say);

std::string socs_text(std::span<const Soc> socs, Language language = Language::English);
Json socs_json(std::span<const Soc> socs);

}  // namespace tilewright
