// Puts into words which lengths pass, where a simple rule tells.
#pragma once

#include <cstdint>
#include <span>

#include "base/prose.h"

namespace tilewright::sweep {

struct Verdict {
  int64_t value = 0;
  bool passes = false;
};

/// Such as "the multiples of 16". `verdicts` are in rising order of positive values. Empty if no
/// simple rule holds for all of them.
Prose passing_pattern(std::span<const Verdict> verdicts);

}  // namespace tilewright::sweep
