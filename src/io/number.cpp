// Numbers as users write them.
#include "io/number.h"

#include <algorithm>
#include <charconv>
#include <string>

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

std::optional<int64_t> read_digits(std::string_view text) {
  int64_t value = 0;
  const bool plain = text.find_first_not_of("0123456789 ") == text.npos;
  return plain && read_all(text, value) == std::errc() ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> times_power(int64_t value, int64_t base, int64_t exponent) {
  // From 64 factors on, a product is 0, 1 or too large.
  for (int64_t i = 0; i < std::min<int64_t>(exponent, 64); ++i) {
    if (__builtin_mul_overflow(value, base, &value)) return {};
  }
  return value;
}

}  // namespace

std::optional<int64_t> read_power(std::string_view text) {
  text = trim(text);
  const size_t sign = text.find_first_of("^*eE");
  if (sign == text.npos) return {};
  const std::string_view before = text.substr(0, sign);
  const std::string_view after = text.substr(sign);
  const bool decimal = after[0] == 'e' || after[0] == 'E';
  const size_t sign_length =
      after.starts_with("**") || (decimal && after.substr(1).starts_with('+')) ? 2 : 1;
  const std::optional<int64_t> exponent = read_digits(after.substr(sign_length));
  if (!exponent || (after[0] == '*' && sign_length == 1)) return {};
  if (!decimal) {
    const std::optional<int64_t> base = read_digits(before);
    return base ? times_power(1, *base, *exponent) : std::nullopt;
  }
  const size_t point = std::min(before.find('.'), before.size());
  std::string_view fraction = before.substr(std::min(point + 1, before.size()));
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  const auto digits = read_digits(std::string(before.substr(0, point)).append(fraction));
  if (!digits || std::ssize(fraction) > *exponent) return {};
  return times_power(*digits, 10, *exponent - std::ssize(fraction));
}

int64_t parse_integer(std::string_view what, std::string_view text, int64_t least, int64_t most) {
  int64_t value = 0;
  const std::optional<int64_t> power = read_power(text);
  const std::errc error = power ? std::errc() : read_all(text, value);
  value = power.value_or(value);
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

int64_t parse_bytes(std::string_view what, std::string_view text, int64_t most) {
  const std::string lower = lower_case(trim(text));
  const size_t unit = lower.find_first_of("kmg");
  if (unit != lower.npos && matches_glob("k kb kib m mb mib g gb gib", lower.substr(unit))) {
    const auto exponent = static_cast<int64_t>(std::string_view(" kmg").find(lower[unit]));
    const std::optional<int64_t> count = read_digits(lower.substr(0, unit));
    const int64_t bytes = times_power(count.value_or(0), 1024, exponent).value_or(0);
    if (bytes >= 1 && bytes <= most) return bytes;
  }
  return parse_integer(what, text, 1, most);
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
