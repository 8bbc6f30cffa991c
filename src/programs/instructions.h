// The shell commands with which a program's run.sh, or else its README, says to run it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/cmake_syntax.h"

namespace tilewright::programs {

/// None of it is run: it is read for plain values and for the arguments of the scripts.
struct Instructions {
  std::string file;  ///< "run.sh", "README.md", or empty.
  std::vector<std::string> lines;
  Variables values;  ///< The first plain value that it gives each variable.

  /// A line's words, up to any redirection or further command. `known` go before `values`. Absent
  /// if it has a variable with no value.
  [[nodiscard]] std::optional<std::vector<std::string>> words_of(const std::string& line,
                                                                 const Variables& known) const;
};

Instructions read_instructions(const std::string& dir);

}  // namespace tilewright::programs
