#include "base/prose.h"

#include <cstdlib>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

Language language_of_locale() {
  for (const char* variable : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') {
      return std::string_view(value).starts_with("zh") ? Language::Chinese : Language::English;
    }
  }
  return Language::English;
}

}  // namespace

Language language_for(const std::optional<std::string>& name) {
  if (!name) return language_of_locale();
  const std::string code = lower_case(name->substr(0, name->find_first_of("-_")));
  if (code == "en") return Language::English;
  if (code == "zh") return Language::Chinese;
  throw BadInput(unknown_name(tr("language", "语言"), *name, std::vector<std::string>{"en", "zh"}));
}

Prose& Prose::operator+=(const Prose& more) {
  english_ += more.english_;
  chinese_ += more.chinese_;
  return *this;
}

Prose verbatim(std::string_view text) { return {std::string(text), std::string(text)}; }

Prose count_of(int64_t count, std::string_view english, std::string_view chinese) {
  return {count_of(count, english), fmt::format("{} {}", count, chinese)};
}

Prose join(std::span<const Prose> parts, const Prose& separator) {
  Prose result;
  for (const Prose& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

Prose unknown_name(const Prose& what, std::string_view name, std::span<const std::string> known) {
  const Prose opening = tr("unknown {} '{}'", "未知的{}“{}”", what, name);
  if (known.empty()) return opening + tr("; there are none", "；没有可选项");
  if (const std::string* near = nearest_name(name, known)) {
    return opening + tr("; did you mean '{}'?", "；是否想写“{}”？", *near);
  }
  return opening + tr("; the choices are {}", "；可选的有 {}", join(known, ", "));
}

}  // namespace tilewright
