// Sentences for the user, in each language that Tilewright speaks.
#pragma once

#include <fmt/core.h>
// Until version 11, the lighter header had fmt::format.
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/fields.h"

namespace tilewright {

enum class Language : uint8_t { English, Chinese };

/// The language that `name` gives, else the locale's. Throws BadInput for an unknown name.
Language language_for(const std::optional<std::string>& name);

/// Both wordings travel together, and whoever prints them picks one. So nothing below the front
/// ends knows the user's language, and one result can be shown in either.
class Prose {
 public:
  Prose() = default;
  Prose(std::string english, std::string chinese)
      : english_(std::move(english)), chinese_(std::move(chinese)) {}

  [[nodiscard]] const std::string& in(Language language) const {
    return language == Language::Chinese ? chinese_ : english_;
  }
  [[nodiscard]] bool empty() const { return english_.empty(); }

  Prose& operator+=(const Prose& more);
  friend Prose operator+(Prose first, const Prose& second) { return first += second; }
  bool operator==(const Prose&) const = default;

  TILEWRIGHT_FIELDS(english_, chinese_)

 private:
  std::string english_;
  std::string chinese_;
};

/// Text that is not ours to translate: a name, a path, or what the user's code printed.
Prose verbatim(std::string_view text);

namespace detail {

template <class T>
using Worded = const std::conditional_t<std::is_same_v<T, Prose>, std::string, T>&;

template <class T>
Worded<T> worded(const T& value, Language language) {
  if constexpr (std::is_same_v<T, Prose>) {
    return value.in(language);
  } else {
    return value;
  }
}

}  // namespace detail

/// As fmt::format, once for each language. A value that is Prose takes the sentence's language.
/// Number the fields, "{1} {0}", where the two sentences order them differently.
template <class... Values>
Prose tr(fmt::format_string<detail::Worded<Values>...> english,
         fmt::format_string<detail::Worded<Values>...> chinese, const Values&... values) {
  return {fmt::format(english, detail::worded(values, Language::English)...),
          fmt::format(chinese, detail::worded(values, Language::Chinese)...)};
}

/// "3 elements" and "3 个元素". The Chinese noun comes with its measure word.
Prose count_of(int64_t count, std::string_view english, std::string_view chinese);

/// The separator is Prose too: tr(", ", "、").
Prose join(std::span<const Prose> parts, const Prose& separator);

/// "unknown chip '910c'; did you mean 'Ascend910B1'?", or the list if none is near.
Prose unknown_name(const Prose& what, std::string_view name, std::span<const std::string> known);

}  // namespace tilewright
