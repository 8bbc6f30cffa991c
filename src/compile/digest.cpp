#include "compile/digest.h"

#include <fmt/core.h>

#include <fstream>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/file.h"

namespace tilewright::compile {
namespace {

std::string to_hex(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string digest_of(std::string_view bytes) {
  return to_hex(XXH3_128bits(bytes.data(), bytes.size()));
}

// Piece by piece, since a precompiled header has tens of megabytes.
std::string digest_of_file(const std::string& path) {
  if (!is_file(path)) return "";
  std::ifstream file(path, std::ios::binary);
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  char piece[1 << 15];
  while (file.read(piece, sizeof piece).gcount() > 0) {
    XXH3_128bits_update(&state, piece, static_cast<size_t>(file.gcount()));
  }
  return file.eof() ? to_hex(XXH3_128bits_digest(&state)) : "";
}

}  // namespace tilewright::compile
