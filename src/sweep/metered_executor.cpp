#include "sweep/metered_executor.h"

#include <algorithm>
#include <utility>

#include "cases/measures.h"
#include "sweep/tuning.h"

namespace tilewright::sweep {

int64_t steps_of_calls(const Outcome& outcome) {
  return std::max(outcome.instructions, kStepsOfDistinctCall * outcome.distinct_calls +
                                            kStepsOfJunkRange * outcome.junk_ranges);
}

int64_t steps_of(const Case& one, const Outcome& outcome) {
  int64_t steps = kStepsToLaunch + steps_of_calls(outcome);
  // A kernel that works through raw pointers alone makes no call.
  const bool launched = outcome.instructions > 0 || outcome.status == Status::Ran;
  if (one.depth != Depth::Data || !launched) return steps;
  int64_t for_data = 0;
  for (const TensorOutcome& tensor : outcome.tensors) {
    for_data += element_count(tensor.tensor.shape) / kElementsInStep;
  }
  return steps + std::max(for_data, outcome.repeats / kRepeatsInStep);
}

MeteredExecutor MeteredExecutor::aside() const {
  MeteredExecutor other(*workers_);
  other.spent_ = spent_;
  return other;
}

bool MeteredExecutor::allows(const Case& one) const {
  return hangs_ == 0 || (hangs_ < kMostHangs && largest_tensor(one) < smallest_hang_);
}

std::vector<Outcome> MeteredExecutor::run_batch(std::span<const Case> cases) {
  std::vector<Outcome> outcomes = workers_->run_all(cases);
  for (size_t i = 0; i < cases.size() && outcomes[i].status != Status::NotRun; ++i) {
    *spent_ += steps_of(cases[i], outcomes[i]);
    if (outcomes[i].worker == WorkerFate::Died && ++deaths_ < kMostDeaths) break;
    if (outcomes[i].worker != WorkerFate::Survived) {
      ++hangs_;
      smallest_hang_ = std::min(smallest_hang_, largest_tensor(cases[i]));
    }
  }
  return outcomes;
}

std::vector<Outcome> MeteredExecutor::run_all(std::span<const Case> cases) {
  std::vector<Outcome> outcomes;
  if (hangs_ == 0) {
    outcomes = run_batch(cases);
    if (hangs_ + deaths_ == 0) return outcomes;
  } else {
    outcomes.assign(cases.size(), Outcome{.status = Status::NotRun});
  }
  // A hang ends a batch. What it left goes again, smallest first, to find the least one.
  for (int known = -1; known != hangs_ + deaths_;) {
    known = hangs_ + deaths_;
    std::vector<std::pair<int64_t, size_t>> left;
    for (size_t i = 0; i < cases.size(); ++i) {
      if (outcomes[i].status == Status::NotRun && allows(cases[i])) {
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
