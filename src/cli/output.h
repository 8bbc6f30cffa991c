// What every command needs in order to print.
#pragma once

#include <cstdio>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace tilewright::cli {

bool is_terminal(std::FILE* stream);

/// On a terminal only, and not under NO_COLOR or TERM=dumb.
bool use_colour(std::FILE* stream);

/// Prints "tilewright: note: ..." on standard error.
void print_note(std::string_view message);

/// Prints the command's one object on standard output: `"schema": 1`, then the keys of `object`.
/// A command that has called this may still throw: no second object follows.
void print_json(const nlohmann::ordered_json& object);

/// Prints a failure on standard error, and under --json as the object with the key "error".
void print_error(std::string_view message, bool json);

}  // namespace tilewright::cli
