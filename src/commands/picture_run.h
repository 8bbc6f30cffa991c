// Runs a case so that it can be drawn.
#pragma once

#include "pool/runner.h"

namespace tilewright {

/// Keeps the trace and the tiling's fields. Large tensors go without data, unless the kernel reads
/// it. `one` becomes the case that was run.
Outcome run_for_picture(Runner& runner, Case& one);

}  // namespace tilewright
