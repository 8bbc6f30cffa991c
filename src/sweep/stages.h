// The stages of a sweep. Each spends about `allowance` steps at most, and reports what it left.
#pragma once

#include <cstdint>
#include <span>

#include "sweep/survey.h"
#include "sweep/trial_runner.h"

namespace tilewright::sweep {

/// The largest values of the dense range, which show at once a fault that begins at some length.
void run_dense_ends(TrialRunner& runner);

/// Empty tensors, and every value of each line's dense range.
void run_dense(TrialRunner& runner, int64_t allowance);

/// Both sides of each change, the rest of each survey's sizes, and the very large sizes.
void run_sizes(TrialRunner& runner, std::span<const Survey> surveys, int64_t allowance);

/// A spread of cases with data, each also on invented platforms.
void run_comparisons(TrialRunner& runner, std::span<const Survey> surveys, int64_t allowance);

/// Points at which several letters vary at once, first those that reach new branches of the host
/// side, and then the neighbours of those that reach new lines of the kernel.
void run_steered(TrialRunner& runner, int64_t allowance);

/// Runs again what had no clear verdict: a kernel that may never end, and overlapping stores whose
/// values were not known.
void run_follow_ups(TrialRunner& runner);

/// Looks for a smaller case of each finding.
void shrink(TrialRunner& runner, int64_t allowance);

}  // namespace tilewright::sweep
