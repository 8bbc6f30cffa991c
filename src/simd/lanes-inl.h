// How each element type is loaded into 32-bit lanes and stored from them. Compiled once a target.
#if defined(TILEWRIGHT_SIMD_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEWRIGHT_SIMD_LANES_INL_H
#undef TILEWRIGHT_SIMD_LANES_INL_H
#else
#define TILEWRIGHT_SIMD_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DF = hn::ScalableTag<float>;
using DI = hn::RebindToSigned<DF>;
using DU = hn::RebindToUnsigned<DF>;
using D16 = hn::Rebind<uint16_t, DF>;
using VF = hn::Vec<DF>;
using VI = hn::Vec<DI>;
using VU = hn::Vec<DU>;
using V16 = hn::Vec<D16>;

constexpr size_t kLanes = hn::MaxLanes(DF());

HWY_INLINE VF floats(float value) { return hn::Set(DF(), value); }
HWY_INLINE VI ints(int32_t value) { return hn::Set(DI(), value); }
HWY_INLINE VU words(uint32_t value) { return hn::Set(DU(), value); }

template <class V>
HWY_INLINE VF as_float(V v) {
  return hn::BitCast(DF(), v);
}
template <class V>
HWY_INLINE VI as_int(V v) {
  return hn::BitCast(DI(), v);
}
template <class V>
HWY_INLINE VU as_word(V v) {
  return hn::BitCast(DU(), v);
}

HWY_INLINE VF not_a_number() { return as_float(words(0x7FFFFFFF)); }

/// Highway's portable targets give 0 for a division by zero, where IEEE 754 gives infinity or NaN.
HWY_INLINE VF divide(VF a, VF b) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  const VF infinity = hn::Or(b, as_float(words(0x7F800000)));
  return hn::IfThenElse(hn::Eq(b, floats(0)), hn::Mul(a, infinity), hn::Div(a, b));
#else
  return hn::Div(a, b);
#endif
}

/// Gives every NaN the same bits. Its payload would depend on the processor and on operand order.
HWY_INLINE VF canonical(VF v) { return hn::IfThenElse(hn::IsNaN(v), not_a_number(), v); }
HWY_INLINE VI canonical(VI v) { return v; }

/// Unlike the processors' own, these pass on a NaN from either side and put -0 below +0.
HWY_INLINE VF maximum(VF a, VF b) {
  const VF larger = hn::IfThenElse(hn::Eq(a, b), hn::And(a, b), hn::Max(a, b));
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), not_a_number(), larger);
}
HWY_INLINE VF minimum(VF a, VF b) {
  const VF smaller = hn::IfThenElse(hn::Eq(a, b), hn::Or(a, b), hn::Min(a, b));
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), not_a_number(), smaller);
}
HWY_INLINE VI maximum(VI a, VI b) { return hn::Max(a, b); }
HWY_INLINE VI minimum(VI a, VI b) { return hn::Min(a, b); }

/// Clamps to [low, high], and turns NaN into 0.
HWY_INLINE VF saturated(VF v, float low, float high) {
  return hn::IfThenZeroElse(hn::IsNaN(v), hn::Min(hn::Max(v, floats(low)), floats(high)));
}

// A format has a tag `D` for its stored lanes, and `widen` and `narrow` between those and the lanes
// that are computed on. One with a `kMax` saturates when the chip does.

struct F32 {
  using D = DF;
  static HWY_INLINE VF widen(VF v) { return v; }
  static HWY_INLINE VF narrow(VF v) { return v; }
};

struct F16 {
  using D = D16;
  static constexpr float kMax = 65504.0F;

#if HWY_TARGET <= HWY_AVX2 || (HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64)
  using Native = hn::Rebind<hwy::float16_t, DF>;
  // Highway 1.0 has no BitCast to float16.
  template <class To, class From>
  static HWY_INLINE To same_bits(From v) {
    return To{reinterpret_cast<decltype(To().raw)>(v.raw)};
  }
  static HWY_INLINE VF widen(V16 v) { return hn::PromoteTo(DF(), same_bits<hn::Vec<Native>>(v)); }
  static HWY_INLINE V16 narrow(VF v) { return same_bits<V16>(hn::DemoteTo(Native(), v)); }
#else
  // Highway's portable conversions truncate, and know neither infinity nor NaN.
  static HWY_INLINE VF widen(V16 v) {
    const VU bits = hn::PromoteTo(DU(), v);
    const VU moved = hn::ShiftLeft<13>(hn::And(bits, words(0x7FFF)));
    const VF finite = hn::Mul(as_float(moved), floats(0x1p112F));
    const VF special = as_float(hn::Or(moved, words(0x7F800000)));
    const VF quiet = hn::Or(special, as_float(words(0x00400000)));
    const VF size = hn::IfThenElse(hn::Le(finite, floats(kMax)), finite,
                                   hn::IfThenElse(hn::IsNaN(special), quiet, special));
    return hn::Or(size, as_float(hn::ShiftLeft<16>(hn::And(bits, words(0x8000)))));
  }

