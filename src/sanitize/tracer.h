// Records each core's copies and buffers, for pictures.
#pragma once

#include <memory>
#include <utility>

#include "base/trace.h"
#include "machine/observer.h"

namespace tilewright::sanitize {

class Tracer final : public machine::Observer {
 public:
  void begin(const machine::Launch& launch) override;
  std::unique_ptr<machine::CoreObserver> watch_core() override;

  /// What the cores did, also in a launch that was cut short.
  Trace take() { return std::move(trace_); }

 private:
  Trace trace_;
};

}  // namespace tilewright::sanitize
