// Plays all the cores of a launch together.
#pragma once

#include <cstddef>
#include <vector>

#include "timing/replay.h"

namespace tilewright::timing {

struct Schedule {
  double total_us = 0;          ///< With the launch.
  std::vector<CoreTime> alone;  ///< Each core, if it had the chip to itself.
  std::vector<CoreTime> cores;  ///< Each among the others. Timelines count from the launch.
};

/// Sets the contention itself. Each core's timeline keeps at most `most_spans`.
Schedule schedule(const Recording& recording, const Conditions& conditions, size_t most_spans = 0);

/// The conditions of the launch as it was recorded.
Conditions conditions_of(const Recording& recording);

/// The sum over the pipes.
double work_us(const CoreTime& core);

}  // namespace tilewright::timing
