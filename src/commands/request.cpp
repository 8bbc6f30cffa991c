// What a front end asks of a command.
#include "commands/request.h"

#include "io/number.h"

namespace tilewright::commands {

bool Request::has(const std::string& flag) const { return flags.contains(flag); }

std::vector<std::string> Request::all(const std::string& flag) const {
  return has(flag) ? flags.at(flag) : std::vector<std::string>{};
}

std::optional<std::string> Request::text(const std::string& flag) const {
  const std::vector<std::string> values = all(flag);
  if (values.empty()) return std::nullopt;
  return values.back();
}

std::optional<int64_t> Request::number(const std::string& flag, int64_t least, int64_t most) const {
  const std::optional<std::string> word = text(flag);
  if (!word) return std::nullopt;
  return parse_integer(flag, *word, least, most);
}

Language Request::language() const { return language_for(text("--lang")); }

Language Request::data_language() const { return language_for(text("--lang").value_or("en")); }

}  // namespace tilewright::commands
