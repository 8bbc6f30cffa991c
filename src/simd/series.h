// The routines whose lanes depend on their neighbours or on their position.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tilewright_abi/types.h"
#include "tilewright_abi/vector_ops.h"

namespace tilewright::simd {

/// How many floats past its last pair fold_pairs may read and write.
constexpr size_t kFoldSlack = 32;

struct Folding {
  abi::Fold fold;
  bool half;  ///< Rounds each result to float16.
  bool saturate_half;
};

/// One level of a reduction's tree: result i is the fold of values 2i and 2i + 1. It works in
/// place.
void fold_pairs(float* results, const float* values, size_t pairs, Folding folding);

/// Lane i is `first + (start + i) * difference`. Those two are the bits of a `type`: float16,
/// float32, int16 or int32.
struct Progression {
  DType type;
  uint64_t first;
  uint64_t difference;
  bool saturate_half;
};

void write_progression(std::byte* dst, size_t lanes, int32_t start, const Progression& progression);

}  // namespace tilewright::simd
