// Shapes as users write them, in which a dimension may be a sum of products of letters.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/tensor.h"

namespace tilewright {

/// `factor` times the value of each of `letters`: "2*m*n".
struct Term {
  int64_t factor = 1;
  std::string letters;

  bool operator==(const Term&) const = default;
};

using LetterValues = std::map<char, int64_t>;

/// A sum of terms: "2*n-2". No two have the same letters, and a plain number comes last.
class Dimension {
 public:
  explicit Dimension(int64_t factor = 0, std::string letters = {}) {
    add({factor, std::move(letters)});
  }

  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  /// With repeats.
  [[nodiscard]] std::string letters() const;
  /// Absent if it has a letter.
  [[nodiscard]] std::optional<int64_t> number() const;
  /// Puts in the letters that have values. Throws BadInput on overflow.
  [[nodiscard]] Dimension with(const LetterValues& values) const;

  /// Throws BadInput on overflow.
  void add(Term term);

  bool operator==(const Dimension&) const = default;

 private:
  std::vector<Term> terms_;
};

using ShapePattern = std::vector<Dimension>;

/// Any ASCII letter but x, which separates dimensions.
bool is_letter(char c);

/// "8,2048", "8x2048", "[8, 2048]", "m,2*n", or "[]" for rank 0. Throws BadInput.
ShapePattern parse_shape_pattern(std::string_view text);

/// "n-1" or "[0, -1, 2*m]": numbers that need not be sizes. Throws BadInput.
std::vector<Dimension> parse_numbers(std::string_view text);

/// Whether `text` has a letter that stands alone, as "n-1" has and "1e5" has not.
bool has_letter(std::string_view text);

/// As parse_shape_pattern, but letters are refused.
Shape parse_shape(std::string_view text);

ShapePattern pattern_of(const Shape& shape);

/// Absent if it has a letter.
std::optional<Shape> fixed_shape(const ShapePattern& pattern);

std::string to_text(const Dimension& dimension);
std::string to_text(const ShapePattern& pattern);

/// The most elements in any tensor that the sweep chooses.
constexpr int64_t kLargestSize = int64_t{1} << 33;

/// The values `first`, `first + step`, ... up to `last`, which is one of them.
struct DimRange {
  int64_t first = 1;
  int64_t last = 1;
  int64_t step = 1;

  bool operator==(const DimRange&) const = default;
};

/// "8..4096:8", "1..100", "64", or "8.." for all up to kLargestSize. Throws BadInput.
DimRange parse_dim_range(std::string_view text);

}  // namespace tilewright
