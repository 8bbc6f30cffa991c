// Keeps the cases of a sweep from blaming the operator for what its form only guessed.
#pragma once

#include <span>

#include "base/finding.h"
#include "contract/contract.h"

namespace tilewright {

/// Whether an error of this kind is the operator's fault even in a call that it is not meant for.
bool holds_for_any_shape(Kind kind);

/// Whether `one` asks for the k largest of fewer elements, with a k that was made up. Few tiling
/// functions refuse that, and no caller means it.
bool selects_more_than_there_are(const Form& form, const Signature& signature, const Case& one);

/// Turns each error of `one` that rests on a doubtful guess in its form into a warning that says
/// so.
void demote_doubtful_errors(const Form& form, const Signature& signature, const Case& one,
                            std::span<Finding> findings);

}  // namespace tilewright
