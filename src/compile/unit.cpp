#include "compile/unit.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.h"
#include "compile/digest.h"

namespace tilewright::compile {
namespace {

std::string edited(const SourceFile& file, const Edits& edits) {
  // On the device these macros declare nothing, so their header often has no guard.
  const bool declares_keys = std::find(file.tokens.begin(), file.tokens.end(),
                                       "ASCENDC_TPL_ARGS_DECL") != file.tokens.end();
  std::string text = (declares_keys ? "#pragma once\n" : "") + line_directive(file.path, 1);
  const char* copied = file.text.data();
  for (const Token& token : file.tokens) {
    const auto edit = edits.find(&token);
    if (edit == edits.end()) continue;
    text.append(copied, token.text.data()).append(edit->second);
    copied = token.text.data() + token.text.size();
  }
  return text.append(copied, file.text.data() + file.text.size()) + '\n';
}

bool has_computed_include(const IncludeSet& code) {
  return code.has("__has_include") || code.has("include_next") ||
         std::ranges::any_of(code.find("include"), [](const TokenRef& include) {
           return include.near(-1) == "#" && !include.near(1).starts_with('"') &&
                  !include.near(1).starts_with('<');
         });
}

}  // namespace

std::string line_directive(const std::string& path, int line) {
  std::string text = fmt::format("#line {} \"", line);
  for (const unsigned char c : path) {
    const bool plain = c >= ' ' && c < 0x7F && c != '"' && c != '\\' && c != '?';
    text += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return text + "\"\n";
}

std::string copy_name(const IncludeSet& code, const SourceFile* file) {
  return fmt::format("copy-{}.h", std::ranges::find(code.files(), file) - code.files().begin());
}

std::string fault_handlers(std::string_view handler) {
  return fmt::format(
      "#define TILEWRIGHT_ON_FAULT ::tilewright::entry::{}\n#include "
      "<tilewright_entry/code_faults.h>\n",
      handler);
}

Unit copy_sources(const Sources& sources, const IncludeSet& code, Edits edits) {
  Unit unit{sources.side()};
  for (const SourceFile* file : code.files()) {
    for (const Include& include : file->includes) {
      edits[&file->tokens[include.token]] = include.file != nullptr
                                                ? '"' + copy_name(code, include.file) + '"'
                                                : '<' + include.ours + '>';
    }
    unit.files.emplace_back(copy_name(code, file), edited(*file, edits));
    unit.originals.push_back(file->path);
  }
  if (!has_computed_include(code)) return unit;
  unit.search_path = sources.search_path();
  for (const std::string& folder : unit.search_path) {
    for (const std::string& path : files_below(folder))
      unit.search_path_digest += path + digest_of_file(path);
  }
  return unit;
}

}  // namespace tilewright::compile
