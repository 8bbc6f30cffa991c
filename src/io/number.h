// Numbers as users write them. Each function throws BadInput, which names `what`:
// a flag or a name, which reads the same in every language.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tilewright {

/// "2^20", "2**20" or "1e6". Absent for any other text, and if it is not whole or exceeds 64 bits.
std::optional<int64_t> read_power(std::string_view text);

/// Also takes a power.
int64_t parse_integer(std::string_view what, std::string_view text, int64_t least = INT64_MIN,
                      int64_t most = INT64_MAX);

/// From 1 to `most`. It may end in K, M or G, for powers of 1024: "192K" or "192 KiB".
int64_t parse_bytes(std::string_view what, std::string_view text, int64_t most = INT64_MAX);

/// Also "inf" and "nan".
double parse_real(std::string_view what, std::string_view text);

}  // namespace tilewright
