// The options that every command on an operator's folder takes.
#pragma once

#include <vector>

#include "cli/command.h"
#include "io/settings.h"

namespace tilewright::cli {

/// A required DIR, then `own`, then the shared options. One of `own` replaces a shared option, or
/// DIR, of the same name.
std::vector<Option> operator_options(std::vector<Option> own);

/// Those options over DIR/tilewright.toml. Prints the note on an ambiguous chip name.
Settings settings_of(const Arguments& arguments);

}  // namespace tilewright::cli
