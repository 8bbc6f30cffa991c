// Sweeps an operator over shapes, types and chips, and shrinks what fails.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/case.h"
#include "base/error.h"
#include "base/executor.h"
#include "base/outcome.h"
#include "oracle/reference.h"
#include "report/findings.h"
#include "sweep/not_reached.h"

namespace tilewright {

struct Settings;

struct Progress {
  Prose stage;
  int64_t cases = 0;  ///< Run so far.
  int64_t errors = 0;
  std::string dir;                  ///< The operator's folder.
  std::vector<Finding> new_errors;  ///< Since the last call, each in the first case that showed it.
};

constexpr int64_t kDefaultBudget = 400;
constexpr int64_t kLargestBudget = 1'000'000;

struct CheckOptions {
  int64_t budget = kDefaultBudget;  ///< In millions of steps. A step is about one API call.
  int shard = 1;                    ///< From 1 to `shards`.
  int shards = 1;
  bool fail_fast = false;  ///< Stop at the first error, and shrink it.
  Reference reference;
  std::string reference_file;  ///< For the command that reproduces a difference.
  /// Called between batches of cases, on the caller's thread. It may throw to end the check.
  std::function<void(const Progress&)> progress;
  /// Called once the shapes are worked out. What ran until then was only tried, and not judged.
  std::function<void()> before_sweep;
};

struct CheckResult {
  CheckReport report;
  std::vector<Case> smallest;  ///< For each finding, its smallest failing case.
  std::optional<Failure> no_verdict;
  std::vector<NotReached> not_reached;  ///< The report has them in words.
  std::string settings_file;            ///< What was assumed, as a tilewright.toml.

  [[nodiscard]] Exit exit() const;
};

/// The result does not depend on the number of workers. Throws BadInput for settings that do not
/// fit the operator, and NoVerdict if it does not build or needs to be told its shapes. If
/// the workers are interrupted during the sweep, it gives what is known by then.
CheckResult check(Executor& workers, const Settings& settings, const CheckOptions& options = {});

/// Each finding's case with its trace and tiling fields, as check_html takes them.
std::vector<std::optional<Outcome>> trace_findings(Executor& workers, const CheckResult& result);

}  // namespace tilewright
