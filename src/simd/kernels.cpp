// Asks each group of kernels in turn.
#include "simd/kernels.h"

#include "simd/groups.h"

namespace tilewright::simd {

Kernel resolve_kernel(abi::LaneOp op, DType dst, DType source) {
  for (const auto group : {arithmetic_kernel, bit_kernel, cast_kernel, math_kernel}) {
    if (const Kernel kernel = group(op, dst, source)) {
      return kernel;
    }
  }
  return nullptr;
}

void convert(DType to, void* dst, DType from, const void* source, size_t lanes,
             bool saturate_half) {
  // Cast from float32 to itself would round to whole numbers.
  const abi::LaneOp op = to == from ? abi::LaneOp::Copy : abi::LaneOp::Cast;
  find_kernel(op, to, from)(static_cast<std::byte*>(dst), static_cast<const std::byte*>(source),
                            nullptr, nullptr, lanes, Params{.saturate_half = saturate_half});
}

}  // namespace tilewright::simd
