// The result of a check as one self-contained page, with a picture under each finding.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/outcome.h"
#include "report/findings.h"

namespace tilewright {

/// `outcomes[i]` is the case of `report.findings[i]`, run under Case::keep_trace and
/// Case::keep_tiling_fields. A finding that has no outcome gets no picture.
std::string check_html(const CheckReport& report, std::span<const std::optional<Outcome>> outcomes);

}  // namespace tilewright
