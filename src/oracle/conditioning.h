// Finds the elements at which a reference is ill conditioned: those that a rounding error in its
// inputs would move as far as the kernel's result is from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "oracle/compare.h"
#include "oracle/reference.h"

namespace tilewright {

/// One output of a case, beside what the reference gave for it.
struct Judged {
  const Case& one;
  std::span<const Tensor> inputs;
  size_t output;  ///< Indexes Case::outputs.
  const Tensor& actual;
  const Tensor& expected;
  Tolerance tolerance;
};

/// Calls the reference a few more times, with its floating inputs moved by up to their type's
/// relative tolerance. An element leaves `wrong` if that moves it by at least its excess error.
/// No element is allowed more than `most`.
void drop_ill_conditioned(const Reference& reference, const Judged& judged, double most,
                          std::vector<int64_t>& wrong);

}  // namespace tilewright
