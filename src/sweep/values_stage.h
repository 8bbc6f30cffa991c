// The stage that looks at values: it runs a spread of clean cases again, with each kind of them.
#pragma once

#include <cstdint>

#include "sweep/trial_runner.h"

namespace tilewright::sweep {

/// Its cases are not counted, since they add no shape. Spends about `allowance` steps at most.
void run_values(TrialRunner& runner, int64_t allowance);

/// For a case of that stage. Drops the findings that are no news, and makes warnings of those that
/// may only mean that the values are outside the operator's domain.
void temper_findings(const Space& space, const Results& results, const Case& one, Outcome& outcome);

}  // namespace tilewright::sweep
