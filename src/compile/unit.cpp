#include "compile/unit.h"

#include <fmt/core.h>

#include <algorithm>

#include "compile/device_macros.h"

namespace tilewright::compile {
namespace {

bool has_computed_include(const IncludeSet& code) {
  return code.has("__has_include") || code.has("include_next") ||
         std::ranges::any_of(code.find("include"), [](const TokenRef& include) {
           return include.near(-1) == "#" && !include.near(1).starts_with('"') &&
                  !include.near(1).starts_with('<');
         });
}

std::string copy_name(const IncludeSet& code, const SourceFile* file) {
  return fmt::format("copy-{}.h", std::ranges::find(code.files(), file) - code.files().begin());
}

/// What to include for one of our headers. A kernel may take one of the host's, in which DT_FLOAT
/// and its like are enumerators, so there the macros of those names are hidden meanwhile.
std::string reference_to(const std::string& ours, Unit& unit) {
  if (unit.side != Side::Kernel || ours == "kernel_operator.h" || ours.ends_with("/prelude.h")) {
    return '<' + ours + '>';
  }
  std::string before;
  std::string after;
  for (const auto& [name, number] : numbered_macros()) {
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  const std::string name = fmt::format("ours-{}.h", unit.files.size());
  unit.files.emplace_back(name, fmt::format("{}#include <{}>\n{}", before, ours, after));
  return '"' + name + '"';
}

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool plain = c >= ' ' && c < 0x7F && c != '"' && c != '\\' && c != '?';
    literal += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return literal + '"';
}

std::string line_directive(const Location& location) {
  return fmt::format("#line {} {}\n", location.line, string_literal(location.file));
}

std::string include_of(const IncludeSet& code, const SourceFile* file) {
  return fmt::format("#include \"{}\"\n", copy_name(code, file));
}

std::string fault_handlers(std::string_view handler) {
  return fmt::format(
      "#define TILEWRIGHT_ON_FAULT ::tilewright::entry::{}\n#include "
      "<tilewright_entry/code_faults.h>\n",
      handler);
}

std::string edited(const SourceFile& file, const Edits& edits) {
  std::string text;
  const char* copied = file.text.data();
  for (const auto& [token, replacement] : edits) {
    text.append(copied, token->text.data()).append(replacement);
    copied = token->text.data() + token->text.size();
  }
  return text.append(copied, file.text.data() + file.text.size()) + '\n';
}

std::vector<std::string> own_files(const Sources& sources, const IncludeSet& code) {
  std::vector<std::string> paths;
  for (const SourceFile* file : code.files()) paths.push_back(file->path);
  if (!has_computed_include(code)) return paths;
  for (const std::string& folder : sources.search_path()) {
    for (std::string& path : sources.snapshot().files_below(folder))
      paths.push_back(std::move(path));
  }
  return paths;
}

Unit copy_sources(const Sources& sources, const IncludeSet& code) {
  Unit unit{sources.side(), {}, own_files(sources, code)};
  std::string start;
  if (!sources.defines().empty()) {
    unit.files.emplace_back("defines.h", "#pragma once\n" + sources.defines());
    start = "#include \"defines.h\"\n";
  }
  for (const SourceFile* file : code.files()) {
    Edits edits;
    for (const Include& include : file->includes) {
      edits[&file->tokens[include.token]] = include.file != nullptr
                                                ? '"' + copy_name(code, include.file) + '"'
                                                : reference_to(include.ours, unit);
    }
    // On the device these macros declare nothing, so their header often has no guard.
    const bool declares_keys = std::find(file->tokens.begin(), file->tokens.end(),
                                         "ASCENDC_TPL_ARGS_DECL") != file->tokens.end();
    unit.files.emplace_back(copy_name(code, file), (declares_keys ? "#pragma once\n" : "") + start +
                                                       line_directive({file->path, 1}) +
                                                       edited(*file, edits));
  }
  if (!has_computed_include(code)) return unit;
  unit.search_path = sources.search_path();
  unit.outside_digest = sources.digest_of_unchanged(unit.originals);
  return unit;
}

}  // namespace tilewright::compile
