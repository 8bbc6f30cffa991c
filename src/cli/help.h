// The text of --help.
#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace tilewright::cli {

std::string overview(std::span<const Command> commands);
std::string usage(const Command& command);

}  // namespace tilewright::cli
