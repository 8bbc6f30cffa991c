// What fresh memory holds, and filling memory with a pattern.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace tilewright::machine {

/// A quiet NaN in every floating type, so that junk spoils what is computed from it.
constexpr uint64_t kJunk = 0xFFE5'FFE5'FFE5'FFE5;

/// Junk as it lies at `at`: the pattern's phase follows the address.
inline uint64_t junk_at(const std::byte* at) {
  return reinterpret_cast<uintptr_t>(at) % 2 == 0 ? kJunk : (kJunk >> 8 | kJunk << 56);
}

inline void fill_junk(std::byte* at, int64_t bytes) {
  const uint64_t junk = junk_at(at);
  const uint64_t block[] = {junk, junk, junk, junk};
  constexpr int64_t kStride = sizeof block;
  for (; bytes >= kStride; bytes -= kStride, at += kStride) std::memcpy(at, block, kStride);
  if (bytes > 0) std::memcpy(at, block, bytes);
}

/// Whether an element of at most 8 bytes still holds junk.
inline bool holds_junk(const std::byte* at, int size) {
  const uint64_t junk = junk_at(at);
  // A comparison of a fixed size takes no call.
  if (size == 2) return std::memcmp(at, &junk, 2) == 0;
  if (size == 4) return std::memcmp(at, &junk, 4) == 0;
  if (size >= 8) return std::memcmp(at, &junk, 8) == 0;
  return std::equal(at, at + size, reinterpret_cast<const std::byte*>(&junk));
}

/// Calls `visit(begin, end)` on each longest part of [begin, end) whose elements all hold junk.
template <class Visit>
void each_junk_span(const std::byte* base, int64_t begin, int64_t end, int size, Visit&& visit) {
  const auto junk = [&](int64_t at) {
    return holds_junk(base + at, static_cast<int>(std::min<int64_t>(size, end - at)));
  };
  const bool divides_word = 8 % size == 0;
  while (begin < end) {
    while (begin < end && !junk(begin)) begin += size;
    const int64_t first = begin;
    while (divides_word && begin + 8 <= end && holds_junk(base + begin, 8)) begin += 8;
    while (begin < end && junk(begin)) begin += size;
    if (first < end) visit(first, std::min(begin, end));
  }
}

/// Repeats `pattern` over `bytes` bytes.
inline void fill_repeating(std::byte* at, int64_t bytes, std::span<const std::byte> pattern) {
  int64_t period = std::min<int64_t>(bytes, std::ssize(pattern));
  if (period <= 0) return;
  std::memmove(at, pattern.data(), period);
  constexpr int64_t kCachedBytes = 1 << 16;
  for (int64_t done = period; done < bytes;) {
    const int64_t more = std::min(period, bytes - done);
    std::memcpy(at + done, at, more);
    done += more;
    if (period < kCachedBytes) period = done;
  }
}

}  // namespace tilewright::machine
