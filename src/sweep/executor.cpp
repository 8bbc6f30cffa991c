// Runs batches of cases, counts their work, and steers clear of sizes that hang.
#include "sweep/executor.h"

#include <algorithm>
#include <utility>

#include "pool/runner.h"
#include "sweep/space.h"

namespace tilewright::sweep {
namespace {

constexpr int64_t kStepsToLaunch = 100;
constexpr int64_t kElementsInStep = 32;

/// Each hang that only the clock can end costs seconds.
constexpr int kMostHangs = 3;

/// A case that kills its worker costs only a new one. After so many, it counts as a hang.
constexpr int kMostDeaths = 32;

bool died(const Outcome& outcome) {
  return outcome.status == Status::Stopped && outcome.tensors.empty();
}

/// A timeout that was counted in calls is quick, and is paid for in steps.
bool hung(const Outcome& outcome) {
  return outcome.instructions < generous_limit(0) &&
         std::ranges::count(outcome.findings, Kind::Timeout, &Finding::kind) > 0;
}

}  // namespace

int64_t data_bytes(const Signature& signature, const Case& one) {
  const int64_t largest = largest_tensor(one);
  if (largest > kMostDataBytes * 2) return largest;
  int64_t bytes = 0;
  const auto add = [&](std::span<const Argument> arguments, std::span<const Parameter> parameters) {
    for (const Argument& argument : arguments) {
      const int64_t elements = argument.shape ? element_count(*argument.shape) : largest;
      bytes += elements * size_of(parameters[argument.parameter].dtypes[one.column]);
    }
  };
  add(one.inputs, signature.inputs);
  add(one.outputs, signature.outputs);
  return bytes;
}

int64_t steps_of(const Case& one, const Outcome& outcome) {
  int64_t steps = kStepsToLaunch + outcome.instructions;
  if (one.depth != Depth::Data || outcome.instructions == 0) return steps;
  for (const TensorOutcome& tensor : outcome.tensors) {
    steps += element_count(tensor.tensor.shape) / kElementsInStep;
  }
  return steps;
}

int64_t generous_limit(int64_t elements) {
  return 100'000 + 100 * std::min<int64_t>(elements, 100'000);
}

bool has_error(const Outcome& outcome) {
  return std::ranges::count(outcome.findings, Severity::Error, &Finding::severity) > 0;
}

bool is_clean(const Outcome& outcome) {
  return outcome.status == Status::Ran && !has_error(outcome);
}

bool same_tiling(const Outcome& a, const Outcome& b) {
  if (!a.tiling || !b.tiling) return !a.tiling && !b.tiling && a.status == b.status;
  return a.tiling->block_dim == b.tiling->block_dim && a.tiling->key == b.tiling->key &&
         a.tiling->data == b.tiling->data;
}

bool was_left_out(const Outcome& outcome) {
  return outcome.status == Status::OverBudget && !outcome.tiling && outcome.tensors.empty();
}

Executor Executor::aside() const {
  Executor other(runner_);
  other.spent_ = spent_;
  return other;
}

const Signature& Executor::signature() const { return runner_.signature(); }

bool Executor::allows(const Case& one) const {
  return hangs_ == 0 || (hangs_ < kMostHangs && largest_tensor(one) < smallest_hang_);
}

std::vector<Outcome> Executor::run_batch(std::span<const Case> cases) {
  std::vector<Outcome> outcomes = runner_.run_all(cases);
  for (size_t i = 0; i < cases.size() && !was_left_out(outcomes[i]); ++i) {
    *spent_ += steps_of(cases[i], outcomes[i]);
    if (died(outcomes[i]) && ++deaths_ < kMostDeaths) break;
    if (died(outcomes[i]) || hung(outcomes[i]) ||
        (i + 1 < cases.size() && was_left_out(outcomes[i + 1]))) {
      ++hangs_;
      smallest_hang_ = std::min(smallest_hang_, largest_tensor(cases[i]));
    }
  }
  return outcomes;
}

std::vector<Outcome> Executor::run(std::span<const Case> cases) {
  std::vector<Outcome> outcomes;
  if (hangs_ == 0) {
    outcomes = run_batch(cases);
    if (hangs_ + deaths_ == 0) return outcomes;
  } else {
    outcomes.assign(cases.size(), Outcome{.status = Status::OverBudget});
  }
  // A hang ends the runner's batch. What it left goes again, smallest first, to find the least one.
  for (int known = -1; known != hangs_ + deaths_;) {
    known = hangs_ + deaths_;
    std::vector<std::pair<int64_t, size_t>> left;
    for (size_t i = 0; i < cases.size(); ++i) {
      if (was_left_out(outcomes[i]) && allows(cases[i])) {
        left.emplace_back(largest_tensor(cases[i]), i);
      }
    }
    std::ranges::sort(left);
    std::vector<Case> again;
    again.reserve(left.size());
    for (const auto& [size, index] : left) again.push_back(cases[index]);
    std::vector<Outcome> results = run_batch(again);
    for (size_t i = 0; i < left.size(); ++i) outcomes[left[i].second] = std::move(results[i]);
  }
  return outcomes;
}

}  // namespace tilewright::sweep
