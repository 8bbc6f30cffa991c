// float16 and bfloat16 as plain bits, for the kernel and the host alike.
#pragma once

#include <cstdint>
#include <type_traits>

#include "tilewright_abi/float_bits.h"

namespace tilewright::abi {

/// A 16-bit floating-point number that converts to and from the built-in types. Arithmetic on it is
/// done in float.
template <int kExponentBits>
struct NarrowFloat {
  uint16_t bits;

  NarrowFloat() = default;

  template <class T, std::enable_if_t<std::is_convertible_v<T, double>, int> = 0>
  constexpr NarrowFloat(T value) : bits(narrow(static_cast<double>(value))) {}

  static constexpr NarrowFloat of_bits(uint16_t bits) {
    NarrowFloat number{};
    number.bits = bits;
    return number;
  }

  constexpr operator float() const {
    if constexpr (kExponentBits == 8) return float_of_bits(uint32_t{bits} << 16);
    // Scaling moves the exponent's bias, and normalises a subnormal on the way.
    const uint32_t sign = (bits & 0x8000U) << 16;
    const uint32_t rest = (bits & 0x7FFFU) << 13;
    if ((bits & kInfinity) == kInfinity) return float_of_bits(sign | rest | 0x7F800000);
    return float_of_bits(sign | rest) * 0x1p112F;
  }

#if defined(__FLT16_MAX__) && __GNUC__ >= 13
  /// From g++ 13, a cast does not go through `operator float` on to a narrower type.
  constexpr explicit operator _Float16() const { return static_cast<_Float16>(operator float()); }
#endif

  constexpr NarrowFloat operator-() const { return of_bits(static_cast<uint16_t>(bits ^ 0x8000)); }
  constexpr NarrowFloat& operator+=(float other) { return *this = *this + other; }
  constexpr NarrowFloat& operator-=(float other) { return *this = *this - other; }
  constexpr NarrowFloat& operator*=(float other) { return *this = *this * other; }
  constexpr NarrowFloat& operator/=(float other) { return *this = *this / other; }
  constexpr NarrowFloat& operator++() { return *this += 1; }
  constexpr NarrowFloat& operator--() { return *this -= 1; }

  /// Rounds to nearest even, once: a detour through float would round twice.
  static constexpr uint16_t narrow(double value) {
    const auto wide = bits_of_double(value);
    const uint64_t sign = (wide >> 48) & 0x8000;
    const uint64_t fraction = wide & ((uint64_t{1} << 52) - 1);
    const int wide_exponent = static_cast<int>(wide >> 52) & 0x7FF;
    if (wide_exponent == 0x7FF && fraction != 0) {
      return static_cast<uint16_t>(sign | kInfinity | (1U << (kFractionBits - 1)));
    }
    const int exponent = wide_exponent - 1023 + kBias;
    const int dropped = 52 - kFractionBits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 54) return static_cast<uint16_t>(sign);
    const uint64_t significand = fraction | (uint64_t{1} << 52);
    const uint64_t odd = (significand >> dropped) & 1;
    const uint64_t kept = (significand + (uint64_t{1} << (dropped - 1)) - 1 + odd) >> dropped;
    // The leading bit of `kept` adds one to the exponent, and so does a carry from rounding.
    const uint64_t magnitude = (uint64_t(exponent < 1 ? 0 : exponent - 1) << kFractionBits) + kept;
    return static_cast<uint16_t>(sign | (magnitude < kInfinity ? magnitude : kInfinity));
  }

 private:
  static constexpr int kFractionBits = 15 - kExponentBits;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  static constexpr uint32_t kInfinity = ((1U << kExponentBits) - 1) << kFractionBits;
};

}  // namespace tilewright::abi
