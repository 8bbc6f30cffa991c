// Runs a program's host code on a thread of its own, while the worker's thread runs its launches.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "machine/guard.h"

namespace tilewright::runtime {

/// A crash in a kernel and one in the host's code each end in a jump out of guarded code, and so
/// the two cannot share a stack. It must outlive any thread that it abandons.
class HostThread {
 public:
  /// Returns when `body` has ended, crashed or been abandoned. Meanwhile it runs the jobs of
  /// `hand_over`, and lets their exceptions through. `body` must throw none.
  std::optional<machine::Crash> run(double timeout_s, std::function<void()> body);

  /// For the host's threads, one at a time: waits while the caller of `run` does the job.
  void hand_over(const std::function<void()>& job);

  /// For the host's threads: ends `run`, and never goes on.
  [[noreturn]] void abandon();

 private:
  void end(std::optional<machine::Crash> crash);

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* job_ = nullptr;
  bool ended_ = false;
  std::optional<machine::Crash> crash_;
};

}  // namespace tilewright::runtime
