// Which chips have which calls, from each call's page in the vendor's documentation.
#include "machine/vector/support.h"

#include <fmt/core.h>

#include "base/dtype.h"

namespace tilewright::machine {
namespace {

using enum DType;
using abi::LaneOp;
using abi::Rounding;

constexpr Types kS16 = types_of(Int16);
constexpr Types kS32 = types_of(Int32);
constexpr Types kSigned = kFloats | kS16 | kS32;
constexpr Types kWords = types_of(Int16, UInt16);
constexpr Types kIntegers = kWords | types_of(Int32, UInt32);
constexpr Types kMovable = kFloats | kIntegers | types_of(BFloat16);

constexpr Support everywhere(Types types) { return {types, types, types, types}; }
constexpr Support after_910(Types types) { return {0, types, types, types}; }

constexpr Support kArithmetic{kFloats | kS32, kSigned, kSigned, kSigned};
constexpr Support kWithScalar{kFloats, kSigned, kSigned, kSigned};
constexpr Support kWithRelu{0, kFloats | kS16, kFloats, kFloats | kS16};
constexpr Support kMath{0, kFloats, 0, kFloats};
constexpr Support kPower{0, kFloats | kS32, 0, kFloats | kS32};

constexpr LaneCall high(LaneOp op, const char* name, uint8_t sources = 1, uint8_t traits = 0,
                        Support support = kMath) {
  return {op, name, sources, static_cast<uint8_t>(traits | kLenient), support};
}

struct CastPair {
  DType source;
  DType dst;
  std::array<uint8_t, 4> modes;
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

constexpr std::array<CastModes, 4> index_casts() {
  std::array<CastModes, 4> table{};
  for (const CastPair& pair : kCastPairs) {
    for (size_t arch = 0; arch < table.size(); ++arch) {
      table[arch][static_cast<size_t>(pair.source)][static_cast<size_t>(pair.dst)] =
          pair.modes[arch];
    }
  }
  return table;
}

constexpr const char* kRoundingNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                          "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

/// The names of the members of a set of bits, with commas.
template <class Name>
std::string listed(uint32_t set, Name name) {
  std::string list;
  for (unsigned i = 0; set >> i != 0; ++i) {
    if ((set >> i & 1U) != 0) {
      list += fmt::format("{}{}", list.empty() ? "" : ", ", name(i));
    }
  }
  return list;
}

std::string type_list(Types types) {
  return listed(types, [](unsigned type) { return name_of(static_cast<DType>(type)); });
}

}  // namespace

constexpr std::array<CastModes, 4> kCastModes = index_casts();

constexpr std::array<LaneCall, abi::kLaneOpCount> kLaneCalls{{
    {LaneOp::Add, "Add", 2, kChains, kArithmetic},
    {LaneOp::Sub, "Sub", 2, kChains, kArithmetic},
    {LaneOp::Mul, "Mul", 2, kChains, kArithmetic},
    {LaneOp::Div, "Div", 2, 0, everywhere(kFloats)},
    {LaneOp::Max, "Max", 2, kChains, kArithmetic},
    {LaneOp::Min, "Min", 2, kChains, kArithmetic},
    {LaneOp::Adds, "Adds", 1, 0, kWithScalar},
    {LaneOp::Muls, "Muls", 1, 0, kWithScalar},
    {LaneOp::Maxs, "Maxs", 1, 0, after_910(kSigned)},
    {LaneOp::Mins, "Mins", 1, 0, after_910(kSigned)},
    {LaneOp::Abs, "Abs", 1, 0, {kFloats, kFloats, kFloats | kS16, kFloats}},
    {LaneOp::Relu, "Relu", 1, 0, {kHalf, kFloats | kS32, kFloats | kS32, kFloats | kS32}},
    {LaneOp::LeakyRelu, "LeakyRelu", 1, 0, after_910(kFloats)},
    {LaneOp::Exp, "Exp", 1, 0, everywhere(kFloats)},
    {LaneOp::Ln, "Ln", 1, 0, everywhere(kFloats)},
    {LaneOp::Sqrt, "Sqrt", 1, 0, everywhere(kFloats)},
    {LaneOp::Rsqrt, "Rsqrt", 1, 0, everywhere(kFloats)},
    {LaneOp::Reciprocal, "Reciprocal", 1, 0, everywhere(kFloats)},
    {LaneOp::And, "And", 2, kLenient, everywhere(kWords)},
    {LaneOp::Or, "Or", 2, kLenient, everywhere(kWords)},
    {LaneOp::Not, "Not", 1, kLenient, everywhere(kWords)},
    {LaneOp::ShiftLeft, "ShiftLeft", 1, 0, {0, 0, kIntegers, kIntegers}},
    {LaneOp::ShiftRight, "ShiftRight", 1, 0, {0, 0, kIntegers, kIntegers}},
    {LaneOp::Axpy, "Axpy", 1, kReadsDst, everywhere(kFloats)},
    {LaneOp::MulAddDst, "MulAddDst", 2, kReadsDst, {0, kFloats, kFloats | kIntegers, kFloats}},
    {LaneOp::FusedMulAdd, "FusedMulAdd", 2, kReadsDst, after_910(kFloats)},
    {LaneOp::MulAddRelu, "MulAddRelu", 2, kReadsDst, after_910(kFloats)},
    {LaneOp::AddRelu, "AddRelu", 2, kChains, kWithRelu},
    {LaneOp::SubRelu, "SubRelu", 2, kChains, kWithRelu},
    {LaneOp::AddReluCast, "AddReluCast", 2, 0, kWithRelu},
    {LaneOp::SubReluCast, "SubReluCast", 2, 0, kWithRelu},
    {LaneOp::MulCast, "MulCast", 2, 0, after_910(kHalf)},
    {LaneOp::AddDeqRelu, "AddDeqRelu", 2, kScratch, {0, kS32, 0, kS32}},
    {LaneOp::Duplicate, "Duplicate", 0, 0, everywhere(kMovable)},
    {LaneOp::Copy, "Copy", 1, kLenient, {0, 0, kMovable, kMovable}},
    {LaneOp::CreateVecIndex, "CreateVecIndex", 0, kLenient, after_910(kSigned)},
    {LaneOp::Arange, "Arange", 0, kLenient, {0, kSigned, 0, kSigned}},
    {LaneOp::Cast, "Cast", 1, 0, {}},
    {LaneOp::CastDequant, "CastDequant", 1, 0, {0, kS16, 0, kS16 | kS32}},
    {LaneOp::Compare, "Compare", 2, 0, {kFloats, kFloats, kFloats, kFloats | kS32}},
    {LaneOp::CompareScalar,
     "CompareScalar",
     1,
     0,
     {0, kFloats, kFloats | kIntegers, kFloats | kS32}},
    {LaneOp::Select, "Select", 3, kLenient, everywhere(kFloats)},
    {LaneOp::SelectScalar, "Select", 2, kLenient, after_910(kFloats)},
    high(LaneOp::Acos, "Acos"),
    high(LaneOp::Acosh, "Acosh"),
    high(LaneOp::Asin, "Asin"),
    high(LaneOp::Asinh, "Asinh"),
    high(LaneOp::Atan, "Atan"),
    high(LaneOp::Atanh, "Atanh"),
    high(LaneOp::Cos, "Cos"),
    high(LaneOp::Cosh, "Cosh"),
    high(LaneOp::Sin, "Sin"),
    high(LaneOp::Sinh, "Sinh"),
    high(LaneOp::Tan, "Tan"),
    high(LaneOp::Tanh, "Tanh"),
    high(LaneOp::Erf, "Erf"),
    high(LaneOp::Erfc, "Erfc"),
    high(LaneOp::Lgamma, "Lgamma", 1, kScratch),
    high(LaneOp::Digamma, "Digamma", 1, kScratch),
    high(LaneOp::Log, "Log", 1, kInPlace),
    high(LaneOp::Log2, "Log2"),
    high(LaneOp::Log10, "Log10"),
    high(LaneOp::TaylorExp, "Exp", 1, 0, {0, 0, 0, kFloats}),
    high(LaneOp::Power, "Power", 2, kScratch, kPower),
    high(LaneOp::PowerScalar, "Power", 1, kScratch, kPower),
    high(LaneOp::ScalarPower, "Power", 1, kScratch, kPower),
    high(LaneOp::Fmod, "Fmod", 2),
    high(LaneOp::Xor, "Xor", 2, 0, after_910(kWords)),
    high(LaneOp::SplitAxpy, "Axpy", 1, kReadsDst),
    high(LaneOp::Ceil, "Ceil", 1, kInPlace),
    high(LaneOp::Floor, "Floor", 1, kInPlace, after_910(kFloats)),
    high(LaneOp::Round, "Round", 1, kInPlace),
    high(LaneOp::Trunc, "Trunc", 1, kInPlace),
    high(LaneOp::Frac, "Frac"),
    high(LaneOp::Sign, "Sign", 1, kScratch),
    high(LaneOp::ClampMax, "ClampMax"),
    high(LaneOp::ClampMin, "ClampMin"),
    high(LaneOp::Sigmoid, "Sigmoid", 1, 0, {kFloats, kFloats, 0, kFloats}),
    high(LaneOp::Silu, "Silu"),
    high(LaneOp::Swish, "Swish"),
    high(LaneOp::Gelu, "Gelu", 1, kInPlace),
    high(LaneOp::FasterGelu, "FasterGelu", 1, kInPlace),
    high(LaneOp::FasterGeluV2, "FasterGeluV2", 1, kInPlace),
    high(LaneOp::GeGlu, "GeGLU", 2),
    high(LaneOp::ReGlu, "ReGlu", 2, 0, {0, kFloats, 0, kFloats | types_of(BFloat16)}),
    high(LaneOp::SwiGlu, "SwiGLU", 2),
}};

static_assert([] {
  for (size_t i = 0; i < kLaneCalls.size(); ++i) {
    if (static_cast<size_t>(kLaneCalls[i].op) != i) {
      return false;
    }
  }
  return true;
}());

void add_unsupported(Step& step, const Soc& soc, Severity severity, const std::string& what,
                     std::string hint) {
  const char* verb = severity == Severity::Error ? "has no" : "is not documented to have";
  step.breaches.push_back({Kind::UnsupportedOnSoc, severity,
                           fmt::format("{} {} {}", soc.name, verb, what), std::move(hint)});
}

bool require_support(Step& step, const Soc& soc, const Support& support, DType type,
                     Severity severity) {
  if (supports(support, soc.arch, type)) {
    return true;
  }
  const Types types = support[static_cast<size_t>(soc.arch) % support.size()];
  if (types == 0) {
    add_unsupported(step, soc, severity, step.name,
                    "compute it with other calls, or do not register this chip");
  } else {
    add_unsupported(step, soc, severity, fmt::format("{} for {}", step.name, name_of(type)),
                    fmt::format("on this chip it takes {}", type_list(types)));
  }
  return false;
}

bool require_cast(Step& step, const Soc& soc, DType dst, DType source, uint32_t mode) {
  const unsigned modes = cast_modes(soc.arch, dst, source);
  mode %= std::size(kRoundingNames);
  if ((modes >> mode & 1U) != 0) {
    return true;
  }
  const std::string pair = fmt::format("Cast from {} to {}", name_of(source), name_of(dst));
  if (modes != 0) {
    add_unsupported(
        step, soc, Severity::Error, pair + " with " + kRoundingNames[mode],
        "this pair takes " + listed(modes, [](unsigned i) { return kRoundingNames[i]; }));
    return false;
  }
  Types targets = 0;
  for (const CastPair& other : kCastPairs) {
    targets |= cast_modes(soc.arch, other.dst, source) != 0 ? types_of(other.dst) : 0;
  }
  add_unsupported(step, soc, Severity::Error, pair,
                  targets == 0 ? fmt::format("no Cast reads {} on this chip", name_of(source))
                               : fmt::format("on this chip {} casts to {}", name_of(source),
                                             type_list(targets)));
  return false;
}

}  // namespace tilewright::machine
