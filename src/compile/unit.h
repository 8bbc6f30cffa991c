// What the compiler is given: rewritten copies of the user's files, and a few generated lines.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compile/sources.h"

namespace tilewright::compile {

/// All the text that goes into one shared object, and so all that its name in the cache depends on.
struct Unit {
  Side side = Side::Host;
  std::vector<std::pair<std::string, std::string>>
      files;                           ///< Names and texts. Each `.cpp` is compiled.
  std::vector<std::string> originals;  ///< The paths of the files that were copied.
  /// Only where a macro names an include, which the compiler must then find by itself.
  std::vector<std::string> search_path;
  std::string search_path_digest;
};

/// New text for single tokens.
using Edits = std::map<const Token*, std::string>;

/// Copies the files under the names that `copy_name` gives. Each copy keeps its original's path and
/// line numbers, and includes the other copies.
Unit copy_sources(const Sources& sources, const IncludeSet& code, Edits edits);

std::string copy_name(const IncludeSet& code, const SourceFile* file);

/// `#line`, with the path escaped.
std::string line_directive(const std::string& path, int line);

/// Lines for each compiled file, which lead the compiler's run-time checks to `handler`.
std::string fault_handlers(std::string_view handler);

}  // namespace tilewright::compile
