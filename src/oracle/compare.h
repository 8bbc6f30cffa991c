// Compares an output with what was expected of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/outcome.h"
#include "base/tensor.h"
#include "io/settings.h"

namespace tilewright {

/// Elements agree if |actual - expected| <= absolute + relative * |expected|, or both are NaN.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// The type's own, which is exact for integers, unless --rtol or --atol is set.
Tolerance tolerance_of(DType type, const Settings& settings);

/// "rtol 0.002, atol 0.001", or "exact".
Prose to_text(Tolerance tolerance);

struct Comparison {
  Tolerance tolerance;
  int64_t elements = 0;
  int64_t wrong = 0;
  double largest_error = 0;  ///< Absolute, among finite elements.
  int64_t first = 0;         ///< The first wrong element, and its two values.
  double actual = 0;
  double expected = 0;
};

/// In expected float64 values, a NaN with these bits marks an element that is not compared.
constexpr uint64_t kMaskedBits = 0x7FF8'0000'4D41'534B;

/// `expected` may have another type, such as a wider one. Throws BadInput unless the two have as
/// many elements.
Comparison compare(const Tensor& actual, const Tensor& expected, Tolerance tolerance);

/// The `wrong-result` error for Outcome::tensors[tensor], not yet described. Under Case::keep_trace
/// it names the core, tile and line of the store. `source` is the rule's second argument, if it
/// says what the output was compared with.
Finding wrong_result(Rule rule, const Outcome& outcome, int tensor, const Comparison& comparison,
                     const std::optional<FindingArgument>& source = std::nullopt);

/// The same, for an output that differs from a file.
Finding wrong_result(const Outcome& outcome, int tensor, const Comparison& comparison,
                     const std::string& file);

}  // namespace tilewright
