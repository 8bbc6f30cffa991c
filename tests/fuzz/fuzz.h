// What the fuzzers share. A parser may refuse its input with BadInput, and do nothing else wrong.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/error.h"

namespace tilewright {

/// Each fuzzer defines this.
void fuzz(std::string_view input);

inline void require(bool law) {
  if (!law) std::abort();
}

}  // namespace tilewright
