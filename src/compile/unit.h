// What the compiler is given: rewritten copies of the user's files, and a few generated lines.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compile/sources.h"

namespace tilewright::compile {

/// All the text of one run of the compiler, and so all that its name in the cache depends on.
struct Unit {
  Side side = Side::Host;
  std::vector<std::pair<std::string, std::string>>
      files;                           ///< Names and texts. Each `.cpp` is compiled.
  std::vector<std::string> originals;  ///< The paths of the user's files that it stands for.
  /// Only where a macro names an include, which the compiler must then find by itself.
  std::vector<std::string> search_path;
  std::string outside_digest;  ///< Of the files that the compiler finds by itself.
};

/// New text for single tokens of one file.
using Edits = std::map<const Token*, std::string>;

std::string edited(const SourceFile& file, const Edits& edits);

/// Each copy keeps its original's path and line numbers, and includes the other copies.
Unit copy_sources(const Sources& sources, const IncludeSet& code);

/// The line that includes the copy of `file`.
std::string include_of(const IncludeSet& code, const SourceFile* file);

/// The paths of all the user's files that compiling `code` may read.
std::vector<std::string> own_files(const Sources& sources, const IncludeSet& code);

/// `text` in quotes, as C++ reads it.
std::string string_literal(std::string_view text);

std::string line_directive(const Location& location);

/// Lines for each compiled file, which lead the compiler's run-time checks to `handler`.
std::string fault_handlers(std::string_view handler);

}  // namespace tilewright::compile
