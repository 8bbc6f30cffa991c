// The kinds of seeded values: their names, and which inputs take them.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/case.h"

namespace tilewright {

constexpr Values kAllValues[] = {Values::Usual, Values::Signed, Values::Wide,
                                 Values::Zeros, Values::Rows,   Values::Special};

/// As --values takes it.
std::string_view name_of(Values values);

/// Ignores case. Throws BadInput, with the nearest name.
Values parse_values(std::string_view name);

/// What Case::inputs[index] holds, if it is seeded with no range. That is the case's kind of
/// values, unless the input is likely a parameter or an index, which keeps the usual ones.
Values values_of_input(const Signature& signature, const Case& one, size_t index);

}  // namespace tilewright
