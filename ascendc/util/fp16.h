// The 16-bit floats of the open repositories, with which a host side reads an input's value.
#pragma once

#include <cmath>
#include <cstdint>

namespace Ops::Base {

struct fp16_t {
  operator float() const {
    const int exponent = (val >> 10) & 31;
    const int fraction = val & 1023;
    const float size = exponent == 31 ? (fraction != 0 ? NAN : INFINITY)
                       : exponent == 0
                           ? std::ldexp(static_cast<float>(fraction), -24)
                           : std::ldexp(static_cast<float>(fraction + 1024), exponent - 25);
    return (val >> 15) != 0 ? -size : size;
  }
  float toFloat() const { return *this; }

  uint16_t val;
};

struct bfloat16 {
  operator float() const { return __builtin_bit_cast(float, uint32_t{value} << 16); }

  uint16_t value;
};

}  // namespace Ops::Base
