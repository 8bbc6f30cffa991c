// Reduction trees and arithmetic progressions.
#include "simd/series.h"

#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/series.cpp"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {
namespace {

void fold_level(float* results, const float* values, size_t pairs, Folding folding) {
  for (size_t i = 0; i < pairs; i += kLanes) {
    VF even;
    VF odd;
    hn::LoadInterleaved2(DF(), values + 2 * i, even, odd);
    VF result = canonical(hn::Add(even, odd));
    if (folding.fold != abi::Fold::Sum) {
      result = folding.fold == abi::Fold::Max ? maximum(even, odd) : minimum(even, odd);
    }
    hn::StoreU(folding.half ? rounded<F16>(result, folding.saturate_half) : result, DF(),
               results + i);
  }
}

HWY_INLINE VF term(VF first, VF difference, VI index) {
  return canonical(hn::Add(first, hn::Mul(hn::ConvertTo(DF(), index), difference)));
}
HWY_INLINE VI term(VI first, VI difference, VI index) {
  return as_int(hn::Add(as_word(first), hn::Mul(as_word(index), as_word(difference))));
}

template <class T>
void write_terms(std::byte* dst, size_t lanes, int32_t start, const Progression& progression) {
  const auto first = broadcast<T>(progression.first);
  const auto difference = broadcast<T>(progression.difference);
  for (size_t i = 0; i < lanes; i += kLanes) {
    Spare spare;
    store<T>(term(first, difference, hn::Iota(DI(), start + static_cast<int32_t>(i))), spare.bytes,
             0, progression.saturate_half);
    drain_spare(spare, dst + i * sizeof(Stored<T>), HWY_MIN(kLanes, lanes - i) * sizeof(Stored<T>));
  }
}

void write_any(std::byte* dst, size_t lanes, int32_t start, const Progression& progression) {
  switch (progression.type) {
    case DType::Float16:
      return write_terms<F16>(dst, lanes, start, progression);
    case DType::Float32:
      return write_terms<F32>(dst, lanes, start, progression);
    case DType::Int16:
      return write_terms<I16>(dst, lanes, start, progression);
    default:
      return write_terms<I32>(dst, lanes, start, progression);
  }
}

}  // namespace
}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilewright::simd {

HWY_EXPORT(fold_level);
HWY_EXPORT(write_any);

void fold_pairs(float* results, const float* values, size_t pairs, Folding folding) {
  HWY_DYNAMIC_DISPATCH(fold_level)(results, values, pairs, folding);
}

void write_progression(std::byte* dst, size_t lanes, int32_t start,
                       const Progression& progression) {
  HWY_DYNAMIC_DISPATCH(write_any)(dst, lanes, start, progression);
}

}  // namespace tilewright::simd
#endif
