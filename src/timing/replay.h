// Plays one core's record through its four pipes.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "timing/recording.h"

namespace tilewright::timing {

/// Time on the two paths that all cores share.
struct SharedUs {
  double gm = 0;
  double l2 = 0;
};

/// The conditions of a replay. The defaults are the kernel as it was written, alone on the chip.
struct Conditions {
  bool fits_l2 = false;
  /// How many times longer the shared paths take, because other cores use them too.
  SharedUs contention{1, 1};

  double work_scale = 1;  ///< Of bytes, repeats and scalar accesses.
  double call_scale = 1;  ///< Of what each call costs, whatever its size.
  double access_scale = 1;
  double conflict_scale = 1;    ///< Of the cycles lost to bank conflicts.
  bool aligned = false;         ///< No copy is misaligned.
  bool spare_buffers = false;   ///< No pipe waits for a buffer to be drained.
  bool uncached_loads = false;  ///< Every load goes past L2.
};

struct CoreTime {
  /// From its start to the first SyncAll, from there to the next, and so on to its end.
  std::vector<double> phases_us;
  /// Each pipe's work, or its part of the shared paths if that is more.
  std::array<double, kPipeNames.size()> busy_us{};
  std::vector<double> call_us;     ///< How long each of CoreRecord::calls keeps its pipe busy.
  SharedUs shared_us;              ///< What it takes of the shared paths, before contention.
  CoreTimeline timeline;           ///< Without its calls. Each phase starts at 0.
  std::vector<size_t> phase_ends;  ///< How many spans the timeline has after each phase.

  [[nodiscard]] double total_us() const;
};

/// The timeline keeps at most `most_spans`.
CoreTime replay(const CoreRecord& core, const Soc& soc, const Conditions& conditions,
                size_t most_spans = 0);

double launch_us(int64_t cores);

}  // namespace tilewright::timing
