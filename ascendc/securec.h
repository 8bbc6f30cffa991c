// The bounds-checked C functions that host code uses.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>

using errno_t = int;
#define EOK 0

inline errno_t memset_s(void* to, size_t room, int value, size_t bytes) {
  if (!to || room == 0) return to ? ERANGE : EINVAL;
  std::memset(to, value, bytes < room ? bytes : room);
  return bytes <= room ? EOK : ERANGE;
}

/// Clears the destination if the source does not fit.
inline errno_t memmove_s(void* to, size_t room, const void* from, size_t bytes) {
  if (!to || !from) return EINVAL;
  if (room == 0 || bytes > room) {
    std::memset(to, 0, room);
    return ERANGE;
  }
  std::memmove(to, from, bytes);
  return EOK;
}

inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
  return memmove_s(to, room, from, bytes);
}

inline errno_t strcpy_s(char* to, size_t room, const char* from) {
  return from ? memmove_s(to, room, from, std::strlen(from) + 1) : EINVAL;
}

template <class... Values>
int snprintf_s(char* to, size_t room, size_t most, const char* format, Values... values) {
  const size_t limit = most < room ? most + 1 : room;
  const int length = std::snprintf(to, limit, format, values...);
  return length >= 0 && static_cast<size_t>(length) < limit ? length : -1;
}

template <class... Values>
int sprintf_s(char* to, size_t room, const char* format, Values... values) {
  return snprintf_s(to, room, room, format, values...);
}
