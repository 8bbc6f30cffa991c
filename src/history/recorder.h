// Records what each call wrote and read, to tell afterwards how an element got its value.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/history.h"
#include "history/graph.h"
#include "machine/interval_map.h"
#include "machine/observer.h"

namespace tilewright::history {

/// An element of a region of GM.
struct Target {
  int region = 0;
  int64_t index = 0;
};

/// Watches a launch that has data and runs on one thread.
class Recorder final : public machine::Observer {
 public:
  /// Forgets the last launch, and names the elements to follow in the next.
  void reset(std::vector<Target> targets);

  void begin(const machine::Launch& launch) override;
  std::unique_ptr<machine::CoreObserver> watch_core() override;

  /// One for each target, after a launch that ran to its end. None if the record grew too large.
  [[nodiscard]] std::vector<History> histories(const machine::Launch& launch) const;
  /// The same, as the ends of the graph. They must not outlast the next `reset`.
  [[nodiscard]] std::vector<Area> elements(const machine::Launch& launch) const;

 private:
  using Writers = machine::IntervalMap<std::shared_ptr<Write>>;
  class CoreRecorder;

  int64_t live_bytes_ = 0;
  int64_t time_ = 0;
  bool overflowed_ = false;
  std::vector<Target> targets_;
  std::vector<Writers> gm_;  ///< By region, in bits.
};

}  // namespace tilewright::history
