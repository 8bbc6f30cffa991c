// The values that one letter of a shape may take.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tilewright::sweep {

/// Every length up to this one is run.
constexpr int64_t kDenseEnd = 4096;
/// The most elements in any tensor that the sweep chooses.
constexpr int64_t kLargestSize = int64_t{1} << 33;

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

/// A fixed scrambling of bits, for choices that should follow no pattern and never change.
constexpr uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 31)) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 29)) * 0xD6E8FEB86659FD93;
  return bits ^ (bits >> 32);
}

}  // namespace tilewright::sweep
