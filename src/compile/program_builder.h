// Turns the files of a host program into one shared object.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/signature.h"
#include "base/soc.h"
#include "base/source_view.h"
#include "compile/builder.h"
#include "compile/sources.h"

namespace tilewright::compile {

struct BuiltProgram {
  std::string library;
  std::vector<Finding> rejections;  ///< By the device's compiler.
  Location main;
  std::vector<std::string> kernel_files;  ///< Those that hold code for the device.
};

class ProgramBuilder {
 public:
  /// Reads the sources. Throws BadInput if one cannot be read, and NoVerdict with no compiler.
  explicit ProgramBuilder(const ProjectOptions& options);

  /// Throws NoVerdict if the program does not build.
  BuiltProgram build(const Soc& soc);

  [[nodiscard]] const Compilers& compilers() const { return compilers_; }
  [[nodiscard]] std::vector<std::string> own_files() const;
  [[nodiscard]] SourceView view(const Soc* soc) const;

 private:
  BuiltProgram build_with(const Builder& builder, const Soc& soc) const;

  std::vector<std::string> defines_;
  Sources sources_;
  std::vector<const SourceFile*> files_;
  Builder builder_;
  Compilers compilers_;
};

}  // namespace tilewright::compile
