// The list of commands, and the arguments that one was given.
#include "cli/command.h"

#include <algorithm>

#include "io/number.h"

namespace tilewright::cli {
namespace {

std::vector<Command (*)()>& registered() {
  static std::vector<Command (*)()> list;
  return list;
}

}  // namespace

bool Arguments::has(const std::string& name) const { return given.contains(name); }

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? given.at(name) : std::vector<std::string>{};
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  if (values.empty()) return std::nullopt;
  return values.back();
}

std::optional<int64_t> Arguments::number(const std::string& name, int64_t least,
                                         int64_t most) const {
  const std::optional<std::string> word = text(name);
  if (!word) return std::nullopt;
  return parse_integer(name, *word, least, most);
}

Registration::Registration(Command (*describe)()) noexcept { registered().push_back(describe); }

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto describe : registered()) commands.push_back(describe());
  std::ranges::stable_sort(commands, {}, &Command::rank);
  return commands;
}

}  // namespace tilewright::cli
