// GM: each region lies far from the others and ends at a guard page.
#pragma once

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
    for (size_t index = 0; index < surroundings_.size(); ++index) {
      const std::span<const std::byte> space = surroundings_[index];
      const auto distance =
          static_cast<uint64_t>(address) - reinterpret_cast<uint64_t>(space.data());
      if (distance < space.size()) return static_cast<int>(index);
    }
    return -1;
  }

 private:
  struct Slot {
    Mapping space;
    int64_t capacity = 0;
    std::byte* end = nullptr;  ///< A region ends here, and grows downwards.
    int64_t open = 0;          ///< Accessible bytes below `end`.
    int64_t resident = 0;      ///< The most that have been accessible since they were released.
    int64_t junk = 0;          ///< Bytes below `end` that are known to be junk.

    void reserve(int64_t bytes);
    void resize(int64_t bytes);
  };

  std::vector<Slot> slots_;
  std::vector<std::span<const std::byte>> surroundings_;  ///< Of each region.
  Slot* workspace_ = nullptr;
};

}  // namespace tilewright::machine
