// The program's own remarks, on standard error.
#pragma once

#include <string_view>

namespace tilewright::cli {

void print_note(std::string_view message);

/// Under --json, it also prints the command's one object, with the key "error".
void print_error(std::string_view message, bool json);

}  // namespace tilewright::cli
