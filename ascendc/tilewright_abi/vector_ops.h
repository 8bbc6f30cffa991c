// The operations of Family::Lanewise, Family::Reduce and Family::Register.
//
// In all three, `repeats` is the count that the caller passed, before the device narrows it, and
// `extra` is the call's name as a string literal.
#pragma once

#include <cstdint>

namespace tilewright::abi {

/// Operands 1 to 3 are the tensors that the call reads, and scalars[0] is its scalar, of the
/// source's type. In the repeat form, scalars[1] is a stride that did not fit in its 8 bits, or 0.
// clang-format off
enum class LaneOp : uint16_t {
  Add, Sub, Mul, Div, Max, Min, Adds, Muls, Maxs, Mins,
  Abs, Relu, LeakyRelu, Exp, Ln, Sqrt, Rsqrt, Reciprocal,
  And, Or, Not, ShiftLeft, ShiftRight,  // `mode` is roundEn.
  Axpy, MulAddDst, FusedMulAdd, MulAddRelu, AddRelu, SubRelu,
  AddReluCast, SubReluCast, MulCast, AddDeqRelu,
  Duplicate, Copy,
  CreateVecIndex, Arange,               // scalars[1] is the difference between lanes.
  Cast,                                 // `mode` is a Rounding.
  CastDequant,                          // `mode` holds the kDequant flags.
  Compare, CompareScalar,               // `mode` is a Comparison. With no operand 0, the result
                                        // goes to the compare register.
  Select, SelectScalar,                 // `mode` is a Selection, and operand 1 holds the bits.

  // The high-level calls. Operand kTemporary is their temporary, and scalars[1] its size in bytes.
  Acos, Acosh, Asin, Asinh, Atan, Atanh, Cos, Cosh, Sin, Sinh, Tan, Tanh,
  Erf, Erfc, Lgamma, Digamma, Log, Log2, Log10, TaylorExp,
  Power, PowerScalar, ScalarPower, Fmod, Xor, SplitAxpy,
  Ceil, Floor, Round, Trunc, Frac, Sign, ClampMax, ClampMin,
  Sigmoid, Silu, Swish, Gelu, FasterGelu, FasterGeluV2, GeGlu, ReGlu,
  SwiGlu,                               // Its scalar is always a float.
};
// clang-format on
constexpr int kLaneOpCount = static_cast<int>(LaneOp::SwiGlu) + 1;

constexpr int kTemporary = 4;

/// In the order of RoundMode, CMPMODE and SELMODE.
enum class Rounding : uint8_t { None, Rint, Floor, Ceil, Round, Trunc, Odd };
enum class Comparison : uint8_t { Lt, Gt, Eq, Le, Ge, Ne };
enum class Selection : uint8_t { SameBits, Scalar, Tensor };

/// Added to a Selection: the compare register gives what SetCmpMask's page says for that mode.
constexpr uint32_t kSelectFromRegister = 4;

constexpr uint32_t kDequantByTable = 1;   ///< isVecDeq.
constexpr uint32_t kDequantHighHalf = 2;  ///< halfBlock.

/// What one result covers. Operand 0's `stride` counts the results of one repeat. A whole-tensor
/// reduction has its temporary in operand kTemporary.
enum class ReduceOp : uint16_t { Pair, Block, Repeat, Tensor };

/// The low byte of a reduction's `mode`, and in the order of ReduceOrder the byte above it.
enum class Fold : uint8_t { Sum, Max, Min };
enum class Report : uint8_t { ValueIndex, IndexValue, Value, Index };

constexpr uint32_t reduce_mode(Fold fold, Report report) {
  return static_cast<uint32_t>(fold) | static_cast<uint32_t>(report) << 8U;
}

enum class RegisterOp : uint16_t {
  SetMask,         ///< To `mask`.
  SetMaskPrefix,   ///< To the first `count` lanes.
  SetCounterMode,  ///< To `mode`.
  SetCompareMask,  ///< From operand 1.
  GetCompareMask,  ///< Into operand 0.
  SetDeqScale,     ///< To scalars[0].
  SetDeqTable,     ///< To the address of operand 1.
  SetSaturation,   ///< To `mode`.
  GetSaturation,
  GetSum,
  GetExtremum,  ///< The value's bits, and its index from bit 32 on.
};

}  // namespace tilewright::abi
