// Just enough of C++'s lexical structure to find names in a source file without compiling it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright::compile {

/// A name, a number, a literal, an include's `<name>`, `::`, or one other character.
struct Token {
  std::string_view text;
  int line = 0;
  int directive = 0;  ///< The line on which its preprocessor directive starts, or 0.

  bool operator==(std::string_view other) const { return text == other; }
  [[nodiscard]] bool is_name() const;
};

using Tokens = std::span<const Token>;

/// Leaves out comments, and what `#if 0` disables. The tokens point into `text`.
std::vector<Token> tokenize(std::string_view text);

/// The text of token `at`, or nothing if there is no such token.
std::string_view text_at(Tokens tokens, size_t at);

/// The index of the bracket that closes the one at `open`, or the number of tokens.
size_t closing(Tokens tokens, size_t open);

/// Splits at the commas that are outside brackets.
std::vector<Tokens> split_at_commas(Tokens tokens);

/// The arguments that follow the name at `at`. None if no parenthesis does.
std::vector<Tokens> arguments_of(Tokens tokens, size_t at);

/// The tokens as one line of source.
std::string spelling_of(Tokens tokens);

/// "a::b::" for a token inside those namespaces.
std::string namespace_at(Tokens tokens, size_t at);

}  // namespace tilewright::compile
