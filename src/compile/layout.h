// Finds one operator's files in a project folder, in the msopgen or the open-repository layout.
#pragma once

#include <string>
#include <vector>

#include "base/location.h"
#include "compile/sources.h"

namespace tilewright::compile {

struct Layout {
  std::string op;  ///< As in OP_ADD.
  std::vector<const SourceFile*> host_files;
  IncludeSet host;
  TokenRef entry;  ///< The name of the kernel's entry function.
  const SourceFile* kernel_file = nullptr;
  IncludeSet kernel;
  Location tiling_function;
};

/// Throws BadInput if the folder holds no operator, or several and `options` names none of them.
Layout find_layout(const ProjectOptions& options, Sources& host, Sources& kernel);

/// The names of the `__global__` functions that these files declare or define.
std::vector<TokenRef> entries_in(const IncludeSet& code);

/// What lies between the angle brackets of an entry's `template <...>`. Empty if it is no template.
Tokens template_parameters(const TokenRef& entry);

}  // namespace tilewright::compile
