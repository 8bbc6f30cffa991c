// Numbers as users write them.
#include "io/number.h"

#include <fmt/core.h>

#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

template <class T>
std::errc read_all(std::string_view text, T& value) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return stop == end ? error : std::errc::invalid_argument;
}

}  // namespace

int64_t parse_integer(std::string_view what, std::string_view text, int64_t least, int64_t most) {
  int64_t value = 0;
  const std::errc error = read_all(text, value);
  if (error == std::errc() && value >= least && value <= most) return value;
  std::string bounds;
  if (most != INT64_MAX || error == std::errc::result_out_of_range) {
    bounds = fmt::format(" from {} to {}", least, most);
  } else if (least != INT64_MIN) {
    bounds = fmt::format(" of at least {}", least);
  }
  throw BadInput(fmt::format("{} takes a whole number{}, not '{}'", what, bounds, text));
}

double parse_real(std::string_view what, std::string_view text) {
  double value = 0;
  const std::errc error = read_all(text, value);
  if (error == std::errc()) return value;
  const bool too_far = error == std::errc::result_out_of_range;
  throw BadInput(fmt::format("{} takes a number{}, not '{}'", what,
                             too_far ? " that fits 64 bits" : "", text));
}

}  // namespace tilewright
