// What the fuzzers share. A parser may refuse its input with BadInput, and do nothing else wrong.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/signature.h"

namespace tilewright {

/// Each fuzzer defines this.
void fuzz(std::string_view input);

/// Writes the file `name` below a temporary folder, and returns its path.
std::string file_holding(std::string_view text, const std::string& name);

/// An operator with every kind of tensor and attribute.
Signature fuzzed_signature();

inline void require(bool law) {
  if (!law) std::abort();
}

}  // namespace tilewright
