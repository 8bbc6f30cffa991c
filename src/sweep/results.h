// Finds wrong results: against a reference, and against the same operator on invented platforms.
#pragma once

#include <cstdint>
#include <span>

#include "io/settings.h"
#include "sweep/check.h"
#include "sweep/executor.h"

namespace tilewright::sweep {

/// Adds a finding to a clean outcome, which kept its inputs and outputs, if it differs.
void compare_with_reference(const Reference& reference, const Settings& settings, const Case& one,
                            Outcome& outcome);

struct ComparisonTally {
  int64_t offered = 0;   ///< Cases that were clean on their own chip.
  int64_t retiled = 0;   ///< Runs on an invented platform that changed the tiling.
  int64_t compared = 0;  ///< Those of them that were clean.
};

/// Runs each case that is clean and kept its outputs again, with other core counts and UB sizes,
/// and adds a finding to its outcome if they change the result.
void compare_platforms(Executor& executor, const Settings& settings, std::span<const Case> cases,
                       std::span<Outcome> outcomes, ComparisonTally& tally);

}  // namespace tilewright::sweep
