// The values that one letter of a shape may take.
#pragma once

#include <algorithm>
#include <cstdint>

#include "io/shape.h"

namespace tilewright {

/// `first`, `first + step`, ... `last`, which is itself one of them.
struct Domain {
  int64_t first = 1;
  int64_t last = kLargestSize;
  int64_t step = 1;
  bool declared = false;  ///< By --dim.

  [[nodiscard]] int64_t count() const { return (last - first) / step + 1; }
  [[nodiscard]] int64_t at(int64_t index) const {
    return first + std::min(index, count() - 1) * step;
  }

  /// The nearest value on that side, or else the nearest end.
  [[nodiscard]] int64_t at_most(int64_t value) const {
    return value <= first ? first : at((value - first) / step);
  }
  [[nodiscard]] int64_t at_least(int64_t value) const {
    return value <= first ? first : at((value - first - 1) / step + 1);
  }
};

}  // namespace tilewright
