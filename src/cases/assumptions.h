// Tests what was assumed for the user: the outputs' shapes, the inputs' rank, and index values.
// An operator is never blamed for these.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "base/executor.h"
#include "cases/case_maker.h"
#include "cases/domain.h"

namespace tilewright {

/// The case with these values for the letters.
using CaseAt = std::function<Case(std::span<const int64_t> values)>;

/// Throws NoVerdict, with the flags to give, if the operator needs other shapes than a sweep would
/// use. Returns the flags if it merely has more to show with them.
std::optional<Prose> require_fitting_shapes(Executor& executor, const CaseMaker& maker,
                                            std::span<const Domain> domains, const CaseAt& make);

/// Throws NoVerdict, with the flag to give, if `outcome` has errors because the kernel writes an
/// output of another shape than was assumed, here and at other shapes. Runs nothing if it is clean.
void require_output_shapes(Executor& executor, const Case& one, const Outcome& outcome);

/// How to give shapes, for an operator that takes none of those it was offered.
Prose shape_advice(const Signature& signature, int rank = 2);

/// Whether a tensor of another size would explain this error.
bool is_about_size(const Finding& finding);

/// Adds a line to a finding on a tensor whose shape nobody stated.
void note_assumed_shape(const CaseMaker& maker, const Outcome& outcome, Finding& finding);

/// Turns each error that depends on seeded integers into a warning that names --range. Runs nothing
/// if there is no error or no such input.
void demote_errors_of_seeded_indices(Executor& executor, const Case& one,
                                     std::span<Finding> findings);

}  // namespace tilewright
