// Checks on the values that a launch computed. Each runs it again, and only if there is a sign that
// it may find something.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/finding.h"
#include "history/recorder.h"
#include "machine/machine.h"
#include "tilewright_entry/unset.h"

namespace tilewright::worker {

/// Whether a floating tensor holds a NaN or an infinity. It is cheap enough for every case.
bool holds_non_finite(const machine::Region& region);

/// Of the library that holds a kernel's entry. Null if it declares no variable without a value.
const entry::UnsetTable* unset_variables_of(const void* entry);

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
  /// Runs the launch again on one thread, with these observers alone.
  using Rerun = std::function<Status(std::vector<machine::Observer*>)>;

  /// `outputs` index the launch's regions.
  ValueChecks(machine::Launch& launch, std::vector<int> outputs, Rerun rerun);

  void trace_non_finite(history::Recorder& recorder, std::vector<Finding>& findings);
  void try_coarse(std::span<const CoarseCalls::Call> calls, std::vector<Finding>& findings);
  void try_unset(const entry::UnsetTable& table, std::vector<Finding>& findings);

 private:
  /// What changes if the first `count` of the unset variables start as another value.
  std::optional<Phrase> effect_of_unset(const entry::UnsetTable& table, int count);

  machine::Launch& launch_;
  std::vector<int> outputs_;
  Rerun rerun_;
  std::vector<std::vector<std::byte>> kept_;  ///< For each of `outputs_`.
};

}  // namespace tilewright::worker
