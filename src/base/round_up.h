// Rounding a size up to whole units.
#pragma once

#include <cstdint>

namespace tilewright {

/// For a value that is not negative.
constexpr int64_t round_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

}  // namespace tilewright
