// Preprocesses and compiles units with the system's compiler, through the cache.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/process.h"
#include "base/signature.h"
#include "compile/cache.h"
#include "compile/unit.h"

namespace tilewright::compile {

struct Preprocessed {
  std::string text;  ///< Normalized. After a failure, as much as there is.
  std::optional<Failure> failure;
  /// Headers that only the compiler found: through $CPATH, for example, or a flag in $CXX.
  std::vector<std::string> outside_files;
};

/// What a build is for, which decides how far it is optimised.
enum class BuildFor : uint8_t { Run, Sweep, Debug };

BuildFor purpose_of(const ProjectOptions& options);

/// Several threads may use it at once.
class Builder {
 public:
  /// Throws NoVerdict if there is no compiler. Errors name files relative to `dir`.
  explicit Builder(std::string dir, BuildFor purpose = BuildFor::Run);
  Builder(std::string dir, BuildFor purpose, const std::vector<std::string>& compiler);

  /// Null if this is clang++, if the user chose the compiler, or if clang++ is not installed.
  [[nodiscard]] std::unique_ptr<Builder> clang_instead() const;

  [[nodiscard]] const std::string& name() const { return name_; }  ///< "g++ 12"
  [[nodiscard]] const Cache& cache() const { return cache_; }
  [[nodiscard]] std::string entry_of(const Unit& unit) const;  ///< Its name in the cache.
  [[nodiscard]] bool is_built(const Unit& unit) const { return cache_.holds(entry_of(unit)); }

  /// The path of the shared object. Throws NoVerdict with the compiler's first errors.
  [[nodiscard]] std::string build(const Unit& unit) const;

  /// The path of the header that every file of this side starts with, precompiled.
  [[nodiscard]] std::string precompile(Side side) const;

  /// Takes a unit with one `.cpp`. The output has nothing of the precompiled header.
  [[nodiscard]] Preprocessed preprocess(const Unit& unit) const;

  /// The macros that are defined before the first line of a kernel.
  [[nodiscard]] const NameSet& kernel_macros() const { return prelude(Side::Kernel).macro_names; }
  [[nodiscard]] const NameSet& program_macros() const { return prelude(Side::Program).macro_names; }

 private:
  /// What preprocessing needs of the precompiled header, which is far quicker to read.
  struct Prelude {
    std::string macros_file;
    NameSet macro_names;
    std::vector<std::string> headers;  ///< Those of ours that it holds, as they are included.
  };

  struct Setup {
    std::vector<std::string> flags;
    std::string digest;  ///< Of the compiler, those, and our headers.
    mutable std::mutex mutex;
    mutable std::optional<Prelude> prelude;
  };

  [[nodiscard]] const Setup& setup(Side side) const {
    return side == Side::Host ? host_ : side == Side::Kernel ? kernel_ : program_;
  }
  [[nodiscard]] const Prelude& prelude(Side side) const;
  [[nodiscard]] Finished run_on_prelude(Side side, const std::vector<std::string>& arguments) const;
  [[nodiscard]] std::string prelude_header(Side side) const;
  [[nodiscard]] Finished compile(const Unit& unit, const std::string& scratch,
                                 const std::string& product, bool reviews) const;

  std::vector<std::string> compiler_;
  std::string dir_;
  std::string name_;
  Cache cache_;
  BuildFor purpose_ = BuildFor::Run;
  bool clang_ = false;
  std::vector<std::string> link_flags_;
  Setup host_;
  Setup kernel_;
  Setup program_;
};

}  // namespace tilewright::compile
