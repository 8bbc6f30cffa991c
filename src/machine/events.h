// A core's flags, and the few event ids that each pair of pipes has.
#pragma once

#include <array>
#include <cstdint>

#include "tilewright_abi/control.h"

namespace tilewright::machine {

class Core;

class Events {
 public:
  static constexpr int kIds = 8;
  static constexpr int kRoutes = 16;
  /// Flags take the numbers of Sync::event below this, and queues those from it on.
  static constexpr uint32_t kFirstQueueEvent = kRoutes * kIds;

  explicit Events(Core& core) : core_(core) {}

  void reset();
  void release_all_ids() { taken_.fill(0); }

  /// The lowest free id, or -1.
  [[nodiscard]] int free_id(abi::Route route) const;
  /// Reports it, and returns -1, if the route has none left.
  int take_id(abi::Route route, Site site);
  void release_id(abi::Route route, int id);

  void set(abi::Route route, int id, Site site);
  void wait(abi::Route route, int id, Site site);

  /// Reports the flags that the kernel leaves set.
  void finish();

 private:
  struct Flag {
    int64_t sets = 0;
    Site site{};
  };

  static int index_of(abi::Route route) {
    return (static_cast<int>(route.from) * 4 + static_cast<int>(route.to)) % kRoutes;
  }

  uint32_t event_of(abi::Route route, int id, const char* call, Site site);

  Core& core_;
  std::array<uint8_t, kRoutes> taken_{};
  std::array<Flag, kFirstQueueEvent> flags_{};
  int64_t raised_ = 0;
};

}  // namespace tilewright::machine
