// Predicts how long a launch would take on the chip, by watching it.
#pragma once

#include <memory>
#include <optional>

#include "base/timing.h"
#include "machine/observer.h"

namespace tilewright::timing {

class TimeModel : public machine::Observer {
 public:
  TimeModel();
  ~TimeModel() override;

  /// For the launches from now on.
  void keep_timeline(bool keep);

  void begin(const machine::Launch& launch) override;
  std::unique_ptr<machine::CoreObserver> watch_core() override;
  void end(std::vector<Finding>& findings) override;

  /// Of the last launch. Absent if that was cut short, or its chip is not calibrated.
  [[nodiscard]] std::optional<Timing> timing() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilewright::timing
