// How checks, the time model and the trace watch a launch. The machine knows none of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "machine/launch.h"
#include "machine/step.h"

namespace tilewright::machine {

class CoreView;

/// GetValue or SetValue.
struct ScalarAccess {
  Site site;
  int64_t offset;
  uint64_t value;  ///< What is written, or was read.
  int region;      ///< Of GM, or -1 for UB.
  abi::BufferId buffer;
  DType type;
  bool write;
};

struct ByteRange {
  int64_t begin;
  int64_t end;
};

/// An ordering between pipes. Queue calls, flags and barriers all come down to these.
struct Sync {
  enum class Kind : uint8_t {
    Set,       ///< `event` is raised once all earlier work of `from` is done.
    Wait,      ///< Later work of `to` waits for `event`.
    Barrier,   ///< Later work of `from` waits for its earlier work. It may be Pipe::All.
    AllCores,  ///< SyncAll: a barrier on every pipe, after which the core waits for the others.
  };
  Kind kind;
  Pipe from;
  Pipe to;
  uint32_t event;  ///< A small index. A Wait takes the latest Set of that index.
};

/// Checks that need not see a core repeat an earlier core's calls, as shortcut.h describes.
class SkippableChecks {
 public:
  /// Whether a load or a store inside this region of GM is, to the checks on one core, like any
  /// other: nothing writes what is loaded, and no junk has been stored there.
  [[nodiscard]] virtual bool is_ordinary(int region, bool store) const = 0;
  // In place of `step`, for the checks between cores.
  virtual void repeat_load(int region, int64_t end) = 0;
  virtual void repeat_store(const Step& step) = 0;
  /// The rest of `step`, once the core turns out to need it.
  virtual void catch_up(const Step& step) = 0;
  /// For the access that they have just seen, as quiet_ranges.h describes. It may be empty.
  [[nodiscard]] virtual ByteRange quiet_range(const ScalarAccess& access) const = 0;

 protected:
  ~SkippableChecks() = default;
};

/// Watches one core at a time, from one thread, and is then reused for another core or launch.
/// It sees each instruction before the machine executes it.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;
  virtual void begin(CoreView& /*core*/) {}
  virtual void step(const Step& /*step*/) {}
  virtual void scalar(const ScalarAccess& /*access*/) {}
  virtual void sync(const Sync& /*sync*/) {}
  /// The kernel took a raw pointer into UB.
  virtual void expose(abi::BufferId /*buffer*/, Site /*site*/) {}
  /// From then on: the latest step or SetValue has run, and the kernel has not yet gone on.
  virtual void executed() {}
  /// DataCacheCleanAndInvalid of the line at `offset` in a region, or of all lines if that is kUb.
  virtual void flush_cache(int /*region*/, int64_t /*offset*/) {}
  /// Other cores may run before this one goes on.
  virtual void pause() {}
  virtual void end() {}
  /// In place of `end`, for a core that a fault or the work limit has stopped.
  virtual void halted() {}
  virtual SkippableChecks* skippable() { return nullptr; }
};

/// Watches whole launches. `begin` may come again without `end`, when a launch starts over.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void begin(const Launch& /*launch*/) {}
  /// Several of these may run at once, on different threads.
  virtual std::unique_ptr<CoreObserver> watch_core() = 0;
  /// Asked after every core has ended. True starts the launch over on one thread, for an observer
  /// that saw an order-dependent event or has learnt what to watch.
  virtual bool wants_repeat() { return false; }
  /// After the last attempt. Not called if the launch was cut short.
  virtual void end(std::vector<Finding>& /*findings*/) {}
};

/// What an observer may ask of the core that it watches.
class CoreView {
 public:
  const Launch* launch = nullptr;
  int index = 0;
  int epoch = 0;                ///< How many times it has passed SyncAll.
  std::vector<Buffer> buffers;  ///< By BufferId. Entry 0 is all of UB.

  /// A kernel may pass any id, from a tensor that it never assigned.
  [[nodiscard]] const Buffer& buffer(abi::BufferId id) const {
    return buffers[id < buffers.size() ? id : 0];
  }

  /// Whether a finding of this rule and severity at this line would be news. It is cheap, so ask
  /// before making one. `report`, in report.h, does both.
  [[nodiscard]] virtual bool wants(Rule rule, Severity severity, Site site) const = 0;
  /// Takes a finding that is wanted, and adds its core and line. The result lasts until the next.
  virtual Finding& record(Finding finding, Site site) = 0;

  /// The present bytes of a range of UB (region -1) or GM. Null if it is out of bounds, or if the
  /// launch has no data for it.
  virtual const std::byte* peek(int region, int64_t offset, int64_t bytes) = 0;

  /// What an observer makes of this core now rests on a value, and not on its calls alone.
  /// `peek` says so by itself.
  virtual void note_use_of_values() = 0;

  /// An observer has had to follow so many more ranges than a step has, which takes time.
  virtual void count_junk_ranges(int64_t count) = 0;

  /// Ends the launch, since watching it takes too much memory. It does not unwind the stack.
  [[noreturn]] virtual void give_up(PhraseId reason) = 0;

 protected:
  ~CoreView() = default;
};

}  // namespace tilewright::machine
