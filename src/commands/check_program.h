// tilewright check, on a host program.
#pragma once

#include <memory>

#include "commands/check.h"
#include "commands/program.h"

namespace tilewright::commands {

/// A judge's template is swept through its run_kernel. Any other program runs its one case, or one
/// for each value that --dim gives a macro or an argument.
std::unique_ptr<OperatorResult> check_program(const Request& request, const CheckJob& job,
                                              const HostProgram& program);

}  // namespace tilewright::commands
