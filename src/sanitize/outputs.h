// The verdict on a launch's results, once every core has ended.
#pragma once

#include <vector>

#include "base/finding.h"
#include "sanitize/gm_shadow.h"

namespace tilewright::sanitize {

/// Adds a finding for output that no core wrote, and for output that was computed from junk.
/// Extends each `written_end` over the writes of raw pointers, which show only now.
void check_outputs(const Launch& launch, GmShadow& shadow, std::vector<Finding>& findings);

}  // namespace tilewright::sanitize
