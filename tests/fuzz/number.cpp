// A whole number or a size reads back from its own digits, and keeps to its bounds.
#include "io/number.h"

#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  constexpr int64_t kMostBytes = int64_t{1} << 40;
  if (const std::optional<int64_t> power = read_power(input))
    require(*power >= 0 && parse_integer("number", input) == *power);
  const int64_t bytes = parse_bytes("size", input, kMostBytes);
  require(bytes >= 1 && bytes <= kMostBytes && parse_bytes("size", std::to_string(bytes)) == bytes);
}

}  // namespace tilewright
