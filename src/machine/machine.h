// The virtual chip.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/outcome.h"
#include "machine/global_memory.h"
#include "machine/guard.h"
#include "machine/launch.h"
#include "machine/observer.h"

namespace tilewright::machine {

struct Program {
  std::function<void()> kernel;  ///< Each core calls it once.
  /// They must outlive the machine, which keeps what `watch_core` returns.
  std::vector<Observer*> observers;
  int64_t work_limit = 0;  ///< 0 is no limit.
  /// Cores may take the shortcuts of shortcut.h and quiet_ranges.h. Observers then miss calls, so
  /// only the checks and those that allow for it may watch.
  bool shortcut = false;
  bool print = false;
  std::optional<int> print_core;  ///< The only core that prints.
};

struct LaunchResult {
  Status status = Status::Ran;
  Prose reason;
  std::vector<Finding> findings;
  /// If the kernel crashed or hung in its own code. The last finding tells of it, at the line of
  /// the latest instruction.
  std::optional<Crash> crash;
  double seconds = 0;
  int64_t instructions = 0;
  int64_t repeats = 0;
  int64_t distinct_calls = 0;
  int64_t junk_ranges = 0;
  int64_t most_copies = 0;
  int64_t fewest_copies = 0;
  int followers = 0;       ///< Cores that took the shortcut to their end.
  bool read_data = false;  ///< Values in memory may have steered the kernel.

  void move_into(Outcome& outcome);
};

class CoreScheduler;

/// The result is that of running the cores in order, from each SyncAll to the next. Several threads
/// are a shortcut to it: a launch in which the order could matter starts over on one thread.
class Machine {
 public:
  Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  /// Gives the regions their addresses. Throws std::bad_alloc if they do not fit in memory.
  void place(Launch& launch) { memory_.place(launch); }

  /// Runs the launch that was placed last. Its regions then hold what the kernel left in them.
  /// Throws NoVerdict if the machine or an observer crashes, after which the process should end.
  LaunchResult run(Launch& launch, const Program& program);

 private:
  LaunchResult run_once(const Launch& launch, const Program& program, bool prints);

  GlobalMemory memory_;
  std::vector<std::unique_ptr<CoreScheduler>> schedulers_;
};

}  // namespace tilewright::machine
