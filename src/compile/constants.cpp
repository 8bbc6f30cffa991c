// Reads tiling keys and array lengths, which are numbers or simple sums of named constants.
#include <cstdlib>

#include "compile/sources.h"

namespace tilewright::compile {
namespace {

using Value = std::optional<uint64_t>;

/// What follows `#define NAME`, `const T NAME =` or an enumerator's `NAME =`.
Tokens definition_at(const TokenRef& use) {
  const Tokens tokens = use.file->tokens;
  size_t end = use.at + 1;
  if (use.near(-1) == "define") {
    while (end < tokens.size() && tokens[end].directive == tokens[use.at].directive) ++end;
    return tokens.subspan(use.at + 1, end - use.at - 1);
  }
  const bool constant = use.near(-2).starts_with("const") || use.near(-1).starts_with("const") ||
                        use.near(-1) == "," || use.near(-1) == "{";
  if (!constant || use.near(1) != "=" || use.near(2) == "=") return {};
  while (end < tokens.size() && tokens[end] != ";" && tokens[end] != "," && tokens[end] != "}")
    ++end;
  return tokens.subspan(use.at + 2, end - use.at - 2);
}

Value number_in(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '\'');
  char* end = nullptr;
  const bool binary = digits.starts_with("0b");
  const uint64_t value = std::strtoull(digits.c_str() + (binary ? 2 : 0), &end, binary ? 2 : 0);
  const bool whole = std::string_view(end).find_first_not_of("uUlL") == std::string_view::npos;
  return whole && end != digits.c_str() ? Value(value) : std::nullopt;
}

/// The last of these operators that is outside brackets, or 0.
size_t last_operator(Tokens tokens, std::string_view operators) {
  size_t last = 0;
  for (size_t i = 0; i < tokens.size(); i = closing(tokens, i) + 1) {
    if (operators.find(tokens[i].text) != std::string_view::npos) last = i;
  }
  return last;
}

Value apply(char operation, Value left, Value right) {
  if (!left || !right) return {};
  if (operation == '/') return *right == 0 ? std::nullopt : Value(*left / *right);
  return operation == '*' ? *left * *right : operation == '+' ? *left + *right : *left - *right;
}

Value value_of(const IncludeSet& code, Tokens tokens, int depth) {
  constexpr int kMostDepth = 12;
  if (tokens.empty() || depth > kMostDepth) return {};
  for (const std::string_view operators : {"+-", "*/"}) {
    if (const size_t at = last_operator(tokens, operators); at != 0) {
      return apply(tokens[at].text[0], value_of(code, tokens.first(at), depth + 1),
                   value_of(code, tokens.subspan(at + 1), depth + 1));
    }
  }
  if (tokens[0] == "(" && closing(tokens, 0) + 1 == tokens.size()) {
    return value_of(code, tokens.subspan(1, tokens.size() - 2), depth + 1);
  }
  if (text_at(tokens, 1) == "::") return value_of(code, tokens.subspan(2), depth + 1);
  if (tokens.size() != 1) return {};
  if (!tokens[0].is_name()) return number_in(tokens[0].text);
  for (const TokenRef& use : code.find(tokens[0].text)) {
    if (const Tokens body = definition_at(use); !body.empty())
      return value_of(code, body, depth + 1);
  }
  return {};
}

}  // namespace

std::optional<uint64_t> IncludeSet::evaluate(Tokens expression) const {
  return value_of(*this, expression, 0);
}

}  // namespace tilewright::compile
