// Sweeps an operator over shapes, types and chips, and shrinks what fails.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/case.h"
#include "base/error.h"
#include "base/outcome.h"
#include "report/findings.h"

namespace tilewright {

class Runner;
struct Settings;

/// Maps a case and its input tensors, in the order of Case::inputs, to the expected outputs, in the
/// order of Case::outputs. They may have any type. One of DType::None is not compared.
using Reference = std::function<std::vector<Tensor>(const Case&, std::span<const Tensor> inputs)>;

struct Progress {
  std::string_view stage;
  int64_t cases = 0;  ///< Run so far.
  int64_t errors = 0;
};

constexpr int64_t kDefaultBudget = 400;
constexpr int64_t kLargestBudget = 1'000'000;

struct CheckOptions {
  int64_t budget = kDefaultBudget;  ///< In millions of steps. A step is about one API call.
  int shard = 1;                    ///< From 1 to `shards`.
  int shards = 1;
  Reference reference;
  std::string reference_file;  ///< For the command that reproduces a difference.
  /// Called between batches of cases, on the caller's thread. It may throw to end the check.
  std::function<void(const Progress&)> progress;
};

struct CheckResult {
  CheckReport report;
  std::vector<Case> smallest;  ///< For each finding, its smallest failing case.
  std::optional<Failure> no_verdict;

  [[nodiscard]] Exit exit() const;
};

/// The result does not depend on the runner's workers. Throws BadInput for settings that do not fit
/// the operator, and NoVerdict if it does not build or needs to be told its shapes.
CheckResult check(Runner& runner, const Settings& settings, const CheckOptions& options = {});

/// Each finding's case with its trace and tiling fields, as check_html takes them.
std::vector<std::optional<Outcome>> trace_findings(Runner& runner, const CheckResult& result);

}  // namespace tilewright
