// Asks for the history of elements: those that --why names, and those that findings are about.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/history.h"
#include "commands/request.h"
#include "commands/result.h"
#include "pool/runner.h"

namespace tilewright::commands {

/// The history of each element that --why names, from a second run of the case. If there can be
/// none, it notes why beside a result with errors, and else throws NoVerdict. Throws BadInput.
std::vector<History> answer_why(const Request& request, const OperatorResult& result,
                                const Case& one, const Outcome& outcome);

/// The first element that a wrong or uninitialized result is about. Absent for other findings.
std::optional<ElementRef> element_of(const Finding& finding, const Outcome& outcome);

/// Adds the short form of its history to each finding that is about a value, and returns the
/// histories in the order of the findings.
std::vector<std::optional<History>> add_histories(Runner& runner, CheckResult& result);

}  // namespace tilewright::commands
