// Wraps the user's kernel in what the vendor's build would generate around it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/soc.h"
#include "compile/declaration.h"
#include "compile/layout.h"
#include "compile/unit.h"

namespace tilewright::compile {

/// Which build of the kernel.
struct KernelChoice {
  const Soc* soc = nullptr;
  int combination = 0;
  std::optional<uint64_t> key;  ///< For a build that serves only this key.
  std::string tiling_struct;    ///< From that key's ASCENDC_TPL_TILING_STRUCT_SEL.
};

class KernelSource {
 public:
  KernelSource(const Sources& sources, const Layout& layout);

  /// All that differs between builds. It holds only what the source can observe, so choices that
  /// make no difference to it share a build.
  [[nodiscard]] std::string preamble(const Declaration& host, const KernelChoice& choice) const;
  [[nodiscard]] Unit unit(const std::string& preamble) const;

  [[nodiscard]] bool is_template() const { return !template_arguments_.empty(); }
  /// Whether the source needs its tiling key as a constant.
  [[nodiscard]] bool is_built_per_key(const Declaration& host) const;
  /// The keys in TILING_KEY_IS, or nothing if one cannot be read.
  [[nodiscard]] const std::optional<std::vector<uint64_t>>& tested_keys() const {
    return tested_keys_;
  }

 private:
  [[nodiscard]] std::string chip_macros(const Soc& soc) const;
  [[nodiscard]] std::string type_macros(const Declaration& host, int combination) const;
  [[nodiscard]] std::string tiling_structs(const Declaration& host,
                                           const KernelChoice& choice) const;
  [[nodiscard]] std::string table() const;

  const Layout& layout_;
  const IncludeSet& code_;
  Unit copies_;
  std::vector<std::string> template_arguments_;
  std::optional<std::vector<uint64_t>> tested_keys_;
};

}  // namespace tilewright::compile
