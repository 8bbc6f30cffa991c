// Finds the other calls that an operator can tell apart from one that suits it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "contract/prober.h"

namespace tilewright::contract {

/// Launched cases with other ranks, with broadcasts, with and without optional inputs, with longer
/// lists and with other attributes. The host side treats each in a way of its own.
std::vector<Probe> find_variations(Prober& prober, const Probe& witness,
                                   std::span<const std::string> words);

}  // namespace tilewright::contract
