// What the tensors of a case start with.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "base/case.h"

namespace tilewright::worker {

/// Each span is a pattern to repeat over the tensor. It lasts until the next `trim`.
class Contents {
 public:
  std::span<const std::byte> of_input(const Argument& input, int position, DType type);
  std::span<const std::byte> constant(double value, DType type);

  /// Forgets the patterns, if there are many.
  void trim();

 private:
  /// The position of a seeded input (-1 for a constant), the type, and the range's bits.
  using Key = std::tuple<int, DType, uint64_t, uint64_t>;

  std::span<const std::byte> pattern(int position, DType type, double low, double high);

  std::map<Key, std::vector<std::byte>> patterns_;
};

}  // namespace tilewright::worker
