#include "machine/atomics.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/dtype.h"
#include "machine/junk.h"

namespace tilewright::machine {
namespace {

/// A double holds the sum of two narrower numbers closely enough to round it correctly.
double combine(abi::Atomic mode, double held, double given) {
  if (mode == abi::Atomic::Add || std::isnan(given)) return held + given;
  return mode == abi::Atomic::Max ? std::max(held, given) : std::min(held, given);
}

}  // namespace

void store_atomically(abi::Atomic mode, DType type, std::byte* dst, const std::byte* src,
                      int64_t bytes, bool dst_started_as_junk) {
  const int size = size_of(type);
  // A narrow integer may well equal the junk pattern.
  const bool spots_junk = dst_started_as_junk && (is_floating(type) || size >= 4);
  for (int64_t at = 0; at + size <= bytes; at += size) {
    if (spots_junk && holds_junk(dst + at, size)) {
      std::memcpy(dst + at, src + at, size);
      continue;
    }
    const double value = combine(mode, load_element(type, dst + at), load_element(type, src + at));
    if (is_floating(type) || size > 4) {
      store_element(type, value, dst + at);
    } else {
      const auto wrapped = static_cast<int64_t>(value);
      std::memcpy(dst + at, &wrapped, size);
    }
  }
}

}  // namespace tilewright::machine
