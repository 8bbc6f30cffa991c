// Compiles units into shared objects with the system's compiler, through the cache.
#pragma once

#include <string>
#include <vector>

#include "base/process.h"
#include "compile/cache.h"
#include "compile/unit.h"

namespace tilewright::compile {

/// Several threads may use it at once.
class Builder {
 public:
  /// Throws NoVerdict if there is no compiler. Errors name files relative to `dir`.
  explicit Builder(std::string dir);

  [[nodiscard]] const std::string& name() const { return name_; }  ///< "g++ 12"
  [[nodiscard]] const Cache& cache() const { return cache_; }
  [[nodiscard]] bool is_built(const Unit& unit) const { return cache_.holds(entry_of(unit)); }

  /// The path of the shared object. Throws NoVerdict with the compiler's first errors.
  [[nodiscard]] std::string build(const Unit& unit) const;

  /// The path of the header that every file of this side starts with, precompiled.
  [[nodiscard]] std::string precompile(Side side) const;

 private:
  struct Setup {
    std::vector<std::string> command;  ///< The compiler and its flags.
    std::string digest;                ///< Of those, and of our headers.
  };

  Builder(std::string dir, const std::vector<std::string>& compiler);

  [[nodiscard]] const Setup& setup(Side side) const { return side == Side::Host ? host_ : kernel_; }
  [[nodiscard]] std::string entry_of(const Unit& unit) const;
  [[nodiscard]] Finished compile(const Unit& unit, const std::string& scratch,
                                 const std::string& product) const;
  [[nodiscard]] bool compile_with_clang(const Unit& unit, const std::string& scratch,
                                        const std::string& product) const;

  std::string dir_;
  std::string name_;
  Cache cache_;
  bool clang_ = false;
  std::vector<std::string> link_flags_;
  Setup host_;
  Setup kernel_;
};

}  // namespace tilewright::compile
