// Finds one operator's files in a project folder, in the msopgen or the open-repository layout.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/location.h"
#include "compile/builder.h"
#include "compile/sources.h"

namespace tilewright::compile {

/// A file of op_kernel/ that may define the operator's entry. Only its preprocessed text can tell.
struct KernelFile {
  const SourceFile* source = nullptr;
  IncludeSet code;
  bool named = false;  ///< Like the operator.
  bool for_950 = false;
  bool for_one_chip = false;  ///< Named so, as in add_arch22.cpp.
  int best_score = 0;         ///< That an entry in it could have.

  /// How well an entry in this file suits the operator.
  [[nodiscard]] int score(bool entry_named, bool fits_keys) const {
    return (entry_named ? 8 : 0) + (named ? 4 : 0) + (for_950 ? 0 : 2) + (fits_keys ? 1 : 0);
  }
};

struct Layout {
  std::string dir;  ///< Absolute.
  std::string op;   ///< As in OP_ADD.
  std::vector<const SourceFile*> host_files;
  std::vector<const SourceFile*> host_files_for_950;      ///< They are not compiled.
  std::vector<std::unique_ptr<SourceFile>> preprocessed;  ///< What `host` refers to.
  IncludeSet host;                                        ///< The host files, preprocessed.
  std::string host_outside_digest;  ///< Of the headers that only the compiler found for them.
  Location tiling_function;

  std::vector<std::string> kernel_names;  ///< Its own, and those set with ExtendCfgInfo.
  std::vector<KernelFile> kernel_files;   ///< At least one, by falling `best_score`.
  int least_kernel_score = 0;

  /// Case and underscores make no difference.
  [[nodiscard]] bool names_kernel(std::string_view name) const;
};

/// Throws BadInput if the folder holds no operator, or several and `options` names none of them.
Layout find_layout(const ProjectOptions& options, const Builder& builder, Sources& host,
                   Sources& kernel);

BadInput no_kernel(const Layout& layout);

}  // namespace tilewright::compile
