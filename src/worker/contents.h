// What the tensors of a case start with.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "base/case.h"

namespace tilewright::worker {

/// Each span is a pattern to repeat over the tensor. It lasts until the next `trim`.
class Contents {
 public:
  /// `values` is what `values_of_input` gives for it.
  std::span<const std::byte> of_input(const Argument& input, int position, DType type,
                                      Values values);
  std::span<const std::byte> constant(double value, DType type);

  /// `bytes` of the pattern, for the host side to read. It lasts until the next for that position.
  /// A sweep asks for much the same again and again, and fresh pages would cost more than its
  /// cases.
  const std::byte* filled(size_t position, std::span<const std::byte> pattern, int64_t bytes);

  /// Forgets what was made for one case, and the other patterns if there are many.
  void trim();

 private:
  /// The position of a seeded input (-1 for a constant), the type, the range's bits and the kind
  /// of values.
  using Key = std::tuple<int, DType, uint64_t, uint64_t, Values>;

  std::span<const std::byte> pattern(int position, DType type, double low, double high,
                                     Values values = Values::Usual);
  std::span<const std::byte> hold(DType type, const std::vector<double>& numbers);

  struct Filled {
    std::vector<std::byte> data;
    size_t period = 0;
  };

  std::map<size_t, Filled> filled_;
  std::map<Key, std::vector<std::byte>> patterns_;
  size_t asked_ = 0;                         ///< For patterns, since the last `trim`.
  std::deque<std::vector<std::byte>> held_;  ///< Those that depend on the case's shapes.
};

}  // namespace tilewright::worker
