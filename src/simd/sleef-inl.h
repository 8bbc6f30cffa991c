// SLEEF's functions on Highway's vectors. Compiled once a target.
#if defined(TILEWRIGHT_SIMD_SLEEF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEWRIGHT_SIMD_SLEEF_INL_H
#undef TILEWRIGHT_SIMD_SLEEF_INL_H
#else
#define TILEWRIGHT_SIMD_SLEEF_INL_H
#endif

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {

// SLEEF's header hides the functions of every target that the whole file is not compiled for, so
// they are declared here. The "finz" and "cinz" variants give a lane the same result whatever its
// neighbours are, with and without fused multiply-add.
#undef TW_SLEEF
#if HWY_TARGET <= HWY_AVX3
#define TW_SLEEF(name, error) "Sleef_finz_" #name "f16_" #error "avx512f"
#elif HWY_TARGET == HWY_AVX2
#define TW_SLEEF(name, error) "Sleef_finz_" #name "f8_" #error "avx2"
#elif HWY_TARGET == HWY_NEON
#define TW_SLEEF(name, error) "Sleef_finz_" #name "f4_" #error "advsimd"
#else
#define TW_SLEEF(name, error) "Sleef_cinz_" #name "f1_" #error "purec"
#endif

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
template <class... Floats, class... Vectors>
HWY_INLINE VF call(float (*function)(Floats...), Vectors... vectors) {
  float results[kLanes];
  for (size_t i = 0; i < kLanes; ++i) {
    results[i] = function(hn::ExtractLane(vectors, i)...);
  }
  return hn::LoadU(DF(), results);
}
using Native = float;
#else
template <class Function, class... Vectors>
HWY_INLINE VF call(Function function, Vectors... vectors) {
  return VF{function(vectors.raw...)};
}
using Native = decltype(VF().raw);
#endif

#define TW_IMPORT_UNARY(name, error)                          \
  Native sleef_##name(Native) __asm__(TW_SLEEF(name, error)); \
  HWY_INLINE VF name(VF a) { return call(sleef_##name, a); }
#define TW_IMPORT_BINARY(name, error)                                 \
  Native sleef_##name(Native, Native) __asm__(TW_SLEEF(name, error)); \
  HWY_INLINE VF name(VF a, VF b) { return call(sleef_##name, a, b); }

TW_IMPORT_UNARY(acos, u10)
TW_IMPORT_UNARY(acosh, u10)
TW_IMPORT_UNARY(asin, u10)
TW_IMPORT_UNARY(asinh, u10)
TW_IMPORT_UNARY(atan, u10)
TW_IMPORT_UNARY(atanh, u10)
TW_IMPORT_UNARY(cos, u10)
TW_IMPORT_UNARY(cosh, u10)
TW_IMPORT_UNARY(erf, u10)
TW_IMPORT_UNARY(erfc, u15)
TW_IMPORT_UNARY(exp, u10)
TW_IMPORT_UNARY(lgamma, u10)
TW_IMPORT_UNARY(log, u10)
TW_IMPORT_UNARY(log10, u10)
TW_IMPORT_UNARY(log2, u10)
TW_IMPORT_UNARY(sin, u10)
TW_IMPORT_UNARY(sinh, u10)
TW_IMPORT_UNARY(tan, u10)
TW_IMPORT_UNARY(tanh, u10)
TW_IMPORT_BINARY(fmod, )
TW_IMPORT_BINARY(pow, u10)

}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
