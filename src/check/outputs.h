// The verdict on a launch's results, once every core has ended.
#pragma once

#include <vector>

#include "base/finding.h"
#include "check/ledger.h"

namespace tilewright::check {

/// Adds a finding for output that no core wrote, and for output that was computed from junk.
void check_outputs(const Launch& launch, const Ledger& ledger, std::vector<Finding>& findings);

}  // namespace tilewright::check
