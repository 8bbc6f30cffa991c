// Records the comparisons of host code, which is built with -fsanitize-coverage=trace-cmp.
#pragma once

#include "base/outcome.h"

namespace tilewright::hostapi {

void start_recording_comparisons();

/// What follows, such as the wording of an error, is of no interest.
void stop_recording_comparisons();

/// Stops, and adds what was recorded since the start.
void add_comparisons_to(HostTrace& trace);

}  // namespace tilewright::hostapi
