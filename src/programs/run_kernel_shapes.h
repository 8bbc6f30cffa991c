// From the one case in a judge's main.asc to the family of cases that it belongs to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/tensor.h"

namespace tilewright::programs {

/// A pattern such as "m,n" for each input and then each output. Equal lengths get one letter, and a
/// length that only an output has is explained by those of the inputs. Where that fails, the
/// lengths that it might depend on keep their values.
std::vector<std::string> shape_patterns(std::span<const Shape> inputs,
                                        std::span<const Shape> outputs);

}  // namespace tilewright::programs
