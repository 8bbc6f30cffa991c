#include "compile/duplicates.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "compile/diagnostics.h"

namespace tilewright::compile {
namespace {

struct Definition {
  std::string name;
  std::string identity;  ///< The same for two definitions of one thing.
  std::string body;
  Location location;
};

bool has_word(Tokens tokens, std::string_view words) {
  return std::ranges::any_of(tokens,
                             [&](const Token& one) { return matches_glob(words, one.text); });
}

/// Of the tokens before a `{`: whether they may start a function that other files can call.
bool is_external(Tokens head) {
  return !has_word(head,
                   "static inline template constexpr class struct union enum = __attribute__");
}

/// The functions at the scope of a named namespace.
void add_functions(const SourceFile& file, std::vector<Definition>& definitions) {
  const Tokens tokens = file.tokens;
  size_t start = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "{") {
      const Tokens head = tokens.subspan(start, at - start);
      const bool opens_scope =
          (head.size() > 1 && head[0] == "namespace") || (head.size() == 2 && head[0] == "extern");
      const size_t end = opens_scope ? at : closing(tokens, at);
      const auto open = std::find(head.begin(), head.end(), "(");
      if (!opens_scope && open != head.end() && open != head.begin() && is_external(head)) {
        const TokenRef name{&file, start + static_cast<size_t>(open - head.begin()) - 1};
        definitions.push_back({std::string(name.near(0)),
                               namespace_at(tokens, at) + spelling_of(head),
                               spelling_of(tokens.subspan(at, end - at)), name.location()});
      }
      at = end;
    } else if (tokens[at] != ";" && tokens[at] != "}" && tokens[at].directive == 0) {
      continue;
    }
    start = at + 1;
  }
}

void add_registrations(const SourceFile& file, const std::string& op,
                       std::vector<Definition>& definitions) {
  for (size_t at = 0; at < file.tokens.size(); ++at) {
    const TokenRef use{&file, at};
    if (use.near(2) != op ||
        !matches_glob("OP_ADD IMPL_OP_OPTILING IMPL_OP_INFERSHAPE", use.near(0)))
      continue;
    const std::string name = std::string(use.near(0)) + '(' + op + ')';
    // What it registers is defined elsewhere in its file, so two never count as alike.
    definitions.push_back({name, name, use.location().file, use.location()});
  }
}

}  // namespace

BadInput defined_twice(std::string_view name, const Location& first, const Location& second,
                       const std::string& dir) {
  return BadInput(
      tr("'{}' is defined twice, at {} and at {}. If one is a backup, move it out of the "
         "folder, or give it an ending such as .bak",
         "“{}”被定义了两次：{} 和 {}。如果其中一个是备份，请把它移出该目录，或改用 .bak 之类的后缀",
         name, place_of(first, dir), place_of(second, dir)));
}

void require_single_definitions(const std::vector<const SourceFile*>& files, const std::string& op,
                                const std::string& dir) {
  if (files.size() < 2) return;
  std::vector<Definition> definitions;
  for (const SourceFile* file : files) add_registrations(*file, op, definitions);
  for (const SourceFile* file : files) add_functions(*file, definitions);
  std::map<std::string_view, const Definition*> firsts;
  for (const Definition& one : definitions) {
    const Definition& first = *firsts.emplace(one.identity, &one).first->second;
    if (first.location.file != one.location.file && first.body != one.body) {
      throw defined_twice(one.name, first.location, one.location, dir);
    }
  }
}

}  // namespace tilewright::compile
