// Finds wrong results with no reference, by running a case again on invented platforms.
#pragma once

#include <cstdint>
#include <span>

#include "base/executor.h"
#include "io/settings.h"

namespace tilewright {

struct ComparisonTally {
  int64_t offered = 0;   ///< Cases that were clean on their own chip.
  int64_t retiled = 0;   ///< Runs on an invented platform that changed the tiling.
  int64_t compared = 0;  ///< Those of them that were clean.
};

/// Runs each case that is clean and kept its outputs again, with other core counts and UB sizes,
/// and adds a finding to its outcome if they change the result.
void compare_platforms(Executor& executor, const Settings& settings, std::span<const Case> cases,
                       std::span<Outcome> outcomes, ComparisonTally& tally);

}  // namespace tilewright
