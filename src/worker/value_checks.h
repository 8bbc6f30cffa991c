// Checks on the values that a launch computed. Each runs it again, and only if there is a sign that
// it may find something.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/finding.h"
#include "history/recorder.h"
#include "machine/machine.h"

namespace tilewright::worker {

/// Whether a floating tensor holds a NaN or an infinity. It is cheap enough for every case.
bool holds_non_finite(const machine::Region& region);

/// Notes the lines that call Reciprocal or Rsqrt.
class CoarseCalls final : public machine::Observer {
 public:
  struct Call {
    Site site;
    const char* name;
  };

  void begin(const machine::Launch& /*launch*/) override { calls_.clear(); }
  std::unique_ptr<machine::CoreObserver> watch_core() override;
  /// In the order of their lines.
  [[nodiscard]] std::vector<Call> calls() const;

 private:
  class CoreWatch;

  std::mutex mutex_;
  std::vector<Call> calls_;
};

/// Takes a launch that has run to its end with data, and has no error. The regions of GM hold other
/// results afterwards.
class ValueChecks {
 public:
  /// Runs the launch again on one thread, with these observers, and with its own kernel if the
  /// program has none.
  using Rerun = std::function<Status(machine::Program)>;

  /// `outputs` index the launch's regions.
  ValueChecks(machine::Launch& launch, std::vector<int> outputs, Rerun rerun);

  void trace_non_finite(history::Recorder& recorder, std::vector<Finding>& findings);
  void try_coarse(std::span<const CoarseCalls::Call> calls, std::vector<Finding>& findings);

 private:
  machine::Launch& launch_;
  std::vector<int> outputs_;
  Rerun rerun_;
  std::vector<std::vector<std::byte>> kept_;  ///< For each of `outputs_`.
};

}  // namespace tilewright::worker
