// Shapes as users write them, in which a dimension may be a letter or a product.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/tensor.h"

namespace tilewright {

/// `factor` times the value of each of `letters`: "2*m*n".
struct Dimension {
  int64_t factor = 1;
  std::string letters;

  bool operator==(const Dimension&) const = default;
};

using ShapePattern = std::vector<Dimension>;

/// Any ASCII letter but x, which separates dimensions.
bool is_letter(char c);

/// "8,2048", "8x2048", "[8, 2048]", "m,2*n", or "[]" for rank 0. Throws BadInput.
ShapePattern parse_shape_pattern(std::string_view text);

/// The same, but letters are refused.
Shape parse_shape(std::string_view text);

ShapePattern pattern_of(const Shape& shape);

/// Absent if it has a letter.
std::optional<Shape> fixed_shape(const ShapePattern& pattern);

std::string to_text(const ShapePattern& pattern);

/// The values `first`, `first + step`, ... up to `last`, which is one of them.
struct DimRange {
  int64_t first = 1;
  int64_t last = 1;
  int64_t step = 1;

  bool operator==(const DimRange&) const = default;
};

/// "8..4096:8", "1..100" or "64". Throws BadInput.
DimRange parse_dim_range(std::string_view text);

}  // namespace tilewright
