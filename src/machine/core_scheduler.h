// Runs the cores that one thread has, each until it ends or waits for the others.
#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "machine/core.h"

namespace tilewright::machine {

class CoreScheduler {
 public:
  /// What its cores have done in one attempt.
  struct Totals {
    Status status = Status::Ran;
    std::optional<Phrase> reason;
    bool own_fault = false;  ///< The machine or an observer crashed, as `reason` says.
    std::optional<Crash> crash;
    std::optional<Finding> crash_finding;
    /// With `copies` the most on one core, and `steps` only of the cores that repeat no other.
    Counters counters;
    int64_t fewest_copies = std::numeric_limits<int64_t>::max();
    int followers = 0;
    int64_t workspace_begin = std::numeric_limits<int64_t>::max();
    int64_t workspace_end = 0;
  };

  void begin(Attempt& attempt);

  /// Takes cores that have not started from `next`, and runs each to its end or to SyncAll.
  void start_cores(std::atomic<int>& next);
  /// Does the same for the cores that are at SyncAll.
  void pass_barrier();

  /// Counts, and lets go of, the cores that did not end.
  void end();

  [[nodiscard]] const std::vector<Core*>& waiting() const { return waiting_; }

  Totals totals;
  FindingLog log;

 private:
  void under_guard(const std::function<void()>& work);
  bool tries_shortcut();
  Core& idle_core();
  bool run(Core& core);
  void retire(Core& core);
  void record(Crash crash);

  Attempt* attempt_ = nullptr;
  std::vector<std::unique_ptr<Core>> cores_;
  std::vector<Core*> idle_;
  std::vector<Core*> waiting_;
  std::vector<Core*> passing_;
  std::vector<uint64_t> kinds_of_core_;  ///< A digest of the counters of each that has ended.
  Core* running_ = nullptr;

  CallTree tree_;
  int64_t misses_ = 0;  ///< Cores since the last one that followed the tree to its end.
  int64_t launches_ = 0;
};

}  // namespace tilewright::machine
