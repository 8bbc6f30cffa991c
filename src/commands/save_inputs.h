// run --save-inputs
#pragma once

#include <string>

#include "base/case.h"
#include "base/outcome.h"
#include "commands/request.h"

namespace tilewright::commands {

/// Writes each input of a case that kept them as `folder`/NAME.npy, or as NAME.bin if NumPy lacks
/// its type. Makes the folder if need be. Throws BadInput.
void save_inputs(const std::string& folder, const Case& one, const Outcome& outcome,
                 const Request& request);

}  // namespace tilewright::commands
