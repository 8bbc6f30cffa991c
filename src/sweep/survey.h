// Finds where an operator's behaviour changes, beyond the lengths that are all run.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "sweep/edges.h"
#include "sweep/trial_runner.h"

namespace tilewright::sweep {

/// What was learnt about one line. It is the same in every shard.
struct Survey {
  int line = 0;
  std::vector<int64_t> sizes;    ///< Four in each octave, up to the largest.
  std::set<int64_t> wanted;      ///< Values beside a change, or in a state that nothing else shows.
  std::set<int64_t> examined;    ///< Values at which the kernel has been run.
  std::vector<Edge> tile_edges;  ///< Where the busiest core gains a tile, with all cores at work.
  int64_t largest_run = 0;       ///< The largest size at which the kernel has been run.
  double density = 0;            ///< Calls for each element, there.
  bool needs_data = false;
};

/// One survey for each surveyed line, in about `allowance` steps.
std::vector<Survey> survey_lines(TrialRunner& runner, int64_t allowance);

}  // namespace tilewright::sweep
