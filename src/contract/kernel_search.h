// Changes a case until its tensors are of the sizes that the kernel goes through.
#pragma once

#include "contract/prober.h"

namespace tilewright::contract {

/// Gives the case that fits best. A tensor is only given a shape that is made of the case's other
/// dimensions, so that a wrong offset or count is not taken for a shape.
Probe find_fitting(Prober& prober, Probe launched);

/// Gives each input that turns out to hold indices the dimension that bounds them.
Probe bound_indices(Prober& prober, Probe fitting);

}  // namespace tilewright::contract
