// Whether a formula can magnify the last bits in which two correct programs differ.
#pragma once

#include "generate/formula.h"

namespace tilewright::generate {

struct Sensitivity {
  bool to_functions = false;  ///< To the rounding of `exp` and the like.
  bool to_sums = false;       ///< To the order in which a sum adds its terms.
};

/// Rounding the result to an integer is a step, which magnifies any error.
Sensitivity sensitivity_of(const Formula& formula, bool rounds_to_integers);

}  // namespace tilewright::generate
