// Element types by name, and single elements as numbers.
#pragma once

#include <cstddef>
#include <string_view>

#include "tilewright_abi/types.h"

namespace tilewright {

/// NumPy's spelling: "float16".
std::string_view name_of(DType type);

/// Ignores case and takes the usual aliases. Throws BadInput, with the nearest name.
DType parse_dtype(std::string_view name);

/// The element at `at`. Of a complex number, the real part.
double load_element(DType type, const std::byte* at);

/// Rounds to nearest even for floating types, and saturates for integers.
void store_element(DType type, double value, std::byte* at);

}  // namespace tilewright
