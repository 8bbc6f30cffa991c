// One preprocessed file of a host program, and its rewriting into plain C++.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compile/sources.h"
#include "compile/unit.h"

namespace tilewright::compile {

/// The lines that keep the macros which ProgramCode looks for.
std::string program_macros_kept();

/// A function that the code defines.
struct ProgramFunction {
  TokenRef name;
  Tokens head;  ///< From the declaration's first token up to the name.
  std::vector<Tokens> parameters;
  size_t open = 0;  ///< The braces of its body.
  size_t close = 0;
};

class ProgramCode {
 public:
  /// `text` is normalized. `macros` are those that the compiler starts with.
  ProgramCode(std::string text, const NameSet& macros);

  [[nodiscard]] const IncludeSet& code() const { return code_; }
  [[nodiscard]] std::span<const ProgramFunction> kernels() const { return kernels_; }
  /// The function of this name outside any class, or null.
  [[nodiscard]] const ProgramFunction* find(std::string_view name) const;

  /// HAVE_WORKSPACE and HAVE_TILING: which argument of a kernel is the workspace, counted from the
  /// end. 0 is none.
  void set_workspace_argument(size_t from_end) { workspace_from_end_ = from_end; }

  /// The whole file to compile. `all` are the program's files, with this one.
  [[nodiscard]] std::string text(std::span<const ProgramCode> all) const;

 private:
  void wrap_kernel(const ProgramFunction& kernel, Edits& edits) const;
  void separate_device_twins(Edits& edits) const;
  [[nodiscard]] std::string launcher_declarations(std::span<const ProgramCode> all) const;
  [[nodiscard]] std::string launcher_definitions(std::span<const ProgramCode> all) const;
  [[nodiscard]] std::string exports(Edits& edits) const;

  std::unique_ptr<SourceFile> file_;
  IncludeSet code_;
  std::vector<ProgramFunction> functions_;
  std::vector<ProgramFunction> kernels_;
  std::string undefined_;
  size_t workspace_from_end_ = 0;
};

}  // namespace tilewright::compile
