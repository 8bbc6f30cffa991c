// Runs batches of cases, counts their work, and steers clear of sizes that hang.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/case.h"
#include "base/outcome.h"

namespace tilewright {
class Runner;
}

namespace tilewright::sweep {

/// The most that the tensors of one case may hold. Two such cases may run at once.
constexpr int64_t kMostDataBytes = int64_t{256} << 20;

/// What a case needs at Depth::Data, taking an inferred output to be as large as any tensor.
int64_t data_bytes(const Signature& signature, const Case& one);

/// The work that a case took, in steps. It follows from counts alone, never from a clock.
int64_t steps_of(const Case& one, const Outcome& outcome);

/// Far more calls than any sound kernel makes on a tensor of this size.
int64_t generous_limit(int64_t elements);

bool has_error(const Outcome& outcome);
bool is_clean(const Outcome& outcome);
bool same_tiling(const Outcome& a, const Outcome& b);

/// Whether the case was left out, because one that is no larger hangs.
bool was_left_out(const Outcome& outcome);

class Executor {
 public:
  explicit Executor(Runner& runner) : runner_(runner) {}

  /// One that adds to the same count of work, for runs that are not reported. What hangs there
  /// must not keep a reported case from running.
  [[nodiscard]] Executor aside() const;

  [[nodiscard]] const Signature& signature() const;
  [[nodiscard]] int64_t spent() const { return *spent_; }

  std::vector<Outcome> run(std::span<const Case> cases);

 private:
  [[nodiscard]] bool allows(const Case& one) const;
  std::vector<Outcome> run_batch(std::span<const Case> cases);

  Runner& runner_;
  std::shared_ptr<int64_t> spent_ = std::make_shared<int64_t>(0);
  int deaths_ = 0;
  int hangs_ = 0;
  int64_t smallest_hang_ = INT64_MAX;
};

}  // namespace tilewright::sweep
