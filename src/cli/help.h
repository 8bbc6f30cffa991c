// The text of --help.
#pragma once

#include <string>

#include "commands/command.h"

namespace tilewright::cli {

std::string overview(Language language);
std::string usage(const commands::Command& command, Language language);

}  // namespace tilewright::cli
