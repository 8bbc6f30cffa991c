// The 16-bit floats of the open repositories, with which a host side reads an input's value.
#pragma once

#include <cmath>
#include <cstdint>

#include "tilewright_abi/narrow_float.h"

namespace Ops::Base {

struct fp16_t {
  operator float() const { return __builtin_bit_cast(tilewright::abi::NarrowFloat<5>, val); }
  float toFloat() const { return *this; }

  uint16_t val;
};

struct bfloat16 {
  operator float() const { return __builtin_bit_cast(tilewright::abi::NarrowFloat<8>, value); }

  uint16_t value;
};

}  // namespace Ops::Base
