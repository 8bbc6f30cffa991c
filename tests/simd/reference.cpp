// The scalar reference. It shares no code with the kernels.
#include "simd/reference.h"

#include "simd/targets.h"

// clang-format off
#include <gtest/gtest.h>
#include <hwy/targets.h>
// clang-format on

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace tilewright::simd::reference {
namespace {

using abi::Rounding;

constexpr Real kInfinity = std::numeric_limits<Real>::infinity();

struct Format {
  int fraction;  ///< Stored bits.
  int bias;

  [[nodiscard]] uint64_t top() const { return 2 * bias + 1; }
  [[nodiscard]] Real largest() const { return std::ldexp(2 - std::ldexp(1.0L, -fraction), bias); }
  /// The exponent of the last place of a number of this size.
  [[nodiscard]] int last_place(Real size) const {
    return std::max(size == 0 ? -bias : std::ilogb(size), 1 - bias) - fraction;
  }
};

Format format_of(DType type) {
  return type == DType::Float16 ? Format{10, 15} : Format{type == DType::BFloat16 ? 7 : 23, 127};
}

uint64_t all_bits(DType type) { return ~uint64_t{0} >> (64 - tilewright::bits_of(type)); }
uint64_t sign_bit(DType type) { return all_bits(type) / 2 + 1; }
bool is_signed(DType type) { return type >= DType::Int4 && type <= DType::Int64; }

}  // namespace

Real value_of(DType type, uint64_t bits) {
  const uint64_t sign = sign_bit(type);
  if (!is_floating(type)) {
    return is_signed(type) ? static_cast<Real>(bits ^ sign) - sign : bits;
  }
  const Format format = format_of(type);
  const uint64_t one = uint64_t{1} << format.fraction;
  const uint64_t exponent = bits / one & format.top();
  Real size = bits % one == 0 ? kInfinity : NAN;
  if (exponent != format.top()) {
    size = std::ldexp(static_cast<Real>(bits % one + (exponent == 0 ? 0 : one)),
                      std::max(static_cast<int>(exponent), 1) - format.bias - format.fraction);
  }
  return (bits & sign) != 0 ? -size : size;
}

uint64_t bits_of(DType type, Real value) {
  const Real size = std::abs(value);
  if (!is_floating(type)) {
    const auto magnitude = static_cast<uint64_t>(size);
    return (value < 0 ? -magnitude : magnitude) & all_bits(type);
  }
  const Format format = format_of(type);
  uint64_t bits = std::isnan(value) ? sign_bit(type) - 1 : format.top() << format.fraction;
  if (std::isfinite(value)) {
    const int place = format.last_place(size);
    bits = (static_cast<uint64_t>(place + format.fraction + format.bias - 1) << format.fraction) +
           static_cast<uint64_t>(std::ldexp(size, -place));
  }
  return std::signbit(value) ? bits | sign_bit(type) : bits;
}

Real to_whole(Real value, Rounding mode) {
  switch (mode) {
    case Rounding::Floor:
      return std::floor(value);
    case Rounding::Ceil:
      return std::ceil(value);
    case Rounding::Round:
      return std::round(value);
    case Rounding::Trunc:
      return std::trunc(value);
    case Rounding::Odd:
      return std::fmod(std::floor(value), 2) != 0 ? std::floor(value) : std::ceil(value);
    default:
      return std::rint(value);
  }
}

Real round_to(DType type, Real value, Rounding mode) {
  if (!is_floating(type)) {
    const Real low = is_signed(type) ? -static_cast<Real>(sign_bit(type)) : 0;
    return std::isnan(value) ? 0 : std::clamp(to_whole(value, mode), low, low + all_bits(type)) + 0;
  }
  if (!std::isfinite(value)) {
    return value;
  }
  const Format format = format_of(type);
  const int place = format.last_place(std::abs(value));
  const Real rounded = std::ldexp(to_whole(std::ldexp(value, -place), mode), place);
  if (std::abs(rounded) <= format.largest()) {
    return std::copysign(rounded, value);
  }
  const bool inwards = mode == Rounding::Trunc || mode == Rounding::Odd ||
                       mode == (value > 0 ? Rounding::Floor : Rounding::Ceil);
  return std::copysign(inwards ? format.largest() : kInfinity, value);
}

bool same(Real a, Real b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

std::vector<uint64_t> sample(DType type, size_t count, std::mt19937_64& random) {
  const Real largest = round_to(type, 1e60L, Rounding::Trunc);
  const Real extremes[] = {0,    -0.0L, 1,   -1,        largest,    -largest, 0.5,
                           -0.5, 1.5,   2.5, kInfinity, -kInfinity, NAN,      0.49999997};
  std::vector<uint64_t> lanes;
  while (lanes.size() < count) {
    const uint64_t kind = random() % 4;
    const Real moderate = std::ldexp(static_cast<Real>(static_cast<int32_t>(random())),
                                     -32 + static_cast<int>(random() % 12));
    const Real value = kind == 0 ? extremes[random() % std::size(extremes)] : moderate;
    lanes.push_back(kind == 1 ? random() & all_bits(type) : bits_of(type, round_to(type, value)));
  }
  return lanes;
}

Bytes pack(DType type, const std::vector<uint64_t>& lanes) {
  const size_t width = tilewright::bits_of(type);
  Bytes bytes((lanes.size() * width + 7) / 8);
  for (size_t i = 0; i < lanes.size(); ++i) {
    if (width < 8) {
      bytes[i * width / 8] |= static_cast<std::byte>(lanes[i] << (i * width % 8));
    } else {
      std::memcpy(&bytes[i * width / 8], &lanes[i], width / 8);
    }
  }
  return bytes;
}

std::vector<uint64_t> unpack(DType type, const Bytes& bytes, size_t lanes) {
  const size_t width = tilewright::bits_of(type);
  std::vector<uint64_t> result(lanes);
  for (size_t i = 0; i < lanes; ++i) {
    std::memcpy(&result[i], &bytes[i * width / 8], size_of(type));
    result[i] = result[i] >> (i * width % 8) & all_bits(type);
  }
  return result;
}

std::vector<uint64_t> run(abi::LaneOp op, DType dst, DType source,
                          const std::vector<std::vector<uint64_t>>& sources, const Params& params) {
  const size_t lanes = sources[0].size();
  Bytes packed[3];
  for (size_t i = 0; i < sources.size(); ++i) {
    packed[i] = pack(source, sources[i]);
  }
  Bytes result(lanes * size_of(dst));
  resolve_kernel(op, dst, source)(result.data(), packed[0].data(), packed[1].data(),
                                  packed[2].data(), lanes, params);
  return unpack(dst, result, lanes);
}

void on_each_target(const std::function<void()>& test) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace tilewright::simd::reference
