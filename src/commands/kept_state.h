// Finds out which findings of a check depend on what earlier cases left in the operator's globals.
#pragma once

#include "commands/request.h"
#include "pool/runner.h"
#include "sweep/check.h"

namespace tilewright::commands {

/// Runs each finding's smallest case in a new worker, as its `reproduce` command would. A finding
/// that does not show there gets a detail that says why, and the whole check as its command.
void note_kept_state(const Request& request, Runner& used, int workers, CheckResult& result);

}  // namespace tilewright::commands
