// Every check, as one observer.
#pragma once

#include <memory>
#include <vector>

#include "machine/observer.h"
#include "sanitize/ledger.h"

namespace tilewright::sanitize {

class Checks final : public machine::Observer {
 public:
  void begin(const Launch& launch) override;
  std::unique_ptr<machine::CoreObserver> watch_core() override;
  bool wants_repeat() override { return ledger_.wants_repeat(); }
  void end(std::vector<Finding>& findings) override;

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }

 private:
  const Launch* launch_ = nullptr;
  Ledger ledger_;
};

/// For a launch on several threads with no checks. It reports nothing, but starts the launch over
/// on one thread if its cores race, so that even then the result does not depend on the threads.
class RaceWatch final : public machine::Observer {
 public:
  void begin(const Launch& launch) override { ledger_.begin(launch); }
  std::unique_ptr<machine::CoreObserver> watch_core() override;
  bool wants_repeat() override { return ledger_.threaded() && ledger_.wants_repeat(); }

 private:
  Ledger ledger_;
};

}  // namespace tilewright::sanitize
