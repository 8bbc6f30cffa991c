// A preprocessed kernel: what it says about itself, and what the vendor's build would generate
// around it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/soc.h"
#include "compile/declaration.h"
#include "compile/sources.h"
#include "compile/unit.h"

namespace tilewright::compile {

/// Which build of the kernel.
struct KernelChoice {
  const Soc* soc = nullptr;
  int combination = 0;
  std::optional<uint64_t> key;  ///< For a build that serves only this key.
  std::string tiling_struct;    ///< From that key's ASCENDC_TPL_TILING_STRUCT_SEL.
};

/// What a kernel says of its tiling data.
struct TilingRegistration {
  std::string default_struct;  ///< From REGISTER_TILING_DEFAULT, without its namespaces.
  bool none = false;           ///< REGISTER_NONE_TILING.
};

/// Older code spells `__aicore__` as `[aicore]`.
void drop_aicore_attributes(const IncludeSet& code, Edits& edits);

/// The lines that keep the macros which KernelCode looks for.
std::string kernel_macros_kept();

/// The keys in TILING_KEY_IS and TILING_KEY_LIST, or nothing if one cannot be read.
std::optional<std::vector<uint64_t>> keys_tested_in(const IncludeSet& code);

class KernelCode {
 public:
  /// `text` is normalized. `macros` are those that the compiler starts with.
  KernelCode(std::string text, const NameSet& macros);

  [[nodiscard]] const IncludeSet& code() const { return code_; }

  /// The `__global__` functions that it defines.
  [[nodiscard]] std::vector<TokenRef> entries() const;
  [[nodiscard]] TilingRegistration registration() const;

  /// Whether it has `if constexpr (TILING_KEY_IS(...))`, or a tiling struct that goes by the key.
  [[nodiscard]] bool needs_constant_key(const Declaration& host) const;

  /// The generated lines before the code. They hold only what the code can observe, so choices that
  /// make no difference to it share a build.
  [[nodiscard]] std::string preamble(const Declaration& host, const KernelChoice& choice,
                                     bool per_key) const;

  /// The whole file to compile.
  [[nodiscard]] std::string text(const std::string& preamble, const TokenRef& entry) const;

 private:
  [[nodiscard]] std::string tiling_structs(const MacroStructs& structs,
                                           const KernelChoice& choice) const;
  [[nodiscard]] std::string table(const TokenRef& entry) const;

  std::unique_ptr<SourceFile> file_;
  IncludeSet code_;
  std::string undefined_;  ///< An `#undef` for each macro's name that the code uses for its own.
};

/// The sizes of UB that the vendor's headers declare, which the precompiled header cannot hold.
std::string ub_constants(const IncludeSet& code, const Soc& soc);

}  // namespace tilewright::compile
