// The rounding modes of Cast. Compiled once a target.
#if defined(TILEWRIGHT_SIMD_ROUNDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEWRIGHT_SIMD_ROUNDING_INL_H
#undef TILEWRIGHT_SIMD_ROUNDING_INL_H
#else
#define TILEWRIGHT_SIMD_ROUNDING_INL_H
#endif

#include <limits>

#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {

using abi::Rounding;

/// Highway's portable Round mistakes the number below one half, and loses the sign of a zero.
HWY_INLINE VF nearest_whole(VF v) {
  const VF big = floats(0x1p23F);
  const VF size = hn::Abs(v);
  return hn::IfThenElse(hn::Lt(size, big), hn::CopySign(hn::Sub(hn::Add(size, big), big), v), v);
}

HWY_INLINE VF to_whole(VF v, Rounding mode) {
  const VF nearest = nearest_whole(v);
  const VF one = floats(1);
  const VF size = hn::Abs(nearest);
  const VF excess = hn::Sub(hn::Abs(v), size);
  VF whole = nearest;
  if (mode == Rounding::Floor) {
    whole = hn::IfThenElse(hn::Gt(nearest, v), hn::Sub(nearest, one), nearest);
  } else if (mode == Rounding::Ceil) {
    whole = hn::IfThenElse(hn::Lt(nearest, v), hn::Add(nearest, one), nearest);
  } else if (mode == Rounding::Trunc) {
    whole = hn::IfThenElse(hn::Lt(excess, floats(0)), hn::Sub(size, one), size);
  } else if (mode == Rounding::Round) {
    whole = hn::IfThenElse(hn::Eq(excess, floats(0.5F)), hn::Add(size, one), size);
  }
  return hn::CopySign(whole, v);
}

/// Rounds and saturates. NaN gives 0.
template <class T>
HWY_INLINE VI to_integer(VF v, Rounding mode) {
  using Limits = std::numeric_limits<T>;
  // Highway's conversion saturates 2^31, which is what the largest int32 becomes here.
  return hn::ConvertTo(DI(), saturated(to_whole(v, mode), static_cast<float>(Limits::min()),
                                       static_cast<float>(Limits::max())));
}

HWY_INLINE VI one_if(hn::Mask<DF> mask) {
  return as_int(hn::IfThenElseZero(mask, as_float(ints(1))));
}

/// A value that narrows to what `mode` makes of `v`. It corrects the nearest value by one place.
template <class Format>
HWY_INLINE VF to_format(VF v, Rounding mode) {
  if (HWY_LIKELY(mode <= Rounding::Rint)) {
    return v;
  }
  const V16 nearest = Format::narrow(v);
  const VF size = hn::Abs(Format::widen(nearest));
  const VF excess = hn::Sub(hn::Abs(v), size);
  const VI inexact = one_if(hn::Gt(hn::Abs(excess), floats(0)));
  const VI negative = one_if(hn::Lt(v, floats(0)));
  VI bits = U16::widen(nearest);
  if (mode == Rounding::Round) {
    const VF next = hn::Abs(Format::widen(U16::narrow(hn::Add(bits, ints(1)))));
    const auto tie = hn::Eq(hn::Add(excess, excess), hn::Sub(next, size));
    bits = hn::Add(bits, hn::And(inexact, one_if(tie)));
  } else {
    bits = hn::Sub(bits, one_if(hn::Lt(excess, floats(0))));
  }
  if (mode == Rounding::Floor) {
    bits = hn::Add(bits, hn::And(inexact, negative));
  } else if (mode == Rounding::Ceil) {
    bits = hn::Add(bits, hn::AndNot(negative, inexact));
  } else if (mode == Rounding::Odd) {
    bits = hn::Or(bits, inexact);
  }
  return Format::widen(U16::narrow(bits));
}

}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
