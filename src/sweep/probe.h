// Finds where an operator's behaviour changes, beyond the lengths that are all run.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "sweep/edges.h"
#include "sweep/examiner.h"

namespace tilewright::sweep {

/// What probing learnt about one line. It is the same in every shard.
struct Survey {
  int line = 0;
  std::vector<int64_t> rungs;    ///< Its ladder, up to the largest size.
  std::set<int64_t> wanted;      ///< Values beside a change, or in a state that nothing else shows.
  std::set<int64_t> examined;    ///< Values at which the kernel has been run.
  std::vector<Edge> tile_edges;  ///< Where the busiest core gains a tile, with all cores at work.
  int64_t climbed = 0;           ///< The highest rung at which the kernel has been run.
  double density = 0;            ///< Calls for each element, there.
  bool needs_data = false;
};

/// One survey for each probed line, in about `allowance` steps.
std::vector<Survey> probe(Examiner& examiner, int64_t allowance);

}  // namespace tilewright::sweep
