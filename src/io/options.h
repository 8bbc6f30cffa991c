// The table of options, which serves the command line, tilewright.toml and Python.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/rule_table.h"

namespace tilewright {

struct Settings;

struct Option {
  std::string_view flag;      ///< "--shape", "-I", or "DIR" for a positional argument.
  std::string_view alias;     ///< "-o"
  std::string_view value;     ///< As the help shows it: "[NAME=]DIMS". Empty for a switch.
  std::string_view commands;  ///< Those that take it, with spaces between. Empty means all.
  Wording help;
  /// Its keyword in Python, if it has one. With `read`, also its key in tilewright.toml.
  std::string_view key;
  bool repeats = false;
  bool required = false;
  /// Puts one value into an operator's settings. Null if the command reads the option itself.
  void (*read)(Settings& settings, const std::string& text) = nullptr;

  [[nodiscard]] bool is_positional() const { return !flag.starts_with('-'); }
  [[nodiscard]] bool is_taken_by(std::string_view command) const;
};

/// In the order of the help. A flag has several rows if it means different things to commands.
std::span<const Option> all_options();

std::vector<const Option*> options_of(std::string_view command);

/// Null if the command does not take it.
const Option* find_option(std::string_view command, std::string_view flag);

}  // namespace tilewright
