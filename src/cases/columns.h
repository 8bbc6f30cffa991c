// Chooses among the combinations of types that an operator declares.
#pragma once

#include <span>
#include <vector>

#include "base/signature.h"
#include "io/settings.h"

namespace tilewright {

/// The type that names a column: its first input's.
DType dtype_of(const Signature& signature, int column);

/// Whether two columns give every input the same type.
bool same_inputs(const Signature& signature, int column, int other);

/// The columns that have every named type and one of the unnamed ones, without repeats. An unnamed
/// type is the first input's, or any tensor's if no column starts with it. May be empty.
std::vector<int> matching_columns(const Signature& signature, std::span<const Named<DType>> dtypes);

/// The fewest types whose first matching column has the types of `column`.
std::vector<Named<DType>> dtypes_naming(const Signature& signature, int column);

}  // namespace tilewright
