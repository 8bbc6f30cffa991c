// --watch: runs a command again whenever a source is saved.
#pragma once

#include "commands/command.h"

namespace tilewright::cli {

/// Ends only by a signal, or by throwing if there is nothing to watch.
[[noreturn]] void watch(const commands::Command& command, const commands::Request& request);

}  // namespace tilewright::cli
