// Shapes as users write them.
#include "io/shape.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "io/number.h"

namespace tilewright {
namespace {

constexpr size_t kMostDimensions = 25;  // What the device's shape type holds.

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// With its brackets off, and a comma for each of the other separators.
std::string normalised(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kBrackets[] = {
      {"[", "]"}, {"(", ")"}, {"{", "}"}, {"（", "）"}, {"【", "】"}, {"torch.Size([", "])"}};
  for (const auto& [open, close] : kBrackets) {
    if (!text.starts_with(open) || !text.substr(open.size()).ends_with(close)) continue;
    text = trim(text.substr(open.size(), text.size() - open.size() - close.size()));
    for (const std::string_view comma : {",", "，"}) {
      if (text.size() > comma.size() && text.ends_with(comma)) text.remove_suffix(comma.size());
    }
    break;
  }
  std::string result(text);
  for (const std::string_view separator : {"x", "X", "×", "，"}) {
    for (size_t at = 0; (at = result.find(separator, at)) != std::string::npos;) {
      result.replace(at, separator.size(), 1, ',');
    }
  }
  for (size_t at = 0; (at = result.find("**", at)) != std::string::npos;)
    result.replace(at, 2, 1, '^');
  // The sign in 1e+06 starts no term.
  for (size_t at = 1; (at = result.find("e+", at)) != std::string::npos; ++at) {
    if (is_digit(result[at - 1])) result.erase(at + 1, 1);
  }
  return result;
}

/// Multiplies `product` by one number or letter. Returns what is wrong with it, if anything.
Prose multiply(Term& product, std::string_view term) {
  if (term.empty()) {
    return tr("a dimension is missing (x separates dimensions, and is not a letter)",
              "缺少一个维度（x 用于分隔维度，不能用作字母）");
  }
  if (term.size() == 1 && is_letter(term[0])) {
    product.letters += term;
    return {};
  }
  if (const std::optional<int64_t> power = read_power(term)) {
    return multiply(product, std::to_string(*power));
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
      __builtin_mul_overflow(product.factor, number, &product.factor)) {
    return tr("a dimension overflows 64 bits", "某个维度超出了 64 位");
  }
  return {};
}

[[noreturn]] void refuse(std::string_view text, const Prose& cause) {
  throw BadInput(tr("bad shape '{}': {}; write it as 8,2048 or, with letters, m,2*n",
                    "形状“{}”有误：{}；请写成 8,2048，或用字母写成 m,2*n", text, cause));
}

/// `whole` is for the message.
Dimension parse_sum(std::string_view sum, std::string_view whole) {
  Dimension dimension;
  sum = trim(sum);
  do {
    Term product{sum.starts_with('-') ? -1 : 1};
    if (sum.starts_with('-') || (sum.starts_with('+') && !dimension.terms().empty()))
      sum.remove_prefix(1);
    const std::string_view factors = sum.substr(0, sum.find_first_of("+-"));
    for (const std::string_view factor : split(factors, '*')) {
      const Prose cause = multiply(product, trim(factor));
      if (!cause.empty()) refuse(whole, cause);
    }
    dimension.add(product);
    sum.remove_prefix(factors.size());
  } while (!sum.empty());
  return dimension;
}

[[noreturn]] void overflow() {
  throw BadInput(tr("a dimension overflows 64 bits", "有维度超出了 64 位的范围"));
}

}  // namespace

void Dimension::add(Term term) {
  const auto same = std::ranges::find(terms_, term.letters, &Term::letters);
  if (same == terms_.end()) {
    const auto number = std::ranges::find(terms_, "", &Term::letters);
    if (term.factor != 0) terms_.insert(number, std::move(term));
    return;
  }
  if (__builtin_add_overflow(same->factor, term.factor, &same->factor)) overflow();
  if (same->factor == 0) terms_.erase(same);
}

std::string Dimension::letters() const {
  std::string all;
  for (const Term& term : terms_) all += term.letters;
  return all;
}

std::optional<int64_t> Dimension::number() const {
  if (terms_.empty()) return 0;
  return terms_.front().letters.empty() ? std::optional(terms_.front().factor) : std::nullopt;
}

Dimension Dimension::with(const LetterValues& values) const {
  Dimension result;
  for (Term term : terms_) {
    std::erase_if(term.letters, [&](char letter) {
      const auto found = values.find(letter);
      if (found == values.end()) return false;
      if (__builtin_mul_overflow(term.factor, found->second, &term.factor)) overflow();
      return true;
    });
    result.add(std::move(term));
  }
  return result;
}

bool has_letter(std::string_view text) {
  const auto joins = [&](size_t at) {
    return at < text.size() && (is_letter(text[at]) || is_digit(text[at]) || text[at] == '.');
  };
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_letter(text[at]) && !joins(at - 1) && !joins(at + 1)) return true;
  }
  return false;
}

std::vector<Dimension> parse_numbers(std::string_view text) {
  const std::string list = normalised(trim(text));
  std::vector<Dimension> numbers;
  if (list.empty()) return numbers;
  for (const std::string_view sum : split(list, ',')) numbers.push_back(parse_sum(sum, text));
  return numbers;
}

bool is_letter(char c) {
  return c != 'x' && c != 'X' && ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'));
}

ShapePattern parse_shape_pattern(std::string_view text) {
  if (trim(text).empty())
    refuse(text, tr("it is empty ([] is a scalar)", "内容为空（标量写作 []）"));
  ShapePattern pattern = parse_numbers(text);
  for (const Dimension& dimension : pattern) {
    if (std::ranges::any_of(dimension.terms(), [](const Term& term) { return term.factor > 0; }) ||
        dimension.terms().empty())
      continue;
    refuse(text, tr("the dimension {} is negative", "维度 {} 是负数", to_text(dimension)));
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
  for (const int64_t dim : shape) pattern.emplace_back(dim);
  return pattern;
}

std::optional<Shape> fixed_shape(const ShapePattern& pattern) {
  Shape shape;
  for (const Dimension& dimension : pattern) {
    const std::optional<int64_t> number = dimension.number();
    if (!number) return std::nullopt;
    shape.push_back(*number);
  }
  return shape;
}

std::string to_text(const Dimension& dimension) {
  std::string text;
  for (const auto& [factor, letters] : dimension.terms()) {
    const std::string number = std::to_string(factor).substr(factor < 0 ? 1 : 0);
    std::vector<std::string> parts;
    if (number != "1" || letters.empty()) parts.push_back(number);
    for (const char letter : letters) parts.emplace_back(1, letter);
    text += (factor < 0 ? "-" : text.empty() ? "" : "+") + join(parts, "*");
  }
  return text.empty() ? "0" : text;
}

std::string to_text(const ShapePattern& pattern) {
  std::vector<std::string> dimensions;
  for (const Dimension& dimension : pattern) dimensions.push_back(to_text(dimension));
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
  const std::string_view last = dots == std::string_view::npos ? ends : trim(ends.substr(dots + 2));
  range.last = last.empty() ? std::max(range.first, kLargestSize)
                            : parse_integer("--dim n=LO..HI[:STEP]", last, 0);
  if (range.last < range.first) {
    throw BadInput(
        tr("--dim range '{}' ends before it starts", "--dim 的范围“{}”终点小于起点", text));
  }
  range.last -= (range.last - range.first) % range.step;
  return range;
}

}  // namespace tilewright
