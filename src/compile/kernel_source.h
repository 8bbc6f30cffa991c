// Preprocesses an operator's kernel with the device's macros, and finds its entry.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compile/builder.h"
#include "compile/entries.h"
#include "compile/kernel_code.h"
#include "compile/layout.h"

namespace tilewright::compile {

/// One file of op_kernel/ under one set of macros.
struct Kernel {
  const KernelFile* file = nullptr;
  std::string macros;
  std::shared_ptr<const KernelCode> code;
  TokenRef entry;
  std::string constants;  ///< Defines DT_FLOAT and the like, but for those that the code declares.

  [[nodiscard]] bool is_template() const { return !template_parameters(entry).empty(); }
};

/// The kernel for one chip and one combination of types, before a tiling key is chosen.
struct KernelSurvey {
  Kernel kernel;
  std::optional<std::vector<uint64_t>> tested_keys;  ///< Absent if one cannot be read.
  bool per_key = false;  ///< Whether it needs its tiling key as a constant.
};

/// Several threads may use it at once. Its calls throw NoVerdict if the preprocessor fails, and
/// BadInput if the code has no entry.
class KernelSource {
 public:
  KernelSource(const Builder& builder, const Sources& sources, const Layout& layout)
      : builder_(builder), sources_(sources), layout_(layout) {}

  [[nodiscard]] KernelSurvey survey(const Declaration& host, const Soc& soc, int combination) const;

  /// The code that this choice compiles.
  [[nodiscard]] Kernel kernel(const KernelSurvey& survey, const Declaration& host,
                              const KernelChoice& choice) const;

  [[nodiscard]] Kernel read(const KernelFile& file, std::string macros) const;
  [[nodiscard]] Unit unit(const Kernel& kernel, const std::string& preamble) const;

 private:
  struct Reading {
    Kernel kernel;
    int score = -1;  ///< Of its entry, as the one of this operator.
    std::optional<Failure> failure;
  };

  [[nodiscard]] Reading try_read(const KernelFile& file, std::string macros) const;
  [[nodiscard]] Reading best_reading(const std::string& macros) const;
  void require_single_entry(const Kernel& chosen) const;

  const Builder& builder_;
  const Sources& sources_;
  const Layout& layout_;
};

}  // namespace tilewright::compile
