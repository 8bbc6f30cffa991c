// Points at which all letters of a form vary at once. They follow no pattern, and never change.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sweep/space.h"

namespace tilewright::sweep {

/// Values of a setup's letters at which its largest tensor has nearly `elements`, and no more. Each
/// `seed` gives another split of them among the letters.
std::optional<std::vector<int64_t>> draw_values(const Space& space, int setup, int64_t elements,
                                                uint64_t seed);

/// The point with these values, on the line of its last letter.
Point point_at(Space& space, int setup, const std::vector<int64_t>& values);

}  // namespace tilewright::sweep
