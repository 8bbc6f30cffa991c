// Which chips have which calls, from each call's page in the vendor's documentation.
#include "machine/vector/support.h"

#include <algorithm>

#include "base/dtype.h"
#include "machine/violate.h"

namespace tilewright::machine {
namespace {

using enum DType;
using abi::LaneOp;
using abi::Rounding;

constexpr Types kS16 = types_of(Int16);
constexpr Types kS32 = types_of(Int32);
constexpr Types kBFloat16 = types_of(BFloat16);
constexpr Types kSigned = kFloats | kS16 | kS32;
constexpr Types kWords = types_of(Int16, UInt16);
constexpr Types kIntegers = kWords | types_of(Int32, UInt32);
constexpr Types kMovable = kFloats | kIntegers | kBFloat16;

constexpr Support everywhere(Types types) { return {types, types, types, types}; }
constexpr Support after_910(Types types) { return {0, types, types, types}; }

constexpr Support kArithmetic{kFloats | kS32, kSigned, kSigned, kSigned};
constexpr Support kWithScalar{kFloats, kSigned, kSigned, kSigned};
constexpr Support kWithRelu{0, kFloats | kS16, kFloats, kFloats | kS16};
constexpr Support kMath{0, kFloats, 0, kFloats};
constexpr Support kPower{0, kFloats | kS32, 0, kFloats | kS32};

struct CastPair {
  DType source;
  DType dst;
  ByArch<uint8_t> modes;
};

constexpr uint8_t bit(Rounding mode) { return 1U << static_cast<unsigned>(mode); }
constexpr uint8_t kNone = bit(Rounding::None);
constexpr uint8_t kRint = bit(Rounding::Rint);
constexpr uint8_t kOdd = bit(Rounding::Odd);
constexpr uint8_t kDirected =
    bit(Rounding::Floor) | bit(Rounding::Ceil) | bit(Rounding::Round) | bit(Rounding::Trunc);
constexpr uint8_t kNamed = kRint | kDirected;
constexpr uint8_t kEither = kNone | kNamed;

constexpr CastPair kCastPairs[] = {
    {Int4, Float16, {0, 0, 0, kNone}},
    {Int8, Float16, {kNone, kNone, kNone, kNone}},
    {UInt8, Float16, {kNone, kNone, kNone, kNone}},
    {Int16, Float16, {kNone, kNone, kEither, kEither}},
    {Int16, Float32, {0, 0, kNone, kNone}},
    {Float16, Int4, {0, kNone, 0, kEither}},
    {Float16, Int8, {kNone | kDirected, kNone | kDirected, kEither, kEither}},
    {Float16, UInt8, {kNone | kDirected, kNone | kDirected, kEither, kEither}},
    {Float16, Int16, {0, kRint, kNamed, kNamed}},
    {Float16, Int32, {kNamed, kNamed, kNamed, kNamed}},
    {Float16, Float32, {kNone, kNone, kNone, kNone}},
    {BFloat16, Int32, {0, 0, kNamed, kNamed}},
    {BFloat16, Float32, {0, 0, kNone, kNone}},
    {Int32, Int16, {0, kNone, kNone, kNone}},
    {Int32, Float16, {0, kEither | kOdd, kNone, kEither | kOdd}},
    {Int32, Float32, {kNone, kNone, kEither, kEither}},
    {Int32, Int64, {0, 0, kNone, kNone}},
    {Float32, Int16, {0, 0, kNamed, kNamed}},
    {Float32, Float16, {kNone | kOdd, kNone | kOdd, kEither | kOdd, kEither | kOdd}},
    {Float32, BFloat16, {0, 0, kNamed, kNamed}},
    // The page gives the older chips int64 here, but their platform files give int32.
    {Float32, Int32, {kNamed, kNamed, kNamed, kNamed}},
    {Float32, Float32, {0, 0, kNamed, kNamed}},
    {Float32, Int64, {0, 0, kNamed, kNamed}},
    {Int64, Int32, {0, 0, kNone, kNone}},
    {Int64, Float32, {0, 0, kNamed, kNamed}},
};

constexpr ByArch<CastModes> index_casts() {
  ByArch<CastModes> table{};
  for (const CastPair& pair : kCastPairs) {
    for (const Arch arch : kAllArchs) {
      table[arch][static_cast<size_t>(pair.source)][static_cast<size_t>(pair.dst)] =
          pair.modes[arch];
    }
  }
  return table;
}

struct Undocumented {
  LaneOp op;
  Support types;
};

/// From the vendor's implementation, release 9.1.0. The calls with kLenient need no row.
constexpr Undocumented kUndocumented[] = {
    {LaneOp::Abs, {kS16, 0, kS32 | types_of(Int8), 0}},
    {LaneOp::Relu, {types_of(Float32, Int32), 0, 0, 0}},
    {LaneOp::Sub, {kS16, 0, 0, 0}},
    {LaneOp::Mul, {kS16, 0, 0, 0}},
    {LaneOp::Max, {kS16, 0, 0, 0}},
    {LaneOp::Min, {kS16, 0, 0, 0}},
    {LaneOp::Adds, {kS16 | kS32, 0, 0, 0}},
    {LaneOp::Muls, {kS16 | kS32, 0, 0, 0}},
};
constexpr CastPair kUndocumentedCasts[] = {{Int32, Float16, {kEither | kOdd, 0, kNamed, 0}}};

constexpr const char* kRoundingNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                          "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

std::string_view rounding_name(unsigned mode) { return kRoundingNames[mode]; }

Violation::Argument type_list(Types types) {
  return {types, [](unsigned type) { return name_of(static_cast<DType>(type)); }};
}

}  // namespace

constexpr ByArch<CastModes> kCastModes = index_casts();

constexpr std::array<LaneCall, abi::kLaneOpCount> kLaneCalls{{
#define TW_BASIC_CALL(op, name, declaration, sources, traits, ...) \
  {LaneOp::op, #name, sources, traits, __VA_ARGS__},
#define TW_HIGH_LEVEL_CALL(op, name, declaration, sources, traits, narrow, wide, ...) \
  {LaneOp::op, #name, sources, (traits) | kHighLevel | kLenient, __VA_ARGS__},
#include "tilewright_abi/lane_calls.def"
}};

bool require_support(Step& step, const Soc& soc, const Support& support, DType type,
                     Severity severity) {
  const Types types = support[soc.arch];
  if (contains(types, type)) return true;
  const PhraseId lacks =
      severity == Severity::Error ? PhraseId::HasNo : PhraseId::NotDocumentedToHave;
  if (types == 0) {
    violate<Rule::CallNotOnChip>(step, severity, soc.name, lacks, step.name);
  } else {
    violate<Rule::TypeNotOnChip>(step, severity, soc.name, lacks, step.name, type,
                                 type_list(types));
  }
  return false;
}

bool is_undocumented(Arch arch, const abi::Instruction& instruction, DType dst, DType source) {
  const auto op = static_cast<LaneOp>(instruction.op);
  if (op == LaneOp::Cast) {
    return std::ranges::any_of(kUndocumentedCasts, [&](const CastPair& pair) {
      return pair.source == source && pair.dst == dst &&
             (pair.modes[arch] >> instruction.lanewise.mode % 8 & 1U) != 0;
    });
  }
  return std::ranges::any_of(kUndocumented, [&](const Undocumented& row) {
    return row.op == op && supports(row.types, arch, source);
  });
}

bool require_cast(Step& step, const Soc& soc, DType dst, DType source, uint32_t mode) {
  const unsigned modes = cast_modes(soc.arch, dst, source);
  mode %= std::size(kRoundingNames);
  if ((modes >> mode & 1U) != 0) return true;
  Types targets = 0;
  for (const CastPair& other : kCastPairs) {
    targets |= cast_modes(soc.arch, other.dst, source) != 0 ? types_of(other.dst) : 0;
  }
  if (modes != 0) {
    violate<Rule::CastModeNotOnChip>(step, Severity::Error, soc.name, source, dst,
                                     rounding_name(mode),
                                     Violation::Argument(modes, rounding_name));
  } else if (targets != 0) {
    violate<Rule::CastPairNotOnChip>(step, Severity::Error, soc.name, source, dst,
                                     type_list(targets));
  } else {
    violate<Rule::CastSourceNotOnChip>(step, Severity::Error, soc.name, source, dst);
  }
  return false;
}

}  // namespace tilewright::machine