  static HWY_INLINE V16 narrow(VF v) {
    const VF size = hn::Abs(v);
    const VU bits = as_word(size);
    const VU odd = hn::And(hn::ShiftRight<13>(bits), words(1));
    const VU normal = hn::ShiftRight<13>(hn::Add(hn::Sub(bits, words(0x37FFF001)), odd));
    // The last place of 0.5 is the smallest subnormal, so the addition rounds.
    const VU tiny = hn::Sub(as_word(hn::Add(size, floats(0.5F))), as_word(floats(0.5F)));
    const VU nan = hn::Or(hn::And(hn::ShiftRight<13>(bits), words(0x3FF)), words(0x7E00));
    VF half = hn::IfThenElse(hn::Lt(size, floats(0x1p-14F)), as_float(tiny), as_float(normal));
    half = hn::IfThenElse(hn::Ge(size, floats(65536.0F)), as_float(words(0x7C00)), half);
    half = hn::IfThenElse(hn::IsNaN(v), as_float(nan), half);
    const VU sign = hn::And(hn::ShiftRight<16>(as_word(v)), words(0x8000));
    return hn::TruncateTo(D(), hn::Or(as_word(half), sign));
  }
#endif
};

struct BF16 {
  using D = D16;
  static constexpr float kMax = 0x1.FEp127F;

  static HWY_INLINE VF widen(V16 v) { return as_float(hn::ShiftLeft<16>(hn::PromoteTo(DU(), v))); }

  static HWY_INLINE V16 narrow(VF v) {
    const VU odd = hn::And(hn::ShiftRight<16>(as_word(v)), words(1));
    const VF rounded = as_float(hn::Add(hn::Add(as_word(v), words(0x7FFF)), odd));
    const VU bits = as_word(hn::IfThenElse(hn::IsNaN(v), not_a_number(), rounded));
    return hn::DemoteTo(D(), as_int(hn::ShiftRight<16>(bits)));
  }
};

/// Narrowing keeps the low bits.
template <class T>
struct Int {
  using D = hn::Rebind<T, DF>;

  static HWY_INLINE VI widen(hn::Vec<D> v) {
    if constexpr (sizeof(T) == 4) {
      return as_int(v);
    } else {
      return hn::PromoteTo(DI(), v);
    }
  }

  static HWY_INLINE hn::Vec<D> narrow(VI v) {
    if constexpr (sizeof(T) == 4) {
      return hn::BitCast(D(), v);
    } else {
      return hn::BitCast(D(), hn::TruncateTo(hn::RebindToUnsigned<D>(), as_word(v)));
    }
  }
};

using I8 = Int<int8_t>;
using U8 = Int<uint8_t>;
using I16 = Int<int16_t>;
using U16 = Int<uint16_t>;
using I32 = Int<int32_t>;

template <class Format>
using Stored = hn::TFromD<typename Format::D>;

template <class Format>
HWY_INLINE auto load(const std::byte* base, size_t lane) {
  return Format::widen(
      hn::LoadU(typename Format::D(), reinterpret_cast<const Stored<Format>*>(base) + lane));
}

/// Every lane is the element whose bits are the low bytes of `bits`.
template <class Format>
HWY_INLINE auto broadcast(uint64_t bits) {
  const hn::RebindToUnsigned<typename Format::D> raw;
  const auto lanes = hn::Set(raw, static_cast<hn::TFromD<decltype(raw)>>(bits));
  return Format::widen(hn::BitCast(typename Format::D(), lanes));
}

template <class Format, class V>
HWY_INLINE auto narrow(V v, bool saturate) {
  if constexpr (std::is_same_v<Format, F16> || std::is_same_v<Format, BF16>) {
    if (HWY_UNLIKELY(saturate)) {
      v = saturated(v, -Format::kMax, Format::kMax);
    }
  }
  return Format::narrow(v);
}

template <class Format, class V>
HWY_INLINE void store(V v, std::byte* base, size_t lane, bool saturate) {
  hn::StoreU(narrow<Format>(v, saturate), typename Format::D(),
             reinterpret_cast<Stored<Format>*>(base) + lane);
}

/// The value that storing and loading again would give.
template <class Format, class V>
HWY_INLINE V rounded(V v, bool saturate) {
  return Format::widen(narrow<Format>(v, saturate));
}

}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
