// Finds one operator's files in a project folder, in the msopgen or the open-repository layout.
#pragma once

#include <string>
#include <vector>

#include "project/project.h"
#include "project/sources.h"

namespace tilewright::project {

struct Layout {
  std::string op;  ///< As in OP_ADD.
  std::vector<const SourceFile*> host_files;
  Closure host;
  Mention entry;  ///< The name of the kernel's entry function.
  const SourceFile* kernel_file = nullptr;
  Closure kernel;
  SourcePosition tiling_function;
};

/// Throws BadInput if the folder holds no operator, or several and `options` names none of them.
Layout find_layout(const ProjectOptions& options, Sources& host, Sources& kernel);

/// The names of the `__global__` functions that these files declare or define.
std::vector<Mention> entries_in(const Closure& closure);

/// What lies between the angle brackets of an entry's `template <...>`. Empty if it is no template.
Tokens template_parameters(const Mention& entry);

}  // namespace tilewright::project
