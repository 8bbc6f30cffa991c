// TRANSITION: the old names of cases/assumptions.h.
#pragma once

#include "cases/assumptions.h"
#include "sweep/check.h"

namespace tilewright {

inline void doubt_output_shapes(Executor& executor, const Case& one, const Outcome& outcome) {
  require_output_shapes(executor, one, outcome);
}

inline void doubt_seeded_indices(Executor& executor, const Case& one, Outcome& outcome) {
  demote_errors_of_seeded_indices(executor, one, outcome.findings);
}

}  // namespace tilewright
