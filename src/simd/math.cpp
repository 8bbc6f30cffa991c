// The kernels of transcendental functions, on SLEEF. float16 is computed in float32.
#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/math.cpp"
#include <hwy/foreach_target.h>

#include "simd/groups.h"
#include "simd/rounding-inl.h"
#include "simd/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {
namespace {

using abi::LaneOp;

/// x / (1 + e^-t), which is x times the sigmoid of t.
HWY_INLINE VF gated(VF x, VF t) { return x / (floats(1) + exp(hn::Neg(t))); }

HWY_INLINE VF sigmoid(VF x) { return gated(floats(1), x); }
HWY_INLINE VF silu(VF x) { return gated(x, x); }
HWY_INLINE VF faster_gelu(VF x) { return gated(x, floats(1.702F) * x); }

/// The approximation by tanh, as documented.
HWY_INLINE VF gelu(VF x) {
  return gated(x, floats(1.5957691F) * (x + floats(0.044715F) * x * x * x));
}

HWY_INLINE VF faster_gelu_v2(VF x) {
  const VF knee = floats(1.769F);
  const VF distance = hn::Min(hn::Abs(floats(0.7071F) * x), knee) - knee;
  const VF half = floats(0.5F);
  return x * (hn::CopySign(half - floats(0.1444F) * distance * distance, x) + half);
}

/// Reflects a negative argument, raises it by six, and sums the asymptotic series.
HWY_INLINE VF digamma(VF x) {
  const VF one = floats(1);
  const auto negative = hn::Lt(x, floats(0));
  VF z = hn::IfThenElse(negative, one - x, x);
  VF steps = floats(0);
  for (int i = 0; i < 6; ++i) {
    steps = steps + one / z;
    z = z + one;
  }
  const VF r = one / (z * z);
  const VF series = r * (floats(1.0F / 12) - r * (floats(1.0F / 120) - r * floats(1.0F / 252)));
  const VF positive = log(z) - floats(0.5F) / z - series - steps;
  const VF pi = floats(3.14159265F);
  const VF fraction = x - nearest_whole(x);
  const VF reflected = hn::IfThenElse(hn::Eq(fraction, floats(0)), not_a_number(),
                                      positive - divide(pi, tan(pi * fraction)));
  return hn::IfThenElse(negative, reflected,
                        hn::IfThenElse(hn::Eq(x, floats(0)), hn::Neg(divide(one, x)), positive));
}

template <VF (*kFunction)(VF)>
TW_UNARY(Of, canonical(kFunction(a)));

TW_BINARY(Power, canonical(pow(a, b)));
TW_BINARY(ReversedPower, canonical(pow(b, a)));
TW_BINARY(Fmod, canonical(fmod(a, b)));
TW_BINARY(Swish, canonical(gated(a, a* b)));
TW_BINARY(GeGlu, canonical(a* gelu(b)));
TW_TERNARY(SwiGlu, canonical(a* gated(b, b* c)));

template <class T>
Kernel function(LaneOp op) {
  switch (op) {
    case LaneOp::Exp:
    case LaneOp::TaylorExp:
      return map<Of<exp>, T, T>;
    case LaneOp::Ln:
    case LaneOp::Log:
      return map<Of<log>, T, T>;
    case LaneOp::Log2:
      return map<Of<log2>, T, T>;
    case LaneOp::Log10:
      return map<Of<log10>, T, T>;
    case LaneOp::Acos:
      return map<Of<acos>, T, T>;
    case LaneOp::Acosh:
      return map<Of<acosh>, T, T>;
    case LaneOp::Asin:
      return map<Of<asin>, T, T>;
    case LaneOp::Asinh:
      return map<Of<asinh>, T, T>;
    case LaneOp::Atan:
      return map<Of<atan>, T, T>;
    case LaneOp::Atanh:
      return map<Of<atanh>, T, T>;
    case LaneOp::Cos:
      return map<Of<cos>, T, T>;
    case LaneOp::Cosh:
      return map<Of<cosh>, T, T>;
    case LaneOp::Sin:
      return map<Of<sin>, T, T>;
    case LaneOp::Sinh:
      return map<Of<sinh>, T, T>;
    case LaneOp::Tan:
      return map<Of<tan>, T, T>;
    case LaneOp::Tanh:
      return map<Of<tanh>, T, T>;
    case LaneOp::Erf:
      return map<Of<erf>, T, T>;
    case LaneOp::Erfc:
      return map<Of<erfc>, T, T>;
    case LaneOp::Lgamma:
      return map<Of<lgamma>, T, T>;
    case LaneOp::Digamma:
      return map<Of<digamma>, T, T>;
    case LaneOp::Power:
      return map<Power, T, T, T>;
    case LaneOp::PowerScalar:
      return map<Power, T, T, Scalar<T>>;
    case LaneOp::ScalarPower:
      return map<ReversedPower, T, T, Scalar<T>>;
    case LaneOp::Fmod:
      return map<Fmod, T, T, T>;
    case LaneOp::Sigmoid:
      return map<Of<sigmoid>, T, T>;
    case LaneOp::Silu:
      return map<Of<silu>, T, T>;
    case LaneOp::Swish:
      return map<Swish, T, T, Scalar<T>>;
    case LaneOp::Gelu:
      return map<Of<gelu>, T, T>;
    case LaneOp::FasterGelu:
      return map<Of<faster_gelu>, T, T>;
    case LaneOp::FasterGeluV2:
      return map<Of<faster_gelu_v2>, T, T>;
    case LaneOp::GeGlu:
      return map<GeGlu, T, T, T>;
    case LaneOp::SwiGlu:
      return map<SwiGlu, T, T, T, Scalar<F32>>;
    default:
      return nullptr;
  }
}

Kernel choose(LaneOp op, DType dst, DType source) {
  if (dst == source && dst == DType::Float32) {
    return function<F32>(op);
  }
  return dst == source && dst == DType::Float16 ? function<F16>(op) : nullptr;
}

}  // namespace
}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TW_EXPORT_GROUP(math_kernel)
#endif
