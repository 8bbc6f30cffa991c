// Turns the results into the findings and the gaps of a report.
#pragma once

#include <span>

#include "sweep/check.h"
#include "sweep/trial_runner.h"

namespace tilewright::sweep {

/// Adds the counts, the findings and what was not reached. `keys` are those the kernel has code
/// for.
void summarise(TrialRunner& runner, std::span<const uint64_t> keys, CheckResult& result);

}  // namespace tilewright::sweep
