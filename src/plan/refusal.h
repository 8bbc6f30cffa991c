// The planner's reasons for a refusal, in the user's language.
#pragma once

#include "base/prose.h"

namespace tilewright {

/// `error` is that of a result of the planner's. Its headers go into users' operators, so they
/// hold only English.
Prose planner_refusal(const char* error);

}  // namespace tilewright
