// The online judge's template as an operator: run_kernel takes any shape, and main shows one.
#pragma once

#include <optional>

#include "commands/program.h"

namespace tilewright::commands {

/// Why `run` cannot stand for an operator's case. Empty if it can.
Prose why_no_operator(const ProgramRun& run);

/// The settings of an operator with the signature that `run` saw. Where the user gives no shapes,
/// they are those of that call, or if `sweeps` the patterns that they fit.
Settings operator_settings(const Request& request, const HostProgram& program,
                           const ProgramRun& run, bool sweeps);

/// Runs `main` quietly, and then gives those settings. Throws NoVerdict if there can be none.
Settings run_kernel_settings(const Request& request, const HostProgram& program);

}  // namespace tilewright::commands
