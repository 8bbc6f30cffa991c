// Decides whether a case that does not fit shows a fault, or only a wrong guess.
#pragma once

#include <optional>
#include <span>

#include "contract/contract.h"
#include "contract/prober.h"

namespace tilewright::contract {

/// Notes in `form` which of its shapes neither the host side nor the kernel of `witness` bears out.
void note_doubts(Prober& prober, const Probe& witness, Form& form);

/// A form that was read off small tensors may hold by chance, since a block hides so much. This
/// runs it with round and distinct values for its letters. If the kernel is then far from a shape
/// that nothing confirms, it notes that in `form`, and gives that run.
std::optional<Probe> refute(Prober& prober, const Probe& witness, Form& form);

}  // namespace tilewright::contract

namespace tilewright {

/// Whether `one` asks for the k largest of fewer elements, with a k that was made up. Few tiling
/// functions refuse that, and no caller means it.
bool selects_more_than_there_are(const Form& form, const Signature& signature, const Case& one);

/// Turns each error of `one` that rests on a doubtful guess in its form into a warning that says
/// so.
void demote_doubtful_errors(const Form& form, const Signature& signature, const Case& one,
                            std::span<Finding> findings);

}  // namespace tilewright
