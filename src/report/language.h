// Prose in the one language of a report.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/prose.h"

namespace tilewright {

/// Where `tr` keeps both wordings, this picks the reader's. It takes the same arguments.
struct Translator {
  Language language = Language::English;

  std::string operator()(const Prose& prose) const { return prose.in(language); }

  template <class... Values>
  std::string operator()(fmt::format_string<detail::Worded<Values>...> english,
                         fmt::format_string<detail::Worded<Values>...> chinese,
                         const Values&... values) const {
    return tr(english, chinese, values...).in(language);
  }

  /// As `count_of`, with a comma between thousands: "1,024 tiles" or "1,024 个切块".
  [[nodiscard]] std::string count(int64_t number, std::string_view english,
                                  std::string_view chinese) const;
  [[nodiscard]] std::string elements(int64_t number) const;
  [[nodiscard]] std::string blocks(int64_t number) const;
  [[nodiscard]] std::string tiles(int64_t number) const;
  [[nodiscard]] std::string cores(int64_t number) const;
  [[nodiscard]] std::string bytes(int64_t number) const;
};

/// With a comma between thousands.
std::string grouped(int64_t number);

}  // namespace tilewright
