#include "machine/atomics.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/dtype.h"
#include "machine/junk.h"
#include "simd/kernels.h"

namespace tilewright::machine {
namespace {

/// A double holds the sum of two narrower numbers closely enough to round it correctly.
double combine(abi::Atomic mode, double held, double given) {
  if (mode == abi::Atomic::Add || std::isnan(given)) return held + given;
  return mode == abi::Atomic::Max ? std::max(held, given) : std::min(held, given);
}

void combine_all(abi::Atomic mode, DType type, std::byte* dst, const std::byte* src,
                 int64_t bytes) {
  const int size = size_of(type);
  const abi::LaneOp op = mode == abi::Atomic::Add   ? abi::LaneOp::Add
                         : mode == abi::Atomic::Max ? abi::LaneOp::Max
                                                    : abi::LaneOp::Min;
  if (const simd::Kernel kernel = simd::find_kernel(op, type, type); kernel != nullptr && bytes > 0)
    return kernel(dst, dst, src, nullptr, bytes / size, {});
  for (int64_t at = 0; at < bytes; at += size) {
    const double value = combine(mode, load_element(type, dst + at), load_element(type, src + at));
    if (is_floating(type) || size > 4) {
      store_element(type, value, dst + at);
    } else {
      const auto wrapped = static_cast<int64_t>(value);
      std::memcpy(dst + at, &wrapped, size);
    }
  }
}

}  // namespace

void store_atomically(abi::Atomic mode, DType type, std::byte* dst, const std::byte* src,
                      int64_t bytes, bool dst_started_as_junk) {
  const int size = size_of(type);
  // A narrow integer may well equal the junk pattern.
  const bool spots_junk = dst_started_as_junk && (is_floating(type) || size >= 4);
  const int64_t end = bytes / size * size;
  int64_t done = 0;
  each_junk_span(dst, 0, spots_junk ? end : 0, size, [&](int64_t from, int64_t to) {
    combine_all(mode, type, dst + done, src + done, from - done);
    std::memcpy(dst + from, src + from, to - from);
    done = to;
  });
  combine_all(mode, type, dst + done, src + done, end - done);
}

}  // namespace tilewright::machine
