#include "compile/tokens.h"

#include <algorithm>

namespace tilewright::compile {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// The length up to and with the first `end` from `from` on, or all of it.
size_t through(std::string_view rest, std::string_view end, size_t from) {
  const size_t at = rest.find(end, from);
  return at == std::string_view::npos ? rest.size() : at + end.size();
}

size_t splice_length(std::string_view rest) {
  return rest.starts_with("\\\n") ? 2 : rest.starts_with("\\\r\n") ? 3 : 0;
}

/// Of white space or a comment, but not of the line break that ends a directive.
size_t blank_length(std::string_view rest) {
  if (rest.starts_with("/*")) return through(rest, "*/", 2);
  if (rest.starts_with("//")) {
    size_t at = 2;
    while (at < rest.size() && rest[at] != '\n')
      at += std::max<size_t>(1, splice_length(rest.substr(at)));
    return at;
  }
  return rest[0] != '\n' && static_cast<unsigned char>(rest[0]) <= ' ' ? 1 : splice_length(rest);
}

/// An unmatched quote ends with its line.
size_t quoted_length(std::string_view rest, char end) {
  size_t at = 1;
  while (at < rest.size() && rest[at] != end && rest[at] != '\n') at += rest[at] == '\\' ? 2 : 1;
  return at < rest.size() && rest[at] == end ? at + 1 : std::min(at, rest.size());
}

size_t token_length(std::string_view rest, bool names_header) {
  if (rest[0] == '"' || rest[0] == '\'') return quoted_length(rest, rest[0]);
  if (rest[0] == '<' && names_header) return quoted_length(rest, '>');
  if (rest.starts_with("R\"")) {
    const std::string end = ")" + std::string(rest.substr(2, rest.find('(') - 2)) + '"';
    return through(rest, end, 2);
  }
  if (!is_word(rest[0])) return rest.starts_with("::") ? 2 : 1;
  const bool number = is_digit(rest[0]);
  size_t at = 1;
  while (at < rest.size() &&
         (is_word(rest[at]) || (number && (rest[at] == '\'' || rest[at] == '.'))))
    ++at;
  return at;
}

std::vector<Token> without_disabled(const std::vector<Token>& tokens) {
  std::vector<Token> kept;
  kept.reserve(tokens.size());
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool starts =
        tokens[i].directive != 0 && (i == 0 || tokens[i - 1].directive != tokens[i].directive);
    const std::string_view name = starts ? text_at(tokens, i + 1) : "";
    if (depth == 0 && name == "if" && text_at(tokens, i + 2) == "0") {
      depth = i + 3 < tokens.size() && tokens[i + 3].directive == tokens[i].directive ? 0 : 1;
    } else if (depth > 0 && name.starts_with("if")) {
      ++depth;
    } else if (depth > 0 && (name == "endif" || (depth == 1 && name.starts_with("el")))) {
      --depth;
    }
    if (depth == 0) kept.push_back(tokens[i]);
  }
  return kept;
}

int nesting_of(std::string_view text) {
  if (text == "(" || text == "[" || text == "{") return 1;
  return text == ")" || text == "]" || text == "}" ? -1 : 0;
}

}  // namespace

bool Token::is_name() const { return is_word(text.front()) && !is_digit(text.front()); }

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  int line = 1;
  int directive = 0;
  bool line_start = true;
  while (!text.empty()) {
    size_t length = blank_length(text);
    if (text[0] == '\n') {
      length = 1;
      directive = 0;
      line_start = true;
    } else if (length == 0) {
      const bool names_header = directive != 0 && tokens.back() == "include";
      if (line_start && text[0] == '#') directive = line;
      line_start = false;
      length = token_length(text, names_header);
      tokens.push_back({text.substr(0, length), line, directive});
    }
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(length);
  }
  return without_disabled(tokens);
}

std::string_view text_at(Tokens tokens, size_t at) {
  return at < tokens.size() ? tokens[at].text : "";
}

size_t closing(Tokens tokens, size_t open) {
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    depth += nesting_of(tokens[i].text);
    if (depth <= 0) return i;
  }
  return tokens.size();
}

std::vector<Tokens> split_at_commas(Tokens tokens) {
  std::vector<Tokens> parts;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= tokens.size(); ++i) {
    depth += nesting_of(text_at(tokens, i));
    if (i < tokens.size() && (depth != 0 || tokens[i] != ",")) continue;
    if (i > start) parts.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  return parts;
}

std::vector<Tokens> arguments_of(Tokens tokens, size_t at) {
  if (text_at(tokens, at + 1) != "(") return {};
  return split_at_commas(tokens.subspan(at + 2, closing(tokens, at + 1) - at - 2));
}

std::string spelling_of(Tokens tokens) {
  std::string text;
  const char* end = nullptr;
  for (const Token& token : tokens) {
    if (end != nullptr && end != token.text.data()) text += ' ';
    text += token.text;
    end = token.text.data() + token.text.size();
  }
  return text;
}

std::string namespace_at(Tokens tokens, size_t at) {
  std::string path;
  for (size_t i = 0; i < at; ++i) {
    if (tokens[i] != "namespace" || tokens[i].directive != 0) continue;
    size_t open = i + 1;
    while (open < at && (tokens[open].is_name() || tokens[open] == "::")) ++open;
    if (open > i + 1 && open < at && tokens[open] == "{" && closing(tokens, open) > at) {
      path += spelling_of(tokens.subspan(i + 1, open - i - 1)) + "::";
    }
  }
  return path;
}

}  // namespace tilewright::compile
