// Tests what was guessed for the user: the outputs' shapes, the inputs' rank, and index values.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sweep/executor.h"
#include "sweep/space.h"

namespace tilewright::sweep {

/// Throws NoVerdict, with the flags to give, if the operator needs other shapes than the sweep
/// would use. Adds to `not_reached` if it merely has more to show with them.
void require_fitting_shapes(Executor& executor, const Space& space,
                            std::vector<Prose>& not_reached);

/// As tilewright::doubt_output_shapes.
void require_output_shapes(Executor& executor, const Case& one, const Outcome& outcome);

/// How to give shapes, for an operator that takes none of those it was offered.
std::string shape_advice(const Signature& signature, int rank = 2);

/// Whether a tensor of another size would explain this error.
bool is_about_size(const Finding& finding);

/// Adds a line to a finding on a tensor whose shape nobody stated.
void note_assumed_shape(const CaseMaker& maker, const Outcome& outcome, Finding& finding);

/// As tilewright::doubt_seeded_indices, for some of a case's findings.
void excuse_seeded_indices(Executor& executor, const Case& one, std::span<Finding> findings);

}  // namespace tilewright::sweep
