// Chooses among the combinations of types that an operator declares.
#pragma once

#include <span>
#include <vector>

#include "base/signature.h"
#include "io/settings.h"

namespace tilewright {

/// The type that names a type combination: its first input's.
DType dtype_of(const Signature& signature, int combination);

/// Whether two type combinations give every input the same type.
bool same_inputs(const Signature& signature, int combination, int other);

/// The type combinations that have every named type and one of the unnamed ones, without repeats.
/// An unnamed type is the first input's, or any tensor's if no type combination starts with it. May
/// be empty.
std::vector<int> matching_combinations(const Signature& signature,
                                       std::span<const Named<DType>> dtypes);

/// The fewest types whose first matching type combination has the types of `combination`.
std::vector<Named<DType>> dtypes_naming(const Signature& signature, int combination);

}  // namespace tilewright
