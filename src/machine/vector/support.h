// The table of calls: what each reads, and which chips have it for which types.
#pragma once

#include <array>
#include <cstdint>
#include <iterator>

#include "machine/vector_unit.h"
#include "tilewright_abi/vector_ops.h"

namespace tilewright::machine {

/// A set of element types.
using Types = uint32_t;

template <class... DTypes>
constexpr Types types_of(DTypes... types) {
  return (Types{0} | ... | (Types{1} << static_cast<unsigned>(types)));
}

constexpr Types kHalf = types_of(DType::Float16);
constexpr Types kFloats = types_of(DType::Float16, DType::Float32);

/// The types that the documentation lists, in the order of Arch: 910, 310P, 310B, A2.
using Support = std::array<Types, 4>;

constexpr bool supports(const Support& support, Arch arch, DType type) {
  return (support[static_cast<size_t>(arch) % support.size()] & types_of(type)) != 0;
}

/// Adds an `unsupported-on-soc` breach unless the chip has the call for `type`.
bool require_support(Step& step, const Soc& soc, const Support& support, DType type,
                     Severity severity = Severity::Error);

/// Adds an `unsupported-on-soc` breach: "<chip> has no <what>".
void add_unsupported(Step& step, const Soc& soc, Severity severity, const std::string& what,
                     std::string hint);

/// Traits of a LaneCall.
constexpr uint8_t kReadsDst = 1;
constexpr uint8_t kChains = 2;   ///< Its second source may be what the repeat before wrote.
constexpr uint8_t kScratch = 4;  ///< On A2 it writes to the fixed scratch area.
/// A type or chip that is not listed may still work: it only moves bits, or is made of other calls.
constexpr uint8_t kLenient = 8;
/// A high-level call whose destination may be its source: by its page, or because it is one Ln or
/// one rounding, which the vendor's own operators do in place.
constexpr uint8_t kInPlace = 16;

struct LaneCall {
  abi::LaneOp op;
  const char* name;
  uint8_t sources;
  uint8_t traits;
  Support support;  ///< For the type of the sources, or with none, of the destination.
};

extern const std::array<LaneCall, abi::kLaneOpCount> kLaneCalls;

/// For each chip, source type and destination type, a bit for each Rounding that Cast has.
using CastModes = std::array<std::array<uint8_t, std::size(kDTypeBits)>, std::size(kDTypeBits)>;
extern const std::array<CastModes, 4> kCastModes;

inline unsigned cast_modes(Arch arch, DType dst, DType source) {
  return kCastModes[static_cast<size_t>(arch) % kCastModes.size()][static_cast<size_t>(source)]
                   [static_cast<size_t>(dst)];
}

/// Adds an `unsupported-on-soc` breach unless the chip has this Cast.
bool require_cast(Step& step, const Soc& soc, DType dst, DType source, uint32_t mode);

constexpr Support kReduceSupport{kHalf, kFloats, kFloats, kFloats};

}  // namespace tilewright::machine
