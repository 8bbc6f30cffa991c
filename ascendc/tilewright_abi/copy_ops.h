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
  /// DataCopyPad. A row in UB spans whole blocks before its gap. `scalar` is the pad value.
  Padded,
  /// InitGlobalMemory and InitOutput: `count` bytes of operand 0, in GM, become `scalar`.
  Fill,
  /// The software SyncAll polls `count` bytes of GM through as many of UB.
  SyncFlags,
};

struct CopyFields {
  uint8_t left_pad;  ///< In elements.
  uint8_t right_pad;
  bool pads_with_value;  ///< isPad.
  bool bypasses_l2;      ///< SetL2CacheHint has switched the cache off.
};

/// What a store does to the bytes that GM already holds.
enum class Atomic : uint8_t { None, Add, Max, Min };

}  // namespace tilewright::abi
