// Which lines of a kernel ran, as a sentence, as JSON and for editors.
#pragma once

#include <span>
#include <string>

#include "report/json.h"

namespace tilewright {

/// "87% of the kernel's 60 lines ran; never ran: op_kernel/a.cpp:12-15". Empty if no kernel was
/// launched.
Prose coverage_text(const Coverage& coverage, const std::string& dir);

/// `kernel_lines`, `compiled`, `reached` and `never_ran`. Null if no line is known.
Json coverage_json(const Coverage& coverage, const std::string& dir);

/// In LCOV's format of a tracefile. The count of a line is 1 if it ran at all.
std::string coverage_lcov(std::span<const CheckReport> reports);

}  // namespace tilewright
