// Numbers as users write them.
#include "io/number.h"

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
  Prose bounds;
  if (most != INT64_MAX || error == std::errc::result_out_of_range) {
    bounds = tr(" from {} to {}", " {} 到 {} 之间的", least, most);
  } else if (least != INT64_MIN) {
    bounds = tr(" of at least {}", "不小于 {} 的", least);
  }
  throw BadInput(
      tr("{} takes a whole number{}, not '{}'", "{} 须是{}整数，而不是“{}”", what, bounds, text));
}

double parse_real(std::string_view what, std::string_view text) {
  double value = 0;
  const std::errc error = read_all(text, value);
  if (error == std::errc()) return value;
  const bool too_far = error == std::errc::result_out_of_range;
  throw BadInput(tr("{} takes a number{}, not '{}'", "{} 须是{}数字，而不是“{}”", what,
                    too_far ? tr(" that fits 64 bits", " 64 位能表示的") : Prose(), text));
}

}  // namespace tilewright
