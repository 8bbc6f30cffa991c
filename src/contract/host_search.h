// Changes a case until the operator's host side accepts it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "contract/numbers.h"

#include "contract/prober.h"

namespace tilewright::contract {

/// Follows the comparisons that the host side made before it gave up: a dimension that was compared
/// with 64 becomes 64. `words` are values for attributes of type string. Gives the first case that
/// is accepted, or else the one that got furthest in so many `rounds`.
Probe find_accepted(Prober& prober, Case start, std::span<const std::string> words, int rounds);

/// `one` with `to` in `slot`, and in as few of the dimensions that were equal to it as the host
/// side demands. Gives the slots that changed, or none if it accepts no such case.
std::vector<Slot> change_with_followers(Prober& prober, Case& one, Slot slot, int64_t to);

}  // namespace tilewright::contract
