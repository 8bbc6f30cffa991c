// The kernels of exact arithmetic.
#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "simd/groups.h"
#include "simd/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {
namespace {

using abi::LaneOp;

template <class V>
HWY_INLINE V relu(V v) {
  return maximum(v, hn::Zero(hn::DFromV<V>()));
}

// Integers wrap. Unsigned lanes say so in the portable target as well.
HWY_INLINE VI plus(VI a, VI b) { return as_int(hn::Add(as_word(a), as_word(b))); }
HWY_INLINE VI minus(VI a, VI b) { return as_int(hn::Sub(as_word(a), as_word(b))); }
HWY_INLINE VI times(VI a, VI b) { return as_int(hn::Mul(as_word(a), as_word(b))); }
HWY_INLINE VI magnitude(VI a) { return hn::Max(a, minus(ints(0), a)); }
HWY_INLINE VF plus(VF a, VF b) { return canonical(hn::Add(a, b)); }
HWY_INLINE VF minus(VF a, VF b) { return canonical(hn::Sub(a, b)); }
HWY_INLINE VF times(VF a, VF b) { return canonical(hn::Mul(a, b)); }
HWY_INLINE VF magnitude(VF a) { return hn::Abs(a); }

/// By repeated squaring. A negative exponent gives the whole part of the reciprocal.
HWY_NOINLINE VI integer_power(VI base, VI exponent) {
  const auto vanishes = hn::And(hn::Lt(exponent, ints(0)), hn::Ne(magnitude(base), ints(1)));
  VI result = ints(1);
  for (VU rest = as_word(exponent); !hn::AllTrue(DU(), hn::Eq(rest, words(0)));
       rest = hn::ShiftRight<1>(rest)) {
    result = hn::IfThenElse(hn::TestBit(as_int(rest), ints(1)), times(result, base), result);
    base = times(base, base);
  }
  return hn::IfThenZeroElse(vanishes, result);
}

/// The result of a call that ends in a cast to 8 bits.
template <class Out>
HWY_INLINE VI to_byte(VF v) {
  return to_integer<Stored<Out>>(rounded<F16>(v, false), Rounding::Rint);
}
template <class Out>
HWY_INLINE VI to_byte(VI v) {
  return hn::Min(v, ints(std::numeric_limits<Stored<Out>>::max()));
}

TW_BINARY(Add, plus(a, b));
TW_BINARY(Sub, minus(a, b));
TW_BINARY(Mul, times(a, b));
TW_BINARY(Div, canonical(divide(a, b)));
TW_BINARY(Max, maximum(a, b));
TW_BINARY(Min, minimum(a, b));
TW_UNARY(Abs, magnitude(a));
TW_UNARY(Relu, relu(a));
TW_BINARY(LeakyRelu, hn::IfThenElse(hn::RebindMask(DF(), hn::Lt(as_int(a), ints(0))), times(a, b),
                                    canonical(a)));
TW_UNARY(Reciprocal, canonical(divide(floats(1), a)));
TW_UNARY(Sqrt, canonical(hn::Sqrt(a)));
TW_UNARY(Rsqrt, canonical(divide(floats(1), hn::Sqrt(a))));
// The documented tables of extreme values show a product that is rounded before it is added.
TW_TERNARY(Axpy, plus(s.keep(times(a, c)), b));
TW_TERNARY(MulAddDst, plus(s.keep(times(a, b)), c));
TW_TERNARY(FusedMulAdd, plus(s.keep(times(a, c)), b));
TW_TERNARY(MulAddRelu, relu(plus(s.keep(times(a, c)), b)));
TW_BINARY(AddRelu, relu(s.keep(plus(a, b))));
TW_BINARY(SubRelu, relu(s.keep(minus(a, b))));
TW_BINARY(AddReluToByte, to_byte<Out>(relu(plus(a, b))));
TW_BINARY(SubReluToByte, to_byte<Out>(relu(minus(a, b))));
TW_BINARY(MulToByte, to_byte<Out>(times(a, b)));
TW_BINARY(ReGlu, times(a, relu(b)));
TW_BINARY(Power, integer_power(a, b));
TW_BINARY(ReversedPower, integer_power(b, a));
TW_UNARY(Frac, minus(a, to_whole(a, Rounding::Trunc)));
TW_UNARY(Sign, hn::Sub(hn::IfThenElseZero(hn::Gt(a, floats(0)), floats(1)),
                       hn::IfThenElseZero(hn::Lt(a, floats(0)), floats(1))));

template <Rounding kMode>
TW_UNARY(Whole, canonical(to_whole(a, kMode)));

struct AddDeqRelu {
  static HWY_INLINE VF apply(Setting<F16> /*s*/, VI a, VI b, VF scale) {
    return relu(times(hn::ConvertTo(DF(), plus(a, b)), scale));
  }
};

/// What integers and floating types both have.
template <class T>
Kernel common(LaneOp op) {
  switch (op) {
    case LaneOp::Add:
      return map<Add, T, T, T>;
    case LaneOp::Sub:
      return map<Sub, T, T, T>;
    case LaneOp::Mul:
      return map<Mul, T, T, T>;
    case LaneOp::Max:
      return map<Max, T, T, T>;
    case LaneOp::Min:
      return map<Min, T, T, T>;
    case LaneOp::Adds:
      return map<Add, T, T, Scalar<T>>;
    case LaneOp::Muls:
      return map<Mul, T, T, Scalar<T>>;
    case LaneOp::Maxs:
    case LaneOp::ClampMin:
      return map<Max, T, T, Scalar<T>>;
    case LaneOp::Mins:
    case LaneOp::ClampMax:
      return map<Min, T, T, Scalar<T>>;
    case LaneOp::Abs:
      return map<Abs, T, T>;
    case LaneOp::Relu:
      return map<Relu, T, T>;
    case LaneOp::AddRelu:
      return map<AddRelu, T, T, T>;
    case LaneOp::SubRelu:
      return map<SubRelu, T, T, T>;
    case LaneOp::MulAddDst:
      return map<MulAddDst, T, T, T, T>;
    default:
      return nullptr;
  }
}

template <class T>
Kernel floating(LaneOp op) {
  switch (op) {
    case LaneOp::Div:
      return map<Div, T, T, T>;
    case LaneOp::LeakyRelu:
      return map<LeakyRelu, T, T, Scalar<T>>;
    case LaneOp::Reciprocal:
      return map<Reciprocal, T, T>;
    case LaneOp::Sqrt:
      return map<Sqrt, T, T>;
    case LaneOp::Rsqrt:
      return map<Rsqrt, T, T>;
    case LaneOp::Axpy:
    case LaneOp::SplitAxpy:
      return map<Axpy, T, T, T, Scalar<T>>;
    case LaneOp::FusedMulAdd:
      return map<FusedMulAdd, T, T, T, T>;
    case LaneOp::MulAddRelu:
      return map<MulAddRelu, T, T, T, T>;
    case LaneOp::ReGlu:
      return map<ReGlu, T, T, T>;
    case LaneOp::Ceil:
      return map<Whole<Rounding::Ceil>, T, T>;
    case LaneOp::Floor:
      return map<Whole<Rounding::Floor>, T, T>;
    case LaneOp::Round:
      return map<Whole<Rounding::Rint>, T, T>;
    case LaneOp::Trunc:
      return map<Whole<Rounding::Trunc>, T, T>;
    case LaneOp::Frac:
      return map<Frac, T, T>;
    case LaneOp::Sign:
      return map<Sign, T, T>;
    default:
      return common<T>(op);
  }
}

/// Only atomic stores compute on these types.
template <class T>
Kernel atomic(LaneOp op) {
  switch (op) {
    case LaneOp::Add:
      return map<Add, T, T, T>;
    case LaneOp::Max:
      return map<Max, T, T, T>;
    case LaneOp::Min:
      return map<Min, T, T, T>;
    default:
      return nullptr;
  }
}

Kernel int32(LaneOp op) {
  switch (op) {
    case LaneOp::Power:
      return map<Power, I32, I32, I32>;
    case LaneOp::PowerScalar:
      return map<Power, I32, I32, Scalar<I32>>;
    case LaneOp::ScalarPower:
      return map<ReversedPower, I32, I32, Scalar<I32>>;
    default:
      return common<I32>(op);
  }
}

/// The calls whose destination has another type than their sources.
Kernel mixed(LaneOp op, DType dst, DType source) {
  using enum DType;
  const struct {
    LaneOp op;
    DType dst;
    DType source;
    Kernel kernel;
  } rows[] = {
      {LaneOp::Axpy, Float32, Float16, map<Axpy, F32, F16, F32, Scalar<F16>>},
      {LaneOp::SplitAxpy, Float32, Float16, map<Axpy, F32, F16, F32, Scalar<F16>>},
      {LaneOp::MulAddDst, Float32, Float16, map<MulAddDst, F32, F16, F16, F32>},
      {LaneOp::AddReluCast, Float16, Float32, map<AddRelu, F16, F32, F32>},
      {LaneOp::AddReluCast, Int8, Float16, map<AddReluToByte, I8, F16, F16>},
      {LaneOp::AddReluCast, Int8, Int16, map<AddReluToByte, I8, I16, I16>},
      {LaneOp::SubReluCast, Float16, Float32, map<SubRelu, F16, F32, F32>},
      {LaneOp::SubReluCast, Int8, Float16, map<SubReluToByte, I8, F16, F16>},
      {LaneOp::SubReluCast, Int8, Int16, map<SubReluToByte, I8, I16, I16>},
      {LaneOp::MulCast, Int8, Float16, map<MulToByte, I8, F16, F16>},
      {LaneOp::MulCast, UInt8, Float16, map<MulToByte, U8, F16, F16>},
      {LaneOp::AddDeqRelu, Float16, Int32, map<AddDeqRelu, F16, I32, I32, Scalar<F16>>},
  };
  for (const auto& row : rows) {
    if (row.op == op && row.dst == dst && row.source == source) {
      return row.kernel;
    }
  }
  return nullptr;
}

Kernel choose(LaneOp op, DType dst, DType source) {
  if (dst != source) {
    return mixed(op, dst, source);
  }
  // Only a wrapping sum or product is the same with and without a sign.
  const bool signless = op == LaneOp::MulAddDst;
  switch (dst) {
    case DType::Float32:
      return floating<F32>(op);
    case DType::Float16:
      return floating<F16>(op);
    case DType::BFloat16:
      return op == LaneOp::ReGlu ? map<ReGlu, BF16, BF16, BF16> : atomic<BF16>(op);
    case DType::Int8:
      return op == LaneOp::Abs ? map<Abs, I8, I8> : atomic<I8>(op);
    case DType::Int16:
      return common<I16>(op);
    case DType::Int32:
      return int32(op);
    case DType::UInt16:
      return signless ? common<I16>(op) : nullptr;
    case DType::UInt32:
      return signless ? common<I32>(op) : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace
}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TW_EXPORT_GROUP(arithmetic_kernel)
#endif
