// The element types and source positions that operators and the machine share.
#pragma once

#include <cstdint>

/// Marks what the worker exports to the operators that it loads.
#define TILEWRIGHT_EXPORT __attribute__((visibility("default")))

namespace tilewright {

/// `Bit` is the lane of a comparison mask. `None` marks an absent operand.
enum class DType : uint8_t {
  None,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Int4,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Bool,
  Complex32,
  Complex64,
  Complex128,
  Bit,
};

inline constexpr uint8_t kDTypeBits[] = {0, 16, 16, 32, 64, 4,  8,  16,  32, 64,
                                         8, 16, 32, 64, 8,  32, 64, 128, 1};

constexpr int bits_of(DType type) { return kDTypeBits[static_cast<int>(type)]; }

/// Bytes in one element, rounded up.
constexpr int size_of(DType type) { return (bits_of(type) + 7) / 8; }

constexpr bool is_floating(DType type) {
  return type == DType::Float16 || type == DType::BFloat16 || type == DType::Float32 ||
         type == DType::Float64;
}

/// The position of an API call. As a defaulted last parameter, `Site site = Site::here()`, it names
/// the caller's line without debug information.
struct Site {
  const char* file;
  int line;

  static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

}  // namespace tilewright
