#include "compile/program_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace tilewright::compile {
namespace {

constexpr std::string_view kStatementWords = "return else do";

bool is_three(Tokens tokens, size_t at, std::string_view text) {
  return text_at(tokens, at) == text && text_at(tokens, at + 1) == text &&
         text_at(tokens, at + 2) == text;
}

/// The bracket that opens the `)`, `]` or `>` at `close`.
size_t opening_of(Tokens tokens, size_t close) {
  const std::string_view right = tokens[close].text;
  const std::string_view left = right == ")" ? "(" : right == "]" ? "[" : "<";
  int depth = 0;
  for (size_t at = close; at > 0; --at) {
    if (right == ">" && tokens[at] == ")") at = opening_of(tokens, at);
    depth += tokens[at] == right ? 1 : tokens[at] == left ? -1 : 0;
    if (depth == 0 || at == 0) return at;
  }
  return 0;
}

/// The first token of `a::b<c>`, `table[i]` or `(*pointer)`, given its last.
size_t callee_start(Tokens tokens, size_t last) {
  if (tokens[last] == ")") return opening_of(tokens, last);
  size_t at = last;
  if (tokens[at] == ">" || tokens[at] == "]") at = std::max<size_t>(opening_of(tokens, at), 1) - 1;
  if (at < 2 || (tokens[at - 1] != "::" && tokens[at - 1] != ".")) return at;
  const Token& scope = tokens[at - 2];
  const bool scoped = scope.is_name() && !matches_glob(kStatementWords, scope.text);
  return scoped ? callee_start(tokens, at - 2) : at - 1;
}

std::string site_note(std::string_view variable) {
  return fmt::format("tw_called_at(::tilewright::Site::here(), {})",
                     variable.empty() ? "nullptr" : string_literal(variable));
}

/// The `x` of `(void**)&x`, `reinterpret_cast<void**>(&x)` or `x.pointer`.
std::string variable_in(Tokens argument) {
  const auto address = std::find(argument.begin(), argument.end(), "&");
  size_t first = address == argument.end() ? 0 : address - argument.begin() + 1;
  if (address == argument.end()) {
    const auto star = std::find(argument.rbegin(), argument.rend(), "*");
    first = argument.rend() - star;
  }
  while (first < argument.size() && !argument[first].is_name()) ++first;
  size_t end = first;
  while (end < argument.size() && argument[end] != ")") {
    end = argument[end] == "[" || argument[end] == "(" ? closing(argument, end) + 1 : end + 1;
  }
  return spelling_of(argument.subspan(first, std::min(end, argument.size()) - first));
}

/// The `x` of `auto* x = (uint8_t*)GmAlloc(...)`.
std::string variable_assigned(Tokens tokens, size_t call) {
  for (size_t at = call; at > 1 && tokens[at] != ";" && tokens[at] != "{"; --at) {
    if (tokens[at] == "=" && tokens[at - 1].is_name()) return std::string(tokens[at - 1].text);
  }
  return "";
}

}  // namespace

std::string& edit_of(Edits& edits, const Token& token) {
  return edits.try_emplace(&token, token.text).first->second;
}

bool is_called(Tokens tokens, size_t at) {
  const size_t start = callee_start(tokens, at);
  if (start == 0 || text_at(tokens, at + 1) != "(") return false;
  const Token& before = tokens[start - 1];
  if (before.is_name()) return matches_glob(kStatementWords, before.text);
  return before != "*" && (before != ">" || text_at(tokens, start - 2) != "-");
}

void rewrite_launches(Tokens tokens, Edits& edits) {
  for (size_t open = 1; open < tokens.size(); ++open) {
    if (!is_three(tokens, open, "<") || tokens[open - 1] == "operator") continue;
    size_t close = open + 3;
    while (close < tokens.size() && tokens[close] != ";" &&
           !(is_three(tokens, close, ">") && text_at(tokens, close + 3) == "(")) {
      ++close;
    }
    const size_t end = closing(tokens, close + 3);
    // The compiler says what is wrong with it.
    if (text_at(tokens, close) != ">" || end >= tokens.size()) continue;
    for (size_t at = open; at < close + 3; ++at) edits[&tokens[at]] = "";
    edit_of(edits, tokens[callee_start(tokens, open - 1)])
        .insert(0, fmt::format("({}, ::tilewright::program::configure({}), ", site_note(""),
                               spelling_of(tokens.subspan(open + 3, close - open - 3))));
    edit_of(edits, tokens[end]) += ')';
    open = close;
  }
}

void note_call_sites(Tokens tokens, Edits& edits) {
  for (size_t at = 1; at < tokens.size(); ++at) {
    const std::string_view name = tokens[at].text;
    const bool of_cpu_mode = name == "GmAlloc" || name == "GmFree";
    if ((!name.starts_with("aclrt") && !of_cpu_mode) || !is_called(tokens, at)) continue;
    const std::vector<Tokens> arguments = arguments_of(tokens, at);
    // These are types, which a cast may name as if it called them.
    if (matches_glob("aclrtStream aclrtEvent aclrtContext aclrt*Kind aclrt*Policy", name)) continue;
    std::string variable;
    if (name.starts_with("aclrtMalloc") && !arguments.empty()) variable = variable_in(arguments[0]);
    if (name == "GmAlloc") variable = variable_assigned(tokens, at);
    const size_t end = closing(tokens, at + 1);
    if (end >= tokens.size()) continue;
    edit_of(edits, tokens[callee_start(tokens, at)]).insert(0, '(' + site_note(variable) + ", ");
    edit_of(edits, tokens[end]) += ')';
  }
}

void place_ub_arrays(Tokens tokens, Edits& edits) {
  int line = 0;
  int rank = 0;
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at] != "__ubuf__") continue;
    size_t start = at;
    while (start > 0 && tokens[start - 1].is_name()) --start;
    if (start == 0 || !matches_glob("; { }", tokens[start - 1].text)) continue;
    // Each declarator of the statement that is a name with its lengths, and nothing else.
    for (size_t name = at + 1; name < tokens.size() && tokens[name] != ";"; ++name) {
      if (matches_glob("[*] ( = { &", tokens[name].text)) break;
      if (!tokens[name].is_name() || text_at(tokens, name + 1) != "[") continue;
      size_t end = name + 1;
      while (text_at(tokens, end) == "[") end = closing(tokens, end) + 1;
      if (text_at(tokens, end) != ";" && text_at(tokens, end) != ",") break;
      rank = std::exchange(line, tokens[end].line) == tokens[end].line ? rank + 1 : 0;
      edits[&tokens[name]] = fmt::format("(&{})", tokens[name].text);
      edit_of(edits, tokens[end - 1]) +=
          fmt::format(" = ::tilewright::program::UbArray{{{}, ::tilewright::Site::here()}}", rank);
      name = end - 1;
    }
  }
}

}  // namespace tilewright::compile
