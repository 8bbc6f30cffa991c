// Changes a case until the operator's host side accepts it.
#pragma once

#include <span>
#include <string>

#include "contract/prober.h"

namespace tilewright::contract {

/// Follows the comparisons that the host side made before it gave up: a dimension that was compared
/// with 64 becomes 64. `words` are values for attributes of type string. Gives the first case that
/// is accepted, or else the one that got furthest in so many `rounds`.
Probe find_accepted(Prober& prober, Case start, std::span<const std::string> words, int rounds);

}  // namespace tilewright::contract
