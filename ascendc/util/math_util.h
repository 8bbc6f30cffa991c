// The open repositories' rounding divisions, for both sides. A divisor of 0 gives the dividend.
#pragma once

namespace Ops::Base {

template <class T>
constexpr T FloorDiv(T value, T unit) {
  return unit == 0 ? value : value / unit;
}

template <class T>
constexpr T CeilDiv(T value, T unit) {
  if (unit == 0) return value;
  const bool rounded_down = value % unit != 0 && (value > 0) == (unit > 0);
  return value / unit + (rounded_down ? 1 : 0);
}

template <class T>
constexpr T FloorAlign(T value, T unit) {
  return FloorDiv(value, unit) * unit;
}

template <class T>
constexpr T CeilAlign(T value, T unit) {
  return CeilDiv(value, unit) * unit;
}

}  // namespace Ops::Base
