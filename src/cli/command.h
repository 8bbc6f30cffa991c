// How a command describes itself. Only main.cpp knows the parsing library.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace tilewright::cli {

struct Option {
  std::string names;  ///< "--shape", "-o,--output", or "DIR" for a positional argument.
  std::string value;  ///< As shown in the help: "[NAME=]DIMS". Empty for a flag.
  std::string help;
  bool repeats = false;
  bool required = false;
};

/// What the user gave, by each option's last name: "--shape", "--output", "DIR".
class Arguments {
 public:
  std::map<std::string, std::vector<std::string>> given;

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  /// Throws BadInput unless it is a whole number in [least, most].
  [[nodiscard]] std::optional<int64_t> number(const std::string& name, int64_t least,
                                              int64_t most = INT64_MAX) const;
  /// Every command takes --json.
  [[nodiscard]] bool json() const { return has("--json"); }
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<Exit(const Arguments&)> run;
  int rank = 0;  ///< Its place in the help.
};

/// Each command's file registers it: `const Registration kPlan(plan_command);`.
struct Registration {
  explicit Registration(Command (*describe)()) noexcept;
};

/// In the order of the help.
std::vector<Command> all_commands();

}  // namespace tilewright::cli
