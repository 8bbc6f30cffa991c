// The kernels that move, combine, shift, compare and select bits.
#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/bits.cpp"
#include <hwy/foreach_target.h>

#include "simd/groups.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {
namespace {

using abi::LaneOp;

using abi::Comparison;

/// Whole vectors of lanes that are only moved or combined.
template <class T>
struct Raw {
  using D = hn::ScalableTag<T>;
  static HWY_INLINE hn::Vec<D> widen(hn::Vec<D> v) { return v; }
  static HWY_INLINE hn::Vec<D> narrow(hn::Vec<D> v) { return v; }
};

TW_UNARY(Same, a);
TW_UNARY(Not, hn::Not(a));
TW_BINARY(And, hn::And(a, b));
TW_BINARY(Or, hn::Or(a, b));
TW_BINARY(Xor, hn::Xor(a, b));

template <class T>
Kernel raw(LaneOp op) {
  using R = Raw<T>;
  switch (op) {
    case LaneOp::Duplicate:
      return map<Same, R, Scalar<R>>;
    case LaneOp::Copy:
      return map<Same, R, R>;
    case LaneOp::Not:
      return map<Not, R, R>;
    case LaneOp::And:
      return map<And, R, R, R>;
    case LaneOp::Or:
      return map<Or, R, R, R>;
    case LaneOp::Xor:
      return map<Xor, R, R, R>;
    default:
      return nullptr;
  }
}

/// A distance of 32 or more shifts everything out.
HWY_INLINE VI shift_left(VI v, uint32_t by) {
  return by < 32 ? as_int(hn::ShiftLeftSame(as_word(v), static_cast<int>(by))) : ints(0);
}

template <class T>
HWY_INLINE VI shift_right(VI v, uint32_t by) {
  if constexpr (std::is_signed_v<T>) {
    return hn::ShiftRightSame(v, static_cast<int>(HWY_MIN(by, 31)));
  } else {
    return by < 32 ? as_int(hn::ShiftRightSame(as_word(v), static_cast<int>(by))) : ints(0);
  }
}

/// Adds the last bit that was shifted out.
template <class T>
HWY_INLINE VI shift_right(VI v, uint32_t by, bool round) {
  const VI shifted = shift_right<T>(v, by);
  if (!round || !std::is_signed_v<T> || by == 0) {
    return shifted;
  }
  return hn::Add(shifted, hn::And(shift_right<T>(v, by - 1), ints(1)));
}

TW_BINARY(ShiftLeft, shift_left(a, hn::GetLane(as_word(b))));
TW_BINARY(ShiftRight, shift_right<Stored<Out>>(a, hn::GetLane(as_word(b)), s.mode != 0));

template <class T>
Kernel shift(LaneOp op) {
  using I = Int<T>;
  return op == LaneOp::ShiftLeft ? map<ShiftLeft, I, I, Scalar<I>>
                                 : map<ShiftRight, I, I, Scalar<I>>;
}

/// Lanes that fill whole bytes of a mask.
constexpr uint8_t kGroup = HWY_MAX(kLanes, 8);

/// Moves the values so that a signed comparison orders them.
struct OrderedU32 : Int<uint32_t> {
  static HWY_INLINE VI widen(VU v) { return as_int(hn::Xor(v, words(0x80000000))); }
};

template <class V>
HWY_INLINE auto holds(Comparison comparison, V a, V b) {
  switch (comparison) {
    case Comparison::Lt:
      return hn::Lt(a, b);
    case Comparison::Gt:
      return hn::Gt(a, b);
    case Comparison::Eq:
      return hn::Eq(a, b);
    case Comparison::Le:
      return hn::Or(hn::Lt(a, b), hn::Eq(a, b));
    case Comparison::Ge:
      return hn::Or(hn::Gt(a, b), hn::Eq(a, b));
    default:
      return hn::Or(hn::Lt(a, b), hn::Gt(a, b));  // On the device, NaN is not unequal.
  }
}

template <class A, class B>
void compare(std::byte* dst, const std::byte* a, const std::byte* b, const std::byte* c,
             size_t lanes, const Params& params) {
  const auto comparison = static_cast<Comparison>(params.mode);
  const Reader<A> x(a, params);
  const Reader<B> y(b, params);
  const size_t whole = lanes - lanes % kGroup;
  for (size_t i = 0; i < whole; i += kGroup) {
    uint64_t group = 0;
    for (size_t j = 0; j < kGroup; j += kLanes) {
      uint64_t bits = 0;
      hn::StoreMaskBits(hn::DFromV<decltype(x.at(0))>(),
                        holds(comparison, x.at(i + j), y.at(i + j)),
                        reinterpret_cast<uint8_t*>(&bits));
      group |= bits << j;
    }
    std::memcpy(dst + i / 8, &group, kGroup / 8);
  }
  if (whole != lanes) {
    finish(dst, a, b, c, lanes, params, compare<A, B>,
           {kGroup, {1, Reader<A>::kBits, Reader<B>::kBits}});
  }
}

template <class T>
Kernel comparison(LaneOp op) {
  return op == LaneOp::Compare ? compare<T, T> : compare<T, Scalar<T>>;
}

Kernel comparison(LaneOp op, DType source) {
  switch (source) {
    case DType::Float32:
      return comparison<F32>(op);
    case DType::Float16:
      return comparison<F16>(op);
    case DType::Int16:
      return comparison<I16>(op);
    case DType::UInt16:
      return comparison<U16>(op);
    case DType::Int32:
      return comparison<I32>(op);
    case DType::UInt32:
      return comparison<OrderedU32>(op);
    default:
      return nullptr;
  }
}

template <class T, class Otherwise>
void select(std::byte* dst, const std::byte* a, const std::byte* b, const std::byte* c,
            size_t lanes, const Params& params) {
  const Reader<T> x(b, params);
  const Reader<Otherwise> y(c, params);
  const size_t whole = lanes - lanes % kGroup;
  for (size_t i = 0; i < whole; i += kGroup) {
    uint64_t group = 0;
    std::memcpy(&group, a + i / 8, kGroup / 8);
    for (size_t j = 0; j < kGroup; j += kLanes) {
      const uint64_t bits = group >> j & ((1U << kLanes) - 1);
      const auto mask = hn::LoadMaskBits(DI(), reinterpret_cast<const uint8_t*>(&bits));
      store<T>(hn::IfThenElse(mask, x.at(i + j), y.at(i + j)), dst, i + j, false);
    }
  }
  if (whole != lanes) {
    finish(dst, a, b, c, lanes, params, select<T, Otherwise>,
           {kGroup, {Reader<T>::kBits, 1, Reader<T>::kBits, Reader<Otherwise>::kBits}});
  }
}

template <class T>
Kernel selection(LaneOp op) {
  return op == LaneOp::Select ? select<T, T> : select<T, Scalar<T>>;
}

Kernel shift(LaneOp op, DType type) {
  switch (type) {
    case DType::Int16:
      return shift<int16_t>(op);
    case DType::UInt16:
      return shift<uint16_t>(op);
    case DType::Int32:
      return shift<int32_t>(op);
    case DType::UInt32:
      return shift<uint32_t>(op);
    default:
      return nullptr;
  }
}

Kernel choose(LaneOp op, DType dst, DType source) {
  if (op == LaneOp::Compare || op == LaneOp::CompareScalar) {
    return dst == DType::Bit ? comparison(op, source) : nullptr;
  }
  if (dst != source) {
    return nullptr;
  }
  if (op == LaneOp::ShiftLeft || op == LaneOp::ShiftRight) {
    return shift(op, dst);
  }
  const bool selects = op == LaneOp::Select || op == LaneOp::SelectScalar;
  switch (bits_of(dst)) {
    case 8:
      return raw<uint8_t>(op);
    case 16:
      return selects ? selection<U16>(op) : raw<uint16_t>(op);
    case 32:
      return selects ? selection<I32>(op) : raw<uint32_t>(op);
    case 64:
      return raw<uint64_t>(op);
    default:
      return nullptr;
  }
}

}  // namespace
}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TW_EXPORT_GROUP(bit_kernel)
#endif
