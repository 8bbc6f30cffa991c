// Floating-point numbers to and from their bits, also in constant expressions.
#pragma once

#include <cstdint>

namespace tilewright::abi {

#if __has_builtin(__builtin_bit_cast)

constexpr float float_of_bits(uint32_t bits) { return __builtin_bit_cast(float, bits); }
constexpr uint64_t bits_of_double(double value) { return __builtin_bit_cast(uint64_t, value); }

#else  // g++ 10 cannot reinterpret a constant, so it calculates.

constexpr float float_of_bits(uint32_t bits) {
  float value = 0;
  if (!__builtin_is_constant_evaluated()) {
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
  }
  const int exponent = static_cast<int>(bits >> 23) & 0xFF;
  const uint32_t fraction = bits & 0x7FFFFF;
  if (exponent == 0xFF) {
    value = fraction != 0 ? __builtin_nanf("") : __builtin_inff();
  } else {
    value = exponent == 0 ? __builtin_ldexpf(fraction, -149)
                          : __builtin_ldexpf(fraction | 0x800000, exponent - 150);
  }
  return bits >> 31 != 0 ? -value : value;
}

constexpr uint64_t bits_of_double(double value) {
  uint64_t bits = 0;
  if (!__builtin_is_constant_evaluated()) {
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
  }
  const double size = __builtin_fabs(value);
  if (!__builtin_isfinite(size)) {
    bits = __builtin_isnan(size) ? 0x7FF8'0000'0000'0000 : 0x7FF0'0000'0000'0000;
  } else if (size != 0) {
    const int exponent = size < __DBL_MIN__ ? -1022 : __builtin_ilogb(size);
    // The significand's leading bit adds one to the exponent.
    bits = (uint64_t(exponent + 1022) << 52) + uint64_t(__builtin_ldexp(size, 52 - exponent));
  }
  return __builtin_signbit(value) ? bits | uint64_t{1} << 63 : bits;
}

#endif

}  // namespace tilewright::abi
