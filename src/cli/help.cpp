// The text of --help.
#include "cli/help.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace tilewright::cli {
namespace {

constexpr size_t kWidth = 100;

/// `label`, then `text` wrapped in a column that starts at `indent`.
std::string row(std::string_view label, std::string_view text, size_t indent) {
  std::string result;
  std::string line = fmt::format("  {:<{}}", label, indent - 3);
  for (const std::string_view word : split(text, ' ')) {
    if (line.size() >= indent && line.size() + 1 + word.size() > kWidth) {
      result += line + "\n";
      line.assign(indent - 1, ' ');
    }
    line.append(" ").append(word);
  }
  return result + line + "\n";
}

std::string label_of(const Option& option) {
  std::string label = option.names;
  if (!label.starts_with('-')) return label;
  if (const size_t comma = label.find(','); comma != std::string::npos)
    label.insert(comma + 1, 1, ' ');
  if (!option.value.empty()) label.append(" ").append(option.value);
  return option.repeats ? label + " ..." : label;
}

}  // namespace

std::string overview(std::span<const Command> commands) {
  std::string text =
      "Plan, explain, run and check the tiling of Ascend C operators, with no NPU.\n\n"
      "Usage: tilewright COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands) text += row(command.name, command.summary, 12);
  return text +
         "\nExample:\n  tilewright check path/to/MyOperator\n\n"
         "Exit codes: 0 done, 1 a fault was found, 2 bad usage or input, 3 no verdict.\n"
         "See 'tilewright COMMAND --help' for a command's options, and 'tilewright --version'.\n";
}

std::string usage(const Command& command) {
  std::string text = fmt::format("{}\n\nUsage: tilewright {}", command.summary, command.name);
  size_t widest = 0;
  for (const Option& option : command.options) {
    widest = std::max(widest, label_of(option).size());
    if (option.required) {
      text.append(" ").append(label_of(option));
    } else if (!option.names.starts_with('-')) {
      text += fmt::format(" [{}]", option.names);
    }
  }
  text += " [OPTIONS]\n\n";
  for (const Option& option : command.options) {
    text += row(label_of(option), option.help, widest + 4);
  }
  text += "\nExample:\n";
  for (const std::string_view line : split(command.example, '\n')) {
    text += fmt::format("  {}\n", line);
  }
  return text;
}

}  // namespace tilewright::cli
