// Decides whether a case that does not fit shows a fault, or only a wrong guess.
#pragma once

#include <optional>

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
