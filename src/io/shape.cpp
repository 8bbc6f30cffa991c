// Shapes as users write them.
#include "io/shape.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "io/number.h"

namespace tilewright {
namespace {

constexpr size_t kMostDimensions = 25;  // What the device's shape type holds.

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// With its brackets off, and a comma for each of the other separators.
std::string normalised(std::string_view text) {
  if ((text.starts_with('[') && text.ends_with(']')) ||
      (text.starts_with('(') && text.ends_with(')'))) {
    text = trim(text.substr(1, text.size() - 2));
    if (text.size() > 1 && text.ends_with(',')) text.remove_suffix(1);
  }
  std::string result(text);
  for (const std::string_view separator : {"x", "X", "×", "，"}) {
    for (size_t at = 0; (at = result.find(separator, at)) != std::string::npos;) {
      result.replace(at, separator.size(), 1, ',');
    }
  }
  return result;
}

/// Multiplies `dimension` by one number or letter. Returns what is wrong with it, if anything.
Prose multiply(Dimension& dimension, std::string_view term) {
  if (term.empty()) {
    return tr("a dimension is missing (x separates dimensions, and is not a letter)",
              "缺少一个维度（x 用于分隔维度，不能用作字母）");
  }
  if (term.size() == 1 && is_letter(term[0])) {
    dimension.letters += term;
    return {};
  }
  if (term.size() > 1 && term[0] == '-' && is_digit(term[1])) {
    return tr("the dimension {} is negative", "维度 {} 是负数", term);
  }
  if (!std::ranges::all_of(term, is_digit)) {
    return tr("'{}' is not a whole number or a single letter", "“{}”既不是整数，也不是单个字母",
              term);
  }
  if (term.size() > 1 && term[0] == '0') {
    return tr("'{}' starts with a zero (a comma separates dimensions, not thousands)",
              "“{}”以 0 开头（逗号用于分隔维度，不是千位分隔符）", term);
  }
  int64_t number = 0;
  if (std::from_chars(term.data(), term.data() + term.size(), number).ec != std::errc() ||
      __builtin_mul_overflow(dimension.factor, number, &dimension.factor)) {
    return tr("a dimension overflows 64 bits", "某个维度超出了 64 位");
  }
  return {};
}

[[noreturn]] void refuse(std::string_view text, const Prose& cause) {
  throw BadInput(tr("bad shape '{}': {}; write it as 8,2048 or, with letters, m,2*n",
                    "形状“{}”有误：{}；请写成 8,2048，或用字母写成 m,2*n", text, cause));
}

}  // namespace

bool is_letter(char c) {
  return c != 'x' && c != 'X' && ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'));
}

ShapePattern parse_shape_pattern(std::string_view text) {
  if (trim(text).empty())
    refuse(text, tr("it is empty ([] is a scalar)", "内容为空（标量写作 []）"));
  const std::string list = normalised(trim(text));
  ShapePattern pattern;
  if (list.empty()) return pattern;
  for (const std::string_view product : split(list, ',')) {
    Dimension& dimension = pattern.emplace_back();
    for (const std::string_view term : split(product, '*')) {
      const Prose cause = multiply(dimension, trim(term));
      if (!cause.empty()) refuse(text, cause);
    }
  }
  if (pattern.size() > kMostDimensions) {
    refuse(text, tr("it has more than {} dimensions", "维数超过了 {}", kMostDimensions));
  }
  if (const auto shape = fixed_shape(pattern)) element_count(*shape);
  return pattern;
}

Shape parse_shape(std::string_view text) {
  if (auto shape = fixed_shape(parse_shape_pattern(text))) return *shape;
  throw BadInput(tr("bad shape '{}': it needs numbers here, as in 8,2048",
                    "形状“{}”有误：这里只能用数字，例如 8,2048", text));
}

ShapePattern pattern_of(const Shape& shape) {
  ShapePattern pattern;
  for (const int64_t dim : shape) pattern.push_back({dim, ""});
  return pattern;
}

std::optional<Shape> fixed_shape(const ShapePattern& pattern) {
  Shape shape;
  for (const Dimension& dimension : pattern) {
    if (!dimension.letters.empty()) return std::nullopt;
    shape.push_back(dimension.factor);
  }
  return shape;
}

std::string to_text(const ShapePattern& pattern) {
  std::vector<std::string> dimensions;
  for (const auto& [factor, letters] : pattern) {
    std::vector<std::string> terms;
    if (factor != 1 || letters.empty()) terms.push_back(std::to_string(factor));
    for (const char letter : letters) terms.emplace_back(1, letter);
    dimensions.push_back(join(terms, "*"));
  }
  return pattern.empty() ? "[]" : join(dimensions, ",");
}

DimRange parse_dim_range(std::string_view text) {
  DimRange range;
  std::string_view ends = text;
  if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
    range.step = parse_integer("--dim STEP", text.substr(colon + 1), 1);
    ends = text.substr(0, colon);
  }
  const size_t dots = ends.find("..");
  range.first = parse_integer("--dim n=LO..HI[:STEP]", ends.substr(0, dots), 0);
  range.last = dots == std::string_view::npos
                   ? range.first
                   : parse_integer("--dim n=LO..HI[:STEP]", ends.substr(dots + 2), 0);
  if (range.last < range.first) {
    throw BadInput(
        tr("--dim range '{}' ends before it starts", "--dim 的范围“{}”终点小于起点", text));
  }
  range.last -= (range.last - range.first) % range.step;
  return range;
}

}  // namespace tilewright
