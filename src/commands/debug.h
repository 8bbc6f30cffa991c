// Runs one case under gdb.
#pragma once

#include <span>

#include "base/outcome.h"
#include "commands/request.h"

namespace tilewright::commands {

/// Throws NoVerdict if there is no gdb.
void require_debugger();

/// Hands the terminal to gdb until it quits. `outcome` and `findings` are those of the case's
/// ordinary run, and say where to stop.
void debug_case(const Request& request, ProjectOptions project, Case one, const Outcome& outcome,
                std::span<const Finding> findings);

}  // namespace tilewright::commands
