// Tests what was assumed for the user: the outputs' shapes, and index values.
// An operator is never blamed for these.
#pragma once

#include <span>

#include "base/executor.h"
#include "cases/case_maker.h"

namespace tilewright {

/// Throws NoVerdict, with the flag to give, if `outcome` has errors because the kernel writes an
/// output of another shape than was assumed, here and at other shapes. Runs nothing if it is clean.
void require_output_shapes(Executor& executor, const Case& one, const Outcome& outcome);

/// How to give shapes, for an operator that takes none of those it was offered.
Prose shape_advice(const Signature& signature);

/// Whether a tensor of another size would explain this error.
bool is_about_size(const Finding& finding);

/// Adds a line to a finding on a tensor whose shape nobody stated.
void note_assumed_shape(const CaseMaker& maker, const Outcome& outcome, Finding& finding);

/// Turns each error that depends on seeded integers into a warning that names --range. Runs nothing
/// if there is no error or no such input. `lists_too` counts Argument::list as seeded.
void demote_errors_of_seeded_indices(Executor& executor, const Case& one,
                                     std::span<Finding> findings, bool lists_too = false);

}  // namespace tilewright
