#include "contract/literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/text.h"

namespace tilewright::contract {
namespace {

using compile::Token;
using compile::Tokens;
using Is = Literal::Is;

/// Bound the stack and the time, whatever a file holds.
constexpr int kDeepestLiteral = 40;
constexpr int64_t kMostTokensVisited = 2'000'000;

bool opens(const Token& token) { return token == "(" || token == "{" || token == "["; }

bool is_whole(double number) { return std::abs(number) < 0x1p62 && number == std::floor(number); }

class Evaluator {
 public:
  explicit Evaluator(Tokens file) : file_(file) {}

  Literal value_of(Tokens tokens) {
    visited_ += std::ssize(tokens);
    if (tokens.empty() || depth_ == kDeepestLiteral || visited_ > kMostTokensVisited) return {};
    ++depth_;
    Literal value = read(tokens);
    --depth_;
    return value;
  }

 private:
  Literal read(Tokens tokens) {
    const size_t size = tokens.size();
    // "1e-5" is three tokens.
    const std::string spelling = size <= 4 ? compile::spelling_of(tokens) : "";
    char* end = nullptr;
    const double number = std::strtod(spelling.c_str(), &end);
    const bool has_digit = spelling.find_first_of("0123456789") != std::string::npos;
    if (has_digit && std::string_view(end).find_first_not_of("fFuUlL") == std::string_view::npos)
      return {Is::Number, number};
    for (const std::string_view operators : {"+-", "*/"}) {
      if (const size_t at = last_operator(tokens, operators); at != 0)
        return arithmetic(tokens, at);
    }
    if (tokens[0] == "&" || tokens[0] == "*") return value_of(tokens.subspan(1));
    if (tokens[0] == "-") {
      const Literal inner = value_of(tokens.subspan(1));
      return inner.is == Is::Number ? Literal{Is::Number, -inner.number} : Literal{};
    }
    if (size > 4 && tokens[size - 4] == ".") {
      Literal object = value_of(tokens.first(size - 4));
      if (tokens[size - 3] == "data") return object;
      return tokens[size - 3] == "size" && object.is == Is::List
                 ? Literal{Is::Number, static_cast<double>(object.items.size())}
                 : Literal{};
    }
    const size_t open = std::ranges::find_if(tokens, opens) - tokens.begin();
    if (open == size) return named(tokens.back());
    const size_t close = compile::closing(tokens, open);
    if (close + 1 < size) return open == 0 ? value_of(tokens.subspan(close + 1)) : Literal{};
    return close == size ? Literal{} : bracketed(tokens, open);
  }

  static size_t last_operator(Tokens tokens, std::string_view operators) {
    size_t found = 0;
    for (size_t at = 0; at + 1 < tokens.size(); ++at) {
      if (opens(tokens[at])) at = compile::closing(tokens, at);
      if (at == 0 || at + 1 >= tokens.size() || tokens[at].text.size() != 1) continue;
      const bool follows_operand = tokens[at - 1].text.find_first_of("+-*/") != 0;
      if (follows_operand && tokens[at + 1] != ">" &&
          operators.find(tokens[at].text) != std::string_view::npos)
        found = at;
    }
    return found;
  }

  Literal arithmetic(Tokens tokens, size_t at) {
    const Literal left = value_of(tokens.first(at));
    const Literal right = value_of(tokens.subspan(at + 1));
    if (left.is != Is::Number || right.is != Is::Number) return {};
    const double a = left.number;
    const double b = right.number;
    return {Is::Number, tokens[at] == "+"   ? a + b
                        : tokens[at] == "-" ? a - b
                        : tokens[at] == "*" ? a * b
                                            : a / b};
  }

  Literal bracketed(Tokens tokens, size_t open) {
    const Tokens inside = tokens.subspan(open + 1, tokens.size() - open - 2);
    Literal list{Is::List};
    for (const Tokens item : compile::split_at_commas(inside)) list.items.push_back(value_of(item));
    if (open > 0 && tokens[open] == "[") {
      const bool indexes =
          list[0].is == Is::Number && list[0].number >= 0 && is_whole(list[0].number);
      return indexes ? value_of(tokens.first(open))[static_cast<size_t>(list[0].number)]
                     : Literal{};
    }
    if (tokens[open] != "(" || list.items.empty()) return list;
    const bool wraps = open > 0 && tokens[open - 1].text.starts_with("aclCreate");
    return wraps || (list.items.size() == 1 && inside.back() != ",") ? list.items.front() : list;
  }

