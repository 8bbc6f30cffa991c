// What a program's CMake files say about its sources, macros and chip. CMake is not run.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/cmake_syntax.h"

namespace tilewright::programs {

/// Paths are absolute.
struct BuildTarget {
  std::string name;
  bool executable = false;
  std::vector<std::string> sources;
  std::vector<std::string> defines;
  std::vector<std::string> include_dirs;
  std::string chip;  ///< As written: "dav-2201" or "Ascend910B1".
};

struct BuildFiles {
  std::vector<BuildTarget> targets;
  BuildTarget common;               ///< What holds for every target.
  Variables variables;              ///< At the end.
  std::set<std::string> mentioned;  ///< Every word and variable in the commands.
  std::set<std::string> unset;      ///< Variables with no value, from which a macro takes its own.
  /// A fatal error whose condition names a given variable, by that variable.
  Variables objections;
};

/// Reads `dir`/CMakeLists.txt, and the files below `dir` that it brings in. `given` are as CMake's
/// own -D. Loops and functions are left out.
BuildFiles read_build_files(const std::string& dir, const Variables& given);

bool is_source_file(std::string_view path);

/// The paths that match, sorted.
std::vector<std::string> paths_matching(const std::string& pattern);

}  // namespace tilewright::programs
