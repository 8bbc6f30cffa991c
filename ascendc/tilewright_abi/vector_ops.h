// The operations of Family::Lanewise, Family::Reduce and Family::Register.
#pragma once

#include <cstdint>

namespace tilewright::abi {

/// Operands 1 to 3 are the tensors that the call reads, and `scalar` has the source's type.
enum class LaneOp : uint16_t {
#define TW_BASIC_CALL(op, ...) op,
#define TW_HIGH_LEVEL_CALL(op, ...) op,
#include "tilewright_abi/lane_calls.def"
  End,
};
constexpr int kLaneOpCount = static_cast<int>(LaneOp::End);

/// In the order of RoundMode, CMPMODE and SELMODE.
enum class Rounding : uint8_t { None, Rint, Floor, Ceil, Round, Trunc, Odd };
enum class Comparison : uint8_t { Lt, Gt, Eq, Le, Ge, Ne };
enum class Selection : uint8_t { SameBits, Scalar, Tensor };

struct LaneFields {
  /// The Rounding of Cast, the Comparison of Compare, the Selection of Select, or ShiftRight's
  /// roundEn.
  uint8_t mode;
  /// Select takes from the compare register what SetCmpMask's page says for its mode.
  bool from_register;
  bool scales_by_table;  ///< CastDequant's isVecDeq.
  bool fills_high_half;  ///< CastDequant's halfBlock.
  uint32_t wide_stride;  ///< A stride that did not fit in its 8 bits, or 0.
  uint64_t difference;   ///< Between the lanes of a progression, as the bits of an element.
};

/// What one result covers. Operand 0's `stride` counts the results of one repeat. A whole-tensor
/// reduction has its temporary in operand kTemporary.
enum class ReduceOp : uint16_t { Pair, Block, Repeat, Tensor };

/// In the order of ReduceType and ReduceOrder.
enum class Fold : uint8_t { Sum, Max, Min };
enum class Report : uint8_t { ValueIndex, IndexValue, Value, Index };

struct ReduceFields {
  Fold fold;
  Report report;
};

enum class RegisterOp : uint16_t {
  SetMask,         ///< To `lane_mask`.
  SetMaskPrefix,   ///< To the first `count` lanes.
  SetCounterMode,  ///< On or off.
  SetCompareMask,  ///< From operand 1.
  GetCompareMask,  ///< Into operand 0.
  SetDeqScale,     ///< To `scalar`.
  SetDeqTable,     ///< To the address of operand 1.
  SetSaturation,   ///< On or off.
  GetSaturation,
  GetSum,
  GetExtremum,  ///< The value's bits, and its index from bit 32 on.
};

struct RegisterFields {
  bool on;
};

}  // namespace tilewright::abi
