// Runs the compiler and its tools, with no shell between.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tilewright::project {

struct Finished {
  bool succeeded = false;
  std::string output;  ///< Standard output and standard error, in English.
};

Finished run_program(const std::vector<std::string>& words);

/// The file that running `name` would run, or empty.
std::string find_program(const std::string& name);

/// Splits at white space, but not inside quotes or after a backslash.
std::vector<std::string> split_words(std::string_view command);

}  // namespace tilewright::project
