// Changes that would make a launch faster, each timed by replaying it with that change.
#pragma once

#include <vector>

#include "timing/schedule.h"

namespace tilewright::timing {

/// Those that gain 1% or more, the greatest gain first. `actual` is the launch as recorded.
std::vector<Advice> advise(const Recording& recording, const Schedule& actual);

}  // namespace tilewright::timing
