// Every check, as one observer.
#pragma once

#include <memory>
#include <vector>

#include "machine/observer.h"
#include "sanitize/gm_shadow.h"

namespace tilewright::sanitize {

class Checks final : public machine::Observer {
 public:
  void begin(const Launch& launch) override;
  std::unique_ptr<machine::CoreObserver> watch_core() override;
  bool wants_repeat() override { return shadow_.wants_repeat(); }
  void end(std::vector<Finding>& findings) override;

  [[nodiscard]] const GmShadow& shadow() const { return shadow_; }
  [[nodiscard]] GmShadow& shadow() { return shadow_; }

 private:
  const Launch* launch_ = nullptr;
  GmShadow shadow_;
};

/// For a launch on several threads with no checks. It reports nothing, but starts the launch over
/// on one thread if its cores race, so that even then the result does not depend on the threads.
class RaceWatch final : public machine::Observer {
 public:
  void begin(const Launch& launch) override { shadow_.begin(launch); }
  std::unique_ptr<machine::CoreObserver> watch_core() override;
  bool wants_repeat() override { return shadow_.threaded() && shadow_.wants_repeat(); }

 private:
  GmShadow shadow_;
};

}  // namespace tilewright::sanitize
