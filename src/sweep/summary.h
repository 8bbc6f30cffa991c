// Turns the ledger into the findings and the gaps of a report.
#pragma once

#include <span>

#include "sweep/check.h"
#include "sweep/examiner.h"

namespace tilewright::sweep {

/// Adds the counts, the findings and what was not reached. `keys` are those the kernel has code
/// for.
void summarise(Examiner& examiner, std::span<const uint64_t> keys, CheckResult& result);

}  // namespace tilewright::sweep
