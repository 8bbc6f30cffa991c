// The 16-bit floats of the open repositories, with which a host side reads an input's value.
#pragma once

#include <cmath>
#include <cstdint>

#include "tilewright_abi/narrow_float.h"

namespace Ops::Base {

struct fp16_t {
  operator float() const { return tilewright::abi::NarrowFloat<5>::of_bits(val); }
  float toFloat() const { return *this; }

  uint16_t val;
};

struct bfloat16 {
  operator float() const { return tilewright::abi::NarrowFloat<8>::of_bits(value); }

  uint16_t value;
};

}  // namespace Ops::Base
