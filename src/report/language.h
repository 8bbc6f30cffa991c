// The languages that pictures speak.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/prose.h"

namespace tilewright {

/// Words a phrase. Both wordings stand side by side at each use, so neither can be left out.
struct Voice {
  Language language = Language::English;

  template <class... Values>
  std::string operator()(std::string_view english, std::string_view chinese,
                         const Values&... values) const {
    return fmt::vformat(language == Language::Chinese ? chinese : english,
                        fmt::make_format_args(values...));
  }

  /// "1,024 tiles" or "1,024 个切块". The Chinese noun comes with its measure word.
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
