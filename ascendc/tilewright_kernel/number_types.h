// half, bfloat16_t and the other element types, and their bits as the machine takes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "tilewright_abi/narrow_float.h"
#include "tilewright_abi/types.h"

namespace tilewright::abi {

/// One signed 4-bit integer. In a tensor, two share a byte.
struct Int4 {
  uint8_t bits;

  Int4() = default;
  constexpr Int4(int value) : bits(static_cast<uint8_t>(value & 15)) {}
  constexpr operator int() const { return ((bits & 15) ^ 8) - 8; }
};

}  // namespace tilewright::abi

// Only a built-in type can stand opposite a float in `?:`, so one is used wherever there is one.
#if defined(__FLT16_MAX__) && (defined(__clang__) || defined(__x86_64__) || __GNUC__ >= 13)
using half = _Float16;
#elif defined(TILEWRIGHT_NATIVE_FP16)
// Clang before 15 on x86, given -fnative-half-type and -fallow-half-arguments-and-returns. It calls
// these conversions, which libgcc lacks or has with another calling convention.
using half = __fp16;
extern "C" {
[[gnu::used, gnu::visibility("hidden")]] inline float __gnu_h2f_ieee(uint16_t bits) {
  return __builtin_bit_cast(tilewright::abi::NarrowFloat<5>, bits);
}
[[gnu::used, gnu::visibility("hidden")]] inline uint16_t __gnu_f2h_ieee(float value) {
  return tilewright::abi::NarrowFloat<5>::narrow(value);
}
[[gnu::used, gnu::visibility("hidden")]] inline uint16_t __truncdfhf2(double value) {
  return tilewright::abi::NarrowFloat<5>::narrow(value);
}
}
#else
using half = tilewright::abi::NarrowFloat<5>;
#endif
using bfloat16_t = tilewright::abi::NarrowFloat<8>;
using int4b_t = tilewright::abi::Int4;
using float16_t = half;
using float32_t = float;

namespace AscendC {

using ::bfloat16_t;
using ::half;
using ::int4b_t;

template <class T>
struct Complex {
  T real;
  T imag;

  Complex() = default;
  constexpr Complex(T re, T im = T(0)) : real(re), imag(im) {}
};

}  // namespace AscendC

namespace tilewright::abi {

/// An integer, or any other type that is only moved about, goes by its size.
template <class T>
inline constexpr DType dtype_of = [] {
  constexpr bool kSigned = std::is_signed_v<T>;
  if (sizeof(T) == 1) return kSigned ? DType::Int8 : DType::UInt8;
  if (sizeof(T) == 2) return kSigned ? DType::Int16 : DType::UInt16;
  if (sizeof(T) == 4) return kSigned ? DType::Int32 : DType::UInt32;
  return kSigned ? DType::Int64 : DType::UInt64;
}();
template <class T>
inline constexpr DType dtype_of<const T> = dtype_of<T>;
template <>
inline constexpr DType dtype_of<half> = DType::Float16;
template <>
inline constexpr DType dtype_of<bfloat16_t> = DType::BFloat16;
template <>
inline constexpr DType dtype_of<float> = DType::Float32;
template <>
inline constexpr DType dtype_of<double> = DType::Float64;
template <>
inline constexpr DType dtype_of<int4b_t> = DType::Int4;
template <>
inline constexpr DType dtype_of<bool> = DType::Bool;
template <>
inline constexpr DType dtype_of<AscendC::Complex<half>> = DType::Complex32;
template <>
inline constexpr DType dtype_of<AscendC::Complex<float>> = DType::Complex64;

/// The bytes that `count` elements fill.
template <class T>
constexpr int64_t bytes_of(int64_t count) {
  return std::is_same_v<T, int4b_t> ? count / 2 : count * static_cast<int64_t>(sizeof(T));
}

/// The elements in `bytes` bytes.
template <class T>
constexpr int64_t count_of(int64_t bytes) {
  return std::is_same_v<T, int4b_t> ? bytes * 2 : bytes / static_cast<int64_t>(sizeof(T));
}

/// The bits of one element, in the low bytes.
template <class T>
uint64_t bits_of_value(T value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "an element has at most 64 bits");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
T value_from_bits(uint64_t bits) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "an element has at most 64 bits");
  // A junk byte is not a valid bool.
  if constexpr (std::is_same_v<T, bool>) return (bits & 0xFF) != 0;
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

template <class T>
struct Identity {
  using type = T;
};

/// As a parameter's type, it converts the argument and takes no part in deduction.
template <class T>
using Converted = typename Identity<T>::type;

}  // namespace tilewright::abi
