// Compares an output with what was expected of it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

/// The same, but the type's absolute tolerance shrinks with expected values that are all small.
/// Else zeros would agree with them.
Tolerance tolerance_for(DType type, const Tensor& expected, const Settings& settings);

/// "rtol 0.002, atol 0.001", or "exact".
Prose to_text(Tolerance tolerance);

struct Comparison {
  Tolerance tolerance;
  int64_t elements = 0;
  int64_t wrong = 0;
  int64_t nans = 0;  ///< Wrong elements that are NaN, and those that are infinite.
  int64_t infinities = 0;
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

/// The same, but only the elements in `wrong` count. They are in rising order.
Comparison compare_only(std::span<const int64_t> wrong, const Tensor& actual,
                        const Tensor& expected, Tolerance tolerance);

/// The elements that `compare` finds wrong.
std::vector<int64_t> wrong_elements(const Tensor& actual, const Tensor& expected,
                                    Tolerance tolerance);

/// Part 0 of an element is its real part, and part 1 its imaginary part.
double value_at(const Tensor& tensor, int64_t index, int part = 0);

/// The largest magnitude among the finite elements.
double scale_of(const Tensor& tensor);

/// What a number from a wider type becomes in `type`, where it may overflow.
double rounded_to(DType type, double value);

/// Drops the warnings that an element of the output is NaN or infinite, where that is expected.
void drop_expected_non_finite(std::vector<Finding>& findings, const TensorOutcome& output,
                              const Tensor& expected);

/// The `wrong-result` error for Outcome::tensors[tensor], not yet described. Under Case::keep_trace
/// it names the core, tile and line of the store. `source` is the rule's second argument, if it
/// says what the output was compared with.
Finding wrong_result(Rule rule, const Outcome& outcome, int tensor, const Comparison& comparison,
                     const std::optional<FindingArgument>& source = std::nullopt);

/// The same, for an output that differs from a file.
Finding wrong_result(const Outcome& outcome, int tensor, const Comparison& comparison,
                     const std::string& file);

}  // namespace tilewright
