// Walks back from a NaN or an infinity to the call that made the first one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "history/graph.h"

namespace tilewright::history {

/// In rising order of precedence, where an element rests on several.
enum class NonFiniteCause : uint8_t {
  None,
  Overflow,
  Underflow,  ///< A value that became 0 was then divided by, or its logarithm taken.
  Scalar,     ///< The kernel's own arithmetic made it, and passed it to the call.
  ZeroByZero,
  OutsideDomain,  ///< Of the call. Also any call whose arithmetic is not known here.
  Given,          ///< It is an input's, a constant or junk, or its history is lost.
};

struct Operands {
  size_t count = 0;
  std::array<double, 3> first{};
};

struct NonFiniteOrigin {
  NonFiniteCause cause = NonFiniteCause::None;
  const Write* write = nullptr;  ///< Null for None and Given.
  Operands operands;
  /// With no limit on the range of the calls on the way, the element might be well within its type.
  bool avoidable = false;
};

/// `element` is one floating element of GM, as the launch left it. The result points into it.
NonFiniteOrigin origin_of_non_finite(const Area& element);

}  // namespace tilewright::history
