// GM: each region lies far from the others and ends at a guard page.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "machine/launch.h"
#include "machine/mapping.h"

namespace tilewright::machine {

/// It keeps its pages from one launch to the next, because a sweep makes thousands of small ones.
class GlobalMemory {
 public:
  /// Sets each region's `base` and `allocated`. Throws std::bad_alloc if they do not fit.
  void place(Launch& launch);

  /// Gives the regions the contents that they start with.
  void load(const Launch& launch);

  /// Makes junk again of the part of the workspace that a launch wrote. `load` relies on it.
  void clean_workspace(int64_t begin, int64_t end);

  /// The region that `address` is in or was derived from, or -1. An index of 32 bits cannot reach
  /// from one region's surroundings into another's.
  [[nodiscard]] int find(int64_t address) const {
    const auto at = static_cast<uint64_t>(address);
    const auto after = std::ranges::upper_bound(surroundings_, at, {}, &Surroundings::begin);
    return after != surroundings_.begin() && at < after[-1].end ? after[-1].region : -1;
  }

 private:
  struct Slot {
    Mapping space;
    int64_t capacity = 0;
    std::byte* end = nullptr;  ///< A region ends here, and grows downwards.
    int64_t open = 0;          ///< Accessible bytes below `end`.
    int64_t resident = 0;      ///< The most that have been accessible since they were released.
    int64_t junk = 0;          ///< Bytes below `end` that are known to be junk.

    void reserve(int64_t bytes, int64_t widest_margin);
    void resize(int64_t bytes);
  };

  struct Surroundings {
    uint64_t begin = 0;
    uint64_t end = 0;
    int region = 0;
  };

  std::vector<Slot> slots_;
  std::vector<Surroundings> surroundings_;  ///< By address. No two overlap.
  Slot* workspace_ = nullptr;
};

}  // namespace tilewright::machine
