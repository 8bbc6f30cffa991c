// IF_ASAN and IF_TSAN keep their code only in a build with that sanitizer.
#pragma once

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TILEWRIGHT_ASAN
#elif __has_feature(thread_sanitizer)
#define TILEWRIGHT_TSAN
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define TILEWRIGHT_ASAN
#elif defined(__SANITIZE_THREAD__)
#define TILEWRIGHT_TSAN
#endif

#if defined(TILEWRIGHT_ASAN)
#include <sanitizer/asan_interface.h>
#define IF_ASAN(...) __VA_ARGS__
#else
#define IF_ASAN(...)
#endif

#if defined(TILEWRIGHT_TSAN)
#include <sanitizer/tsan_interface.h>
#define IF_TSAN(...) __VA_ARGS__
#else
#define IF_TSAN(...)
#endif
