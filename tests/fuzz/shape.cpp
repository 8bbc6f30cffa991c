// A shape reads back from its own text, and a letter's range holds its ends.
#include "io/shape.h"

#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  if (input.starts_with('=')) {
    const DimRange range = parse_dim_range(input.substr(1));
    require(range.first <= range.last && (range.last - range.first) % range.step == 0);
    return;
  }
  if (has_letter(input) && input.starts_with('[')) {
    for (const Dimension& number : parse_numbers(input)) {
      const Dimension valued = number.with({{'m', 3}, {'n', int64_t{1} << 31}});
      require(valued.letters().find_first_of("mn") == std::string::npos);
    }
  }
  const ShapePattern pattern = parse_shape_pattern(input);
  require(parse_shape_pattern(to_text(pattern)) == pattern);
  require(element_count(parse_shape(input)) >= 0);
}

}  // namespace tilewright
