// Numbers as users write them. Each function throws BadInput, which names `what`:
// a flag or a name, which reads the same in every language.
#pragma once

#include <cstdint>
#include <string_view>

namespace tilewright {

int64_t parse_integer(std::string_view what, std::string_view text, int64_t least = INT64_MIN,
                      int64_t most = INT64_MAX);

/// Also "inf" and "nan".
double parse_real(std::string_view what, std::string_view text);

}  // namespace tilewright
