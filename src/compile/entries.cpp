#include "compile/entries.h"

namespace tilewright::compile {

std::vector<TokenRef> entries_in(const IncludeSet& code) {
  std::vector<TokenRef> entries;
  for (TokenRef name : code.find("__global__")) {
    constexpr int kMostQualifiers = 16;
    for (int i = 0; i < kMostQualifiers && name.near(1) != ";"; ++i) {
      ++name.at;
      if (name.near(0).starts_with("__") || name.near(0) == "(" || name.near(0) == ")") continue;
      if (name.near(1) != "(" && name.near(1) != "<") continue;
      entries.push_back(name);
      break;
    }
  }
  return entries;
}

Tokens template_parameters(const TokenRef& entry) {
  const Tokens tokens = entry.file->tokens;
  size_t start = entry.at;
  while (start > 0 && tokens[start] != "template" && tokens[start] != ";" && tokens[start] != "}")
    --start;
  if (tokens[start] != "template" || tokens[start + 1] != "<") return {};
  size_t end = entry.at;
  while (end > start + 2 && tokens[end] != ">") --end;
  return tokens.subspan(start + 2, end - start - 2);
}

bool is_definition(const TokenRef& entry) {
  return text_at(entry.file->tokens, closing(entry.file->tokens, entry.at + 1) + 1) != ";";
}

}  // namespace tilewright::compile
