// The table of calls: what each reads, and which chips have it for which types.
#pragma once

#include <array>
#include <cstdint>
#include <iterator>

#include "base/chip_traits.h"
#include "machine/vector_unit.h"
#include "tilewright_abi/vector_ops.h"

namespace tilewright::machine {

constexpr Types kHalf = types_of(DType::Float16);
constexpr Types kFloats = types_of(DType::Float16, DType::Float32);

/// The types that the documentation lists.
using Support = ByArch<Types>;

constexpr bool supports(const Support& support, Arch arch, DType type) {
  return contains(support[arch], type);
}

/// Adds a violation unless the chip has the call for `type`.
bool require_support(Step& step, const Soc& soc, const Support& support, DType type,
                     Severity severity = Severity::Error);

/// Traits of a LaneCall.
enum LaneTrait : uint16_t {
  kReadsDst = 1 << 0,
  kChains = 1 << 1,   ///< Its second source may be what the repeat before wrote.
  kScratch = 1 << 2,  ///< On some chips it writes to the fixed scratch area.
  /// A type or chip that is not listed may still work: it only moves bits, or is made of others.
  kLenient = 1 << 3,
  /// A high-level call whose destination may be its source: by its page, or because it is one Ln
  /// or one rounding, which the vendor's own operators do in place.
  kInPlace = 1 << 4,
  kHighLevel = 1 << 5,     ///< Made of several instructions, which may need temporary space.
  kFewSteps = 1 << 6,      ///< A high-level call that rounds or clamps, and sums no series.
  kKeepsBits = 1 << 7,     ///< Its temporary holds only a bit for each lane.
  kOwnRuns = 1 << 8,       ///< Its lanes lie in a way of their own, so it has its own decoder.
  kDeqScale = 1 << 9,      ///< From int32 to float16 it multiplies by SetDeqScale's scale.
  kConstrained = 1 << 10,  ///< A shift has a greatest distance, and a cast of int4 an even count.
};

/// A row of tilewright_abi/lane_calls.def.
struct LaneCall {
  abi::LaneOp op;
  const char* name;
  uint8_t sources;
  uint16_t traits;
  Support support;  ///< For the type of the sources, or with none, of the destination.

  /// Whether it has one of these traits.
  [[nodiscard]] constexpr bool has(unsigned any) const { return (traits & any) != 0; }
};

extern const std::array<LaneCall, abi::kLaneOpCount> kLaneCalls;

inline const LaneCall& lane_call(abi::LaneOp op) { return kLaneCalls[static_cast<size_t>(op)]; }

/// For each chip, source type and destination type, a bit for each Rounding that Cast has.
using CastModes = std::array<std::array<uint8_t, std::size(kDTypeBits)>, std::size(kDTypeBits)>;
extern const ByArch<CastModes> kCastModes;

inline unsigned cast_modes(Arch arch, DType dst, DType source) {
  return kCastModes[arch][static_cast<size_t>(source)][static_cast<size_t>(dst)];
}

/// Whether the vendor's code for the chip has this call, though its page does not list the form.
bool is_undocumented(Arch arch, const abi::Instruction& instruction, DType dst, DType source);

/// Adds a violation unless the chip has this Cast.
bool require_cast(Step& step, const Soc& soc, DType dst, DType source, uint32_t mode);

constexpr Support kReduceSupport{kHalf, kFloats, kFloats, kFloats};

}  // namespace tilewright::machine
