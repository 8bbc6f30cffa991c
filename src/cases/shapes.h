// Decides each tensor's shape from files, flags and the operator's settings file.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/signature.h"
#include "io/settings.h"

namespace tilewright {

struct ShapedTensor {
  int parameter = 0;
  std::optional<ShapePattern> pattern;  ///< Only an output may lack one.
};

struct Shapes {
  std::vector<ShapedTensor> inputs;
  std::vector<ShapedTensor> outputs;
  bool stated = false;  ///< Some input's shape was given.
  LetterValues values;  ///< The letters that fixed shapes settled, already put in.
};

/// A fixed shape that replaces a pattern gives values to its letters: with `x = "m,n"` and
/// `w = "n"` in the file, --shape x=4,8 makes w 8. `tensors` of type None have no shape yet.
/// Throws BadInput.
Shapes decide_shapes(const Settings& settings, const Signature& signature,
                     std::span<const Named<Tensor>> tensors);

/// Gives a value to each letter of `pattern` that is the only unknown one in its dimension.
void solve(const ShapePattern& pattern, const Shape& shape, LetterValues& values);

/// Replaces the letters that have values. Throws BadInput on overflow.
void substitute(ShapePattern& pattern, const LetterValues& values);

}  // namespace tilewright
