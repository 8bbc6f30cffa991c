// Times the plans of an elementwise kernel without running it, fast enough for a grid search.
#pragma once

#include <tilewright/planner.h>

#include <cstdint>
#include <vector>

#include "base/soc.h"
#include "timing/constants.h"

namespace tilewright::timing {

struct VectorCall {
  const VectorCost* cost;
  int lane_bytes;
  bool two_sources;  ///< They are taken to meet in a bank.
};

/// One queue for each tensor, and one output.
struct Elementwise {
  const char* name;
  int element_bytes;
  int inputs;
  int float_temps;
  int buffers;
  std::vector<VectorCall> calls;
  uint32_t vector_cycles = 0;  ///< What it tells the planner.

  [[nodiscard]] Planner planner(const Soc& soc) const;
};

/// Replays every core.
double predicted_us(const Elementwise& kernel, const Soc& soc, const Plan& plan);

/// The best of every core count, granules of 32 to 512 bytes, and some 25 tile lengths.
Plan search_grid(const Elementwise& kernel, const Soc& soc, uint64_t length);

}  // namespace tilewright::timing
