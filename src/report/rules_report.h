// The table of rules, as text and as JSON.
#pragma once

#include <string>

#include "report/json.h"

namespace tilewright {

/// Each kind with its meaning, and under it its rules. Their {parameters} are not filled in.
std::string rules_text(Language language = Language::English);

/// `rules`: each with `rule`, `kind`, `message` and `hint`.
Json rules_json(Language language = Language::English);

}  // namespace tilewright
