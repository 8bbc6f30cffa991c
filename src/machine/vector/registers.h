// The state of a core's vector unit, as it is when a kernel starts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "tilewright_abi/types.h"

namespace tilewright::machine {

struct Registers {
  std::array<uint64_t, 2> mask{~uint64_t{0}, ~uint64_t{0}};
  bool counter_mode = false;   ///< The mask counts the lanes of a whole call.
  bool saturate_half = false;  ///< SetSaturationFlag. Some chips saturate without it.
  Site counter_site{};         ///< Where each of those two was last set.
  Site saturation_site{};
  std::optional<uint64_t> deq_scale;
  std::optional<int64_t> deq_table;  ///< Where in UB the 16 scales lie.

  // Routines set these, so they are known only after VectorUnit::need_routine_results.
  std::array<uint64_t, 2> compare{};
  uint64_t sum = 0;
  uint64_t extremum = 0;
  uint64_t reserved_count = 0;  ///< How many elements GatherMask kept.
  uint64_t merged_counts = 0;   ///< How many elements MrgSort took of each list, in 16 bits each.

  /// The mask, as counter mode reads it.
  [[nodiscard]] uint64_t counter() const { return mask[0]; }

  /// What the count form of a call leaves behind.
  void reset_mask() {
    mask = {~uint64_t{0}, ~uint64_t{0}};
    counter_mode = false;
  }
};

}  // namespace tilewright::machine
