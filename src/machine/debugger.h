// What gdb sees of the machine under `run --debug`. commands/gdb_session.py uses these names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "machine/observer.h"

extern "C" {
/// The running core's UB and number.
TILEWRIGHT_EXPORT extern std::byte* tilewright_ub;
TILEWRIGHT_EXPORT extern int tilewright_core;

/// These do nothing, and gdb has a breakpoint in each.
TILEWRIGHT_EXPORT void tilewright_before_case();
TILEWRIGHT_EXPORT void tilewright_at_error();
}

namespace tilewright::machine {

/// Calls `tilewright_at_error` at each store to one element of a region.
class StoreWatch final : public Observer {
 public:
  void watch(int region, int64_t element);
  std::unique_ptr<CoreObserver> watch_core() override;

 private:
  class OfCore;

  int region_ = 0;
  int64_t element_ = 0;
};

}  // namespace tilewright::machine
