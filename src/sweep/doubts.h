// Keeps our own guesses, at an output's shape and at index values, from being blamed on an
// operator.
#pragma once

#include "base/case.h"
#include "base/outcome.h"

namespace tilewright {

class Runner;

/// Throws NoVerdict, with the flag to give, if `outcome` has errors because the kernel writes an
/// output of another shape than was assumed, here and at other shapes. Runs nothing if it is clean.
void doubt_output_shapes(Runner& runner, const Case& one, const Outcome& outcome);

/// Turns each error of `outcome` that depends on seeded integers into a warning that names --range.
/// Runs nothing if there is no error or no such input.
void doubt_seeded_indices(Runner& runner, const Case& one, Outcome& outcome);

}  // namespace tilewright
