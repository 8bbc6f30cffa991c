// The operations of Family::Copy.
//
// A copy moves `repeats` rows of `count` bytes from operand 1 to operand 0, with each operand's
// `stride` bytes of gap between rows. The operands' spaces give the direction.
#pragma once

#include <cstdint>

namespace tilewright::abi {

enum class CopyOp : uint16_t {
  /// DataCopy. `count` is what the caller asked for: the machine rounds it down to whole blocks.
  Blocks,
  /// DataCopyPad. A row in UB spans whole blocks before its gap. On a load, mask[0] and mask[1] are
  /// the left and right pads in elements, and scalars[0] is the pad value.
  Padded,
  /// InitGlobalMemory and InitOutput: `count` bytes of operand 0, in GM, become scalars[0].
  Fill,
};

/// Flags in the `mode` of a copy.
constexpr uint32_t kCopyPadsWithValue = 1;  ///< isPad.
constexpr uint32_t kCopyBypassesL2 = 2;     ///< SetL2CacheHint has switched the cache off.

/// What a store does to the bytes that GM already holds.
enum class Atomic : uint8_t { None, Add, Max, Min };

}  // namespace tilewright::abi