  Literal named(const Token& name) {
    const std::string_view text = name.text;
    if (text.size() >= 2 && (text[0] == '"' || text[0] == '\''))
      return {Is::Word, 0, std::string(text.substr(1, text.size() - 2))};
    if (!name.is_name()) return {};
    if (text == "true" || text == "True") return {Is::Number, 1};
    if (text == "false" || text == "False") return {Is::Number, 0};
    for (size_t at = &name - file_.data(); at-- > 1 && ++visited_ <= kMostTokensVisited;) {
      if (file_[at] != text) continue;
      if (std::optional<Literal> value = defined_at(at)) return std::move(*value);
    }
    return {Is::Word, 0, std::string(text)};
  }

  std::optional<Literal> defined_at(size_t at) {
    const Token& before = file_[at - 1];
    if (before == "&" && compile::text_at(file_, at + 1) == ")") return created_tensor(at + 1);
    const bool declared = before.is_name() || before == ">" || before == "*";
    size_t start = at + 1;
    if (declared && compile::text_at(file_, start) == "[")
      start = compile::closing(file_, start) + 1;
    const std::string_view next = compile::text_at(file_, start);
    if (before == "define") {
      size_t end = start;
      while (end < file_.size() && file_[end].directive == before.directive) ++end;
      return value_of(file_.subspan(start, end - start));
    }
    const bool assigned = next == "=" && compile::text_at(file_, start + 1) != "=";
    if (!assigned && (!declared || (next != "{" && next != "("))) return std::nullopt;
    start += assigned ? 1 : 0;
    size_t end = start;
    for (; end < file_.size() && file_[end] != ";" && file_[end] != ","; ++end) {
      if (opens(file_[end])) end = compile::closing(file_, end);
    }
    Literal value = value_of(file_.subspan(start, std::min(end, file_.size()) - start));
    // std::vector<T> values(count, value)
    if (next == "(" && value.is == Is::List && value.items.size() == 2 && value[1].is != Is::List)
      value.items.erase(value.items.begin());
    return value;
  }

  /// CreateAclTensor(values, shape, &address, type, &tensor), which the vendor's examples define.
  std::optional<Literal> created_tensor(size_t close) {
    size_t name = close;
    while (name > 0 && file_[name] != ";" && !file_[name].text.starts_with("CreateAclTensor"))
      --name;
    size_t open = name;
    while (open < close && file_[open] != "(") ++open;
    const std::vector<Tokens> arguments =
        open > 0 ? compile::arguments_of(file_, open - 1) : std::vector<Tokens>{};
    if (file_[name] == ";" || arguments.size() < 4) return std::nullopt;
    return Literal{Is::AclTensor,
                   0,
                   "",
                   {value_of(arguments[0]), value_of(arguments[1]),
                    value_of(arguments[arguments.size() - 2])}};
  }

  Tokens file_;
  int depth_ = 0;
  int64_t visited_ = 0;
};

}  // namespace

const Literal& Literal::operator[](size_t index) const {
  static const Literal kUnknown;
  return index < items.size() ? items[index] : kUnknown;
}

std::optional<Shape> Literal::whole_numbers() const {
  if (is != Is::List) return std::nullopt;
  Shape numbers;
  for (const Literal& item : items) {
    if (item.is != Is::Number || !is_whole(item.number)) return std::nullopt;
    numbers.push_back(static_cast<int64_t>(item.number));
  }
  return numbers;
}

std::optional<std::string> Literal::text() const {
  if (is == Is::Word) return word;
  if (is == Is::Number)
    return is_whole(number) ? std::to_string(static_cast<int64_t>(number))
                            : fmt::format("{}", number);
  if (is != Is::List) return std::nullopt;
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const Literal& item : items) parts.push_back(item.text().value_or("?"));
  return '[' + join(parts, ",") + ']';
}

Literal evaluate(Tokens file, Tokens expression) { return Evaluator(file).value_of(expression); }

}  // namespace tilewright::contract
