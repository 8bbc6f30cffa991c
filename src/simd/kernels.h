// Finds the elementwise routine of an operation, for the best SIMD target of this processor.
//
// A kernel's sources are the call's tensors in order, then the destination if the call reads it.
// Every target gives the same bits, except in the last place of a transcendental function.
#pragma once

#include <atomic>
#include <iterator>

#include "simd/kernel.h"
#include "tilewright_abi/types.h"
#include "tilewright_abi/vector_ops.h"

namespace tilewright::simd {

/// Null if there is none. A comparison writes DType::Bit, and the `source` of a selection is the
/// type of its values. Follows Highway's current choice of target, which tests change.
Kernel resolve_kernel(abi::LaneOp op, DType dst, DType source);

namespace detail {
constexpr size_t kTypes = std::size(kDTypeBits);
inline std::atomic<Kernel> resolved[abi::kLaneOpCount][kTypes][kTypes];
}  // namespace detail

/// As resolve_kernel, but one load after the first time.
inline Kernel find_kernel(abi::LaneOp op, DType dst, DType source) {
  auto& slot =
      detail::resolved[static_cast<int>(op)][static_cast<int>(dst)][static_cast<int>(source)];
  Kernel kernel = slot.load(std::memory_order_relaxed);
  if (kernel == nullptr) {
    kernel = resolve_kernel(op, dst, source);
    slot.store(kernel, std::memory_order_relaxed);
  }
  return kernel;
}

/// Converts exactly, or to nearest even. Both types are floating, and one of them is float32.
void convert(DType to, void* dst, DType from, const void* source, size_t lanes,
             bool saturate_half = false);

}  // namespace tilewright::simd
