// Finds a host program in a file or a folder: its sources, its macros and its chip.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/signature.h"
#include "programs/instructions.h"

namespace tilewright::programs {

struct ProgramLayout {
  std::string name;
  /// Its folder is as the user gave it. Its first source has `main`.
  ProjectOptions project;
  std::string soc;
  std::string soc_file;  ///< The file that chose the chip. Empty if the user did, or nothing.
  std::string home;      ///< The absolute folder that has its scripts and its data.
  Instructions instructions;
  Variables variables;                       ///< Of its build files, and its macros.
  std::set<std::string, std::less<>> names;  ///< In its code, under any condition.
  std::set<std::string> fixed_macros;        ///< Those that its code defines, whatever -D says.
  bool reads_above = false;                  ///< It names a path that starts with "../".

  /// Whether it is the online judge's template.
  [[nodiscard]] bool has_run_kernel() const {
    return names.contains("run_kernel") && names.contains("TensorGroupInfo");
  }
};

/// Cheap. False for a folder that is plainly an operator's, or that does not exist.
bool may_be_program(const std::string& path);

/// `path` itself, or the folder of the file.
std::string folder_of_target(const std::string& path);

/// `given` has the user's -D and -I, and `soc` is the user's chip, if any. Absent if there is no
/// program. Throws BadInput if there are several, or if the build files need a value.
std::optional<ProgramLayout> find_host_program(const std::string& path, const ProjectOptions& given,
                                               const std::string& soc);

/// Whether the file defines `main`.
bool defines_main(const std::string& path);

}  // namespace tilewright::programs
