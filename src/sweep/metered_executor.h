// Counts the work of the cases that it passes on, and steers clear of sizes that hang.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/executor.h"

namespace tilewright::sweep {

/// The work that a case took, in steps. It follows from counts alone, never from a clock.
int64_t steps_of(const Case& one, const Outcome& outcome);
/// The part of that which is not for its data.
int64_t steps_of_calls(const Outcome& outcome);

class MeteredExecutor final : public Executor {
 public:
  explicit MeteredExecutor(Executor& workers) : workers_(&workers) {}

  /// One that adds to the same count of work, for runs that are not reported. What hangs there
  /// must not keep a reported case from running.
  [[nodiscard]] MeteredExecutor aside() const;

  [[nodiscard]] int64_t spent() const { return *spent_; }

  [[nodiscard]] const Signature& signature() const override { return workers_->signature(); }
  std::vector<uint64_t> prepare(std::span<const Variant> variants) override {
    return workers_->prepare(variants);
  }

  /// After a hang, a case is Status::NotRun unless it is smaller than all that hung.
  std::vector<Outcome> run_all(std::span<const Case> cases) override;

 private:
  [[nodiscard]] bool allows(const Case& one) const;
  std::vector<Outcome> run_batch(std::span<const Case> cases);

  Executor* workers_;
  std::shared_ptr<int64_t> spent_ = std::make_shared<int64_t>(0);
  int deaths_ = 0;
  int hangs_ = 0;
  int64_t smallest_hang_ = INT64_MAX;
};

}  // namespace tilewright::sweep
