// The one shape that every elementwise routine has.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tilewright::simd {

struct Params {
  uint64_t scalars[2];  ///< The bits of scalar operands, in the low bytes.
  uint32_t mode;
  bool saturate_half;
};

/// Computes exactly `lanes` lanes. Pointers need no alignment, and `dst` may equal a source. Lanes
/// narrower than a byte start at the first bit, and the rest of a last byte is kept.
using Kernel = void (*)(std::byte* dst, const std::byte* a, const std::byte* b, const std::byte* c,
                        size_t lanes, const Params& params);

}  // namespace tilewright::simd
