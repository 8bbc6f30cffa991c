// Every check, as one observer.
#pragma once

#include <memory>
#include <vector>

#include "check/ledger.h"
#include "machine/observer.h"

namespace tilewright::check {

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

}  // namespace tilewright::check
