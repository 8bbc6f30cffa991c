// Arithmetic on single numbers: conversions, bit counts and rounding to multiples.
#pragma once

#include "tilewright_kernel/number_types.h"
#include "tilewright_kernel/round_mode.h"

namespace tilewright::abi {

/// An integer argument. It costs a user-defined conversion, so an operator's own function of the
/// same name is always the better match, whatever that one means.
struct Count {
  template <class T, std::enable_if_t<std::is_convertible_v<T, uint32_t>, int> = 0>
  constexpr Count(T number) : value(static_cast<uint32_t>(number)) {}

  uint32_t value;
};

/// Rounds to an integer as `mode` says, and saturates. NaN gives 0.
inline int32_t round_to_int32(float value, AscendC::RoundMode mode) {
  using AscendC::RoundMode;
  if (__builtin_isnan(value)) return 0;
  if (value >= 0x1p31F) return INT32_MAX;
  if (value <= -0x1p31F) return INT32_MIN;
  const auto whole = static_cast<int32_t>(value);
  const float rest = value - static_cast<float>(whole);
  const int32_t away = rest < 0 ? whole - 1 : whole + 1;
  const float distance = rest < 0 ? -rest : rest;
  if (mode == RoundMode::CAST_TRUNC) return whole;
  if (mode == RoundMode::CAST_FLOOR) return rest < 0 ? away : whole;
  if (mode == RoundMode::CAST_CEIL) return rest > 0 ? away : whole;
  if (distance != 0.5F) return distance > 0.5F ? away : whole;
  return mode == RoundMode::CAST_ROUND || whole % 2 != 0 ? away : whole;
}

/// Of the two halves around `value`, the one whose last bit is set.
inline half round_to_odd_half(float value) {
  const half nearest = static_cast<half>(value);
  const float error = __builtin_fabsf(static_cast<float>(nearest)) - __builtin_fabsf(value);
  const uint64_t bits = bits_of_value(nearest);
  if (!(error < 0 || error > 0) || bits % 2 != 0) return nearest;
  return value_from_bits<half>(error > 0 ? bits - 1 : bits + 1);
}

}  // namespace tilewright::abi

namespace AscendC {

constexpr uint32_t DivCeil(tilewright::abi::Count a, tilewright::abi::Count b) {
  return b.value == 0 ? 0 : (a.value + b.value - 1) / b.value;
}

constexpr uint32_t AlignUp(tilewright::abi::Count a, tilewright::abi::Count b) {
  return DivCeil(a, b) * b.value;
}

constexpr uint32_t Ceil(tilewright::abi::Count a, tilewright::abi::Count b) {
  return DivCeil(a, b);
}

constexpr int32_t CeilDivision(tilewright::abi::Count a, tilewright::abi::Count b) {
  return static_cast<int32_t>(DivCeil(a, b));
}

template <class From, class To, RoundMode kMode>
To ScalarCast(From value) {
  static_assert(std::is_same_v<To, half> || std::is_same_v<To, int32_t>,
                "the scalar Cast gives half or int32_t");
  if constexpr (std::is_same_v<To, int32_t>) {
    return tilewright::abi::round_to_int32(static_cast<float>(value), kMode);
  } else if constexpr (kMode == RoundMode::CAST_ODD) {
    return tilewright::abi::round_to_odd_half(static_cast<float>(value));
  } else {
    return static_cast<half>(value);
  }
}

template <class From, class To, RoundMode kMode>
To Cast(From value) {
  return ScalarCast<From, To, kMode>(value);
}

// The empty pack makes these lose to an operator's own.

template <class T, class... None>
constexpr float ToFloat(const T& value, None... /*none*/) {
  return static_cast<float>(value);
}

template <class T, class... None>
constexpr bfloat16_t ToBfloat16(const T& value, None... /*none*/) {
  return static_cast<float>(value);
}

constexpr float Cast(const bfloat16_t& value) { return value; }
constexpr bfloat16_t Cast(const float& value) { return value; }

template <int kBit>
int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(kBit != 0 ? value : ~value);
}

template <int kBit>
int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<int64_t>(kBit != 0 ? value : ~value)) - 1;
}

inline int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }

inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

// Their names before CANN 9.

template <int kBit>
int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<kBit>(value);
}

template <int kBit>
int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<kBit>(value);
}

inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

template <class T>
uint64_t GetScalarBitcodeValue(T value) {
  return tilewright::abi::bits_of_value(value);
}

}  // namespace AscendC
