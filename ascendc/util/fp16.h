// The 16-bit floats of the open repositories, with which a host side reads an input's value.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "tilewright_abi/narrow_float.h"

namespace Ops::Base {

struct fp16_t {
  fp16_t() = default;
  /// From a uint16_t it takes the bits, and from any other number the value.
  fp16_t(uint16_t bits) : val(bits) {}
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  fp16_t(T number) : val(tilewright::abi::NarrowFloat<5>(number).bits) {}

  operator float() const { return tilewright::abi::NarrowFloat<5>::of_bits(val); }
  float toFloat() const { return *this; }

  uint16_t val;
};

struct bfloat16 {
  bfloat16() = default;
  bfloat16(float number) : value(tilewright::abi::NarrowFloat<8>(number).bits) {}

  operator float() const { return tilewright::abi::NarrowFloat<8>::of_bits(value); }

  uint16_t value;
};

}  // namespace Ops::Base
