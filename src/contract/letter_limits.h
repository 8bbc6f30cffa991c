// Where a form may stop being a valid call, as its letters leave the values at which it was found.
#pragma once

#include "contract/contract.h"
#include "contract/prober.h"
#include "contract/sketch.h"

namespace tilewright::contract {

/// Sets Form::needed, and adds the tensors that are in doubt for that reason.
void note_limits_of_letters(Prober& prober, const Sketch& sketch, const Probe& witness, Form& form);

}  // namespace tilewright::contract
