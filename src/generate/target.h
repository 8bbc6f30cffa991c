// The types, chips and shapes that a new operator is for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/dtype.h"
#include "generate/formula.h"

namespace tilewright::generate {

/// The options of `tilewright new`, as they were given. An item may be a list with commas.
struct TargetOptions {
  std::vector<std::string> dtypes;
  std::vector<std::string> socs;
  std::optional<int64_t> axis;
  bool broadcast = false;
};

struct Target {
  std::vector<DType> dtypes;
  std::vector<std::string> families;  ///< As AddConfig takes them.
  int64_t axis = -1;
  bool broadcast = false;

  [[nodiscard]] bool has(DType dtype) const;
  [[nodiscard]] bool has_integers() const { return has(DType::Int32) || has(DType::Int8); }
  [[nodiscard]] bool has_floats() const;
  [[nodiscard]] bool has_310b() const;
  [[nodiscard]] bool has_910b() const { return families.size() > (has_310b() ? 1 : 0); }
};

/// Throws BadInput for a type or a chip that cannot be written for, or that lacks a function.
Target target_for(const TargetOptions& options, const Formula& formula);

}  // namespace tilewright::generate
