// The kernels of Cast.
#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/cast.cpp"
#include <hwy/foreach_target.h>

#include "simd/groups.h"
#include "simd/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {
namespace {

using abi::LaneOp;

template <class Out>
HWY_INLINE Rounding mode_of(Setting<Out> s) {
  return static_cast<Rounding>(s.mode);
}

HWY_INLINE VF exact_float(VF v) { return v; }
HWY_INLINE VF exact_float(VI v) { return hn::ConvertTo(DF(), v); }

TW_UNARY(Widen, exact_float(a));
TW_UNARY(Narrow, to_format<Out>(exact_float(a), mode_of(s)));
TW_UNARY(ToInteger, to_integer<Stored<Out>>(a, mode_of(s)));
// The device turns -0 into +0 here, as adding 0 does.
TW_UNARY(ToWhole, canonical(to_whole(hn::Add(a, floats(0)), mode_of(s))));
TW_UNARY(ToInt16, hn::Min(hn::Max(a, ints(INT16_MIN)), ints(INT16_MAX)));

struct Dequantize {
  static HWY_INLINE VF apply(Setting<F16> /*s*/, VI a, VF scale) {
    return canonical(hn::Mul(exact_float(a), scale));
  }
};

// The casts that need 64-bit lanes, and so take half as many at a time.

using DD = hn::ScalableTag<double>;
using DL = hn::RebindToSigned<DD>;
using VD = hn::Vec<DD>;
using VL = hn::Vec<DL>;

HWY_INLINE VL longs(int64_t value) { return hn::Set(DL(), value); }

/// Lanes as they are stored.
template <class T>
struct Wide {
  using D = hn::Rebind<T, DD>;
  static HWY_INLINE hn::Vec<D> widen(hn::Vec<D> v) { return v; }
  static HWY_INLINE hn::Vec<D> narrow(hn::Vec<D> v) { return v; }
};

HWY_INLINE VD to_double(hn::Vec<Wide<int32_t>::D> v) { return hn::PromoteTo(DD(), v); }

/// Exact, or rounded to odd, which a later rounding to float cannot tell from exact.
HWY_INLINE VD to_double(VL v) {
  const VL low = hn::And(v, longs(0x7FF));
  const VL odd = hn::Or(hn::Sub(v, low), hn::And(hn::Add(low, longs(0x7FF)), longs(0x800)));
  const auto big = hn::Or(hn::Gt(v, longs(1LL << 52)), hn::Lt(v, longs(-(1LL << 52))));
  return hn::ConvertTo(DD(), hn::IfThenElse(big, odd, v));
}

/// Rounds a whole number to the 24 bits of a float.
HWY_INLINE VD to_single(VD v, Rounding mode) {
  if (mode <= Rounding::Rint) {
    return v;
  }
  const VL lost = longs((1 << 29) - 1);
  const VL bits = hn::BitCast(DL(), v);
  VL carry = longs(mode == Rounding::Round ? 1 << 28 : 0);
  if (mode == Rounding::Floor) {
    carry = hn::And(hn::BroadcastSignBit(bits), lost);
  } else if (mode == Rounding::Ceil) {
    carry = hn::AndNot(hn::BroadcastSignBit(bits), lost);
  }
  return hn::BitCast(DD(), hn::AndNot(lost, hn::Add(bits, carry)));
}

TW_UNARY(ToSingle, hn::DemoteTo(Wide<float>::D(), to_single(to_double(a), mode_of(s))));
TW_UNARY(WidenInt32, hn::PromoteTo(DL(), a));
TW_UNARY(NarrowInt64, hn::BitCast(Wide<int32_t>::D(),
                                  hn::TruncateTo(Wide<uint32_t>::D(),
                                                 hn::BitCast(hn::RebindToUnsigned<DD>(),
                                                             hn::Min(hn::Max(a, longs(INT32_MIN)),
                                                                     longs(INT32_MAX))))));
TW_UNARY(WholeToInt64,
         hn::ConvertTo(DL(), hn::PromoteTo(DD(), hn::IfThenZeroElse(hn::IsNaN(a), a))));

/// Two kernels in turn, through a buffer of lanes no wider than a float.
template <Kernel kFirst, Kernel kSecond, int kDstBits, int kSourceBits>
void staged(std::byte* dst, const std::byte* a, const std::byte* /*b*/, const std::byte* /*c*/,
            size_t lanes, const Params& params) {
  constexpr size_t kStage = 256;
  alignas(64) std::byte stage[kStage * sizeof(float)];
  for (size_t i = 0; i < lanes; i += kStage) {
    const size_t part = HWY_MIN(kStage, lanes - i);
    kFirst(stage, a + i * kSourceBits / 8, nullptr, nullptr, part, params);
    kSecond(dst + i * kDstBits / 8, stage, nullptr, nullptr, part, params);
  }
}

void unpack_int4(std::byte* dst, const std::byte* a, const std::byte* /*b*/, const std::byte* /*c*/,
                 size_t lanes, const Params& /*params*/) {
  for (size_t i = 0; i < lanes; ++i) {
    const int nibble = std::to_integer<int>(a[i / 2]) >> (i % 2 * 4) & 0xF;
    dst[i] = static_cast<std::byte>((nibble ^ 8) - 8);
  }
}

void pack_int4(std::byte* dst, const std::byte* a, const std::byte* /*b*/, const std::byte* /*c*/,
               size_t lanes, const Params& /*params*/) {
  for (size_t i = 0; i < lanes; ++i) {
    const size_t shift = i % 2 * 4;
    const auto nibble = static_cast<std::byte>(0xF << shift);
    dst[i / 2] = (dst[i / 2] & ~nibble) | (a[i] << shift & nibble);
  }
}

TW_UNARY(ToInt4, hn::Min(hn::Max(to_integer<int8_t>(a, mode_of(s)), ints(-8)), ints(7)));

Kernel choose(LaneOp op, DType dst, DType source) {
  using enum DType;
  const struct {
    DType source;
    DType dst;
    Kernel kernel;
  } rows[] = {
      {Float16, Float32, map<Widen, F32, F16>},
      {Float16, Int32, map<ToInteger, I32, F16>},
      {Float16, Int16, map<ToInteger, I16, F16>},
      {Float16, Int8, map<ToInteger, I8, F16>},
      {Float16, UInt8, map<ToInteger, U8, F16>},
      {Float16, Int4, staged<map<ToInt4, I8, F16>, pack_int4, 4, 16>},
      {BFloat16, Float32, map<Widen, F32, BF16>},
      {BFloat16, Int32, map<ToInteger, I32, BF16>},
      {Float32, Float16, map<Narrow, F16, F32>},
      {Float32, BFloat16, map<Narrow, BF16, F32>},
      {Float32, Float32, map<ToWhole, F32, F32>},
      {Float32, Int16, map<ToInteger, I16, F32>},
      {Float32, Int32, map<ToInteger, I32, F32>},
      {Float32, Int64,
       staged<map<ToWhole, F32, F32>, map<WholeToInt64, Wide<int64_t>, Wide<float>>, 64, 32>},
      {Int4, Float16, staged<unpack_int4, map<Widen, F16, I8>, 16, 4>},
      {Int8, Float16, map<Widen, F16, I8>},
      {UInt8, Float16, map<Widen, F16, U8>},
      {Int16, Float16, map<Narrow, F16, I16>},
      {Int16, Float32, map<Widen, F32, I16>},
      {Int32, Float16, map<Dequantize, F16, I32, Scalar<F16>>},
      {Int32, Float32, map<ToSingle, Wide<float>, Wide<int32_t>>},
      {Int32, Int16, map<ToInt16, I16, I32>},
      {Int32, Int64, map<WidenInt32, Wide<int64_t>, Wide<int32_t>>},
      {Int64, Float32, map<ToSingle, Wide<float>, Wide<int64_t>>},
      {Int64, Int32, map<NarrowInt64, Wide<int32_t>, Wide<int64_t>>},
  };
  const bool dequantizes = op == LaneOp::CastDequant && source == Int32 && dst == Float16;
  for (const auto& row : rows) {
    if ((op == LaneOp::Cast || dequantizes) && row.dst == dst && row.source == source) {
      return row.kernel;
    }
  }
  return nullptr;
}

}  // namespace
}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TW_EXPORT_GROUP(cast_kernel)
#endif
