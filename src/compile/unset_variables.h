// Finds the numbers that a kernel declares without a value, and lets a check choose their value.
#pragma once

#include <string>

#include "compile/sources.h"
#include "compile/unit.h"

namespace tilewright::compile {

/// Adds to `edits` the calls of tilewright_entry/unset.h, for the local variables and arrays and
/// the members of classes in a preprocessed file. Returns the definition of their table.
std::string mark_unset_variables(const IncludeSet& code, Edits& edits);

}  // namespace tilewright::compile
