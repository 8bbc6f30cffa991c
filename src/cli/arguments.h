// Turns the words of a command line into options. Failures throw BadInput.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/command.h"

namespace tilewright::cli {

using Words = std::vector<std::string>;

/// Removes every `word`, and says whether there was one.
bool take_switch(Words& words, std::string_view word);

/// Removes --lang and its value, so that it is known before anything else can go wrong.
std::optional<std::string> take_language(Words& words);

/// `words` are those after the command's name.
Flags parse_options(const commands::Command& command, const Words& words);

}  // namespace tilewright::cli
