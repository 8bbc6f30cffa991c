// Every conversion against the scalar reference, and the 16-bit floats exhaustively.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>

#include "simd/reference.h"
#include "simd/series.h"

namespace tilewright::simd::reference {
namespace {

using enum DType;
using abi::LaneOp;
using abi::Rounding;

constexpr Rounding kModes[] = {Rounding::Rint,  Rounding::Floor, Rounding::Ceil,
                               Rounding::Round, Rounding::Trunc, Rounding::Odd};

std::vector<uint64_t> every(DType type) {
  std::vector<uint64_t> lanes(size_t{1} << tilewright::bits_of(type));
  std::iota(lanes.begin(), lanes.end(), 0);
  return lanes;
}

void expect_cast(DType dst, DType source, Rounding mode, const std::vector<uint64_t>& lanes) {
  std::vector<uint64_t> expected;
  for (const uint64_t bits : lanes) {
    const Real value = value_of(source, bits);
    expected.push_back(
        bits_of(dst, dst == source ? to_whole(value + 0, mode) : round_to(dst, value, mode)));
  }
  on_each_target([&] {
    const auto got =
        run(LaneOp::Cast, dst, source, {lanes}, {{0x3C00}, static_cast<uint32_t>(mode)});
    for (size_t i = 0; i < lanes.size(); ++i) {
      if (got[i] != expected[i] && !same(value_of(dst, got[i]), value_of(dst, expected[i]))) {
        FAIL() << "types " << int(source) << " to " << int(dst) << ", mode " << int(mode)
               << std::hex << ": " << lanes[i] << " gives " << got[i] << ", not " << expected[i];
      }
    }
  });
}

TEST(Cast, WidensEveryNarrowValue) {
  for (const auto& [source, dst] : {std::pair{Float16, Float32},
                                    {BFloat16, Float32},
                                    {Int16, Float32},
                                    {Int8, Float16},
                                    {UInt8, Float16},
                                    {Int4, Float16}}) {
    expect_cast(dst, source, Rounding::None, every(source));
  }
}

/// Every float at which the result in `type` can change, and its neighbours, with either sign.
std::vector<uint64_t> boundaries(DType type) {
  std::vector<uint64_t> lanes{0x7F7FFFFF, 0x7F800000, 0x7F800001,
                              0x7FC00000, 0x7FFFFFFF, 0xFF800000};
  for (uint64_t bits = 0; std::isfinite(value_of(type, bits)); ++bits) {
    const Real value = value_of(type, bits);
    const Real next = value_of(type, bits + 1);
    const Real gap = std::isfinite(next) ? next - value : value - value_of(type, bits - 1);
    const uint64_t exact = bits_of(Float32, value);
    const uint64_t tie = bits_of(Float32, value + gap / 2);
    // Signs alternate in pairs, so that each meets odd and even last places.
    for (const uint64_t lane :
         {exact == 0 ? 0 : exact - 1, exact, exact + 1, tie - 1, tie, tie + 1}) {
      lanes.push_back(lane | (bits & 2) << 30);
    }
  }
  return lanes;
}

TEST(Cast, NarrowsAtEveryBoundaryInEveryMode) {
  for (const DType type : {Float16, BFloat16}) {
    const auto lanes = boundaries(type);
    for (const Rounding mode : kModes) {
      expect_cast(type, Float32, mode, lanes);
    }
  }
}

/// Whether every float with bits in [begin, end) narrows to `expected`.
bool all_narrow_to(DType type, uint32_t begin, uint32_t end, uint16_t expected) {
  constexpr uint32_t kPart = 4096;
  alignas(64) static std::byte floats[kPart * 4];
  alignas(64) static uint16_t results[kPart];
  for (; begin != end; begin += std::min(kPart, end - begin)) {
    const uint32_t count = std::min(kPart, end - begin);
    write_progression(floats, count, 0, {Int32, begin, 1, false});
    convert(type, results, Float32, floats, count);
    if (results[0] != expected ||
        std::memcmp(results, results + 1, (count - 1) * sizeof(uint16_t)) != 0) {
      return false;
    }
  }
  return true;
}

TEST(CastExhaustive, NarrowsEveryFloatToTheNearestEven) {
  for (const DType type : {Float16, BFloat16}) {
    uint32_t begin = 0;
    for (uint16_t bits = 0; begin <= 0x7F800000; ++bits) {
      const Real value = value_of(type, bits);
      const Real gap = std::min(value_of(type, bits + 1) - value,
                                bits == 0 ? 1 : 2 * (value - value_of(type, bits - 1)));
      const bool last = std::isinf(value_of(type, bits + 1));
      const uint32_t end = std::isinf(value)
                               ? 0x7F800001
                               : bits_of(Float32, value + gap / (last ? 4 : 2)) + (bits % 2 == 0);
      ASSERT_TRUE(all_narrow_to(type, begin, end, bits)) << bits;
      ASSERT_TRUE(all_narrow_to(type, begin | 1U << 31, end | 1U << 31, bits | 0x8000)) << bits;
      begin = end;
    }
  }
}

TEST(Cast, RoundsAndSaturatesLikeTheReference) {
  const std::pair<DType, DType> pairs[] = {
      {Float16, Int4},  {Float16, Int8},   {Float16, UInt8},   {Float16, Int16},
      {Float16, Int32}, {BFloat16, Int32}, {Float32, Float32}, {Float32, Int16},
      {Float32, Int32}, {Float32, Int64},  {Int16, Float16},   {Int32, Float32},
      {Int32, Int16},   {Int32, Int64},    {Int64, Float32},   {Int64, Int32}};
  std::mt19937_64 random(1);
  for (const auto& [source, dst] : pairs) {
    auto lanes = sample(source, 2001, random);
    if (source == Int32 || source == Int64) {
      // Ties in a float, and the numbers next to them.
      for (int shift = 0; shift + 26 < tilewright::bits_of(source); ++shift) {
        for (const Real tie : {0x1000001, 0x1000003, -0x1000001, -0x1000003}) {
          for (const int nudge : {-1, 0, 1}) {
            lanes.push_back(bits_of(source, std::ldexp(tie, shift) + nudge));
          }
        }
      }
    }
    for (const Rounding mode : std::span(kModes).first(5)) {
      expect_cast(dst, source, mode, lanes);
    }
  }
}

TEST(Cast, SaturatesHalfWhereTheChipDoes) {
  const std::vector<uint64_t> lanes{bits_of(Float32, 1e6), 0xFF800000, 0x7FC00000,
                                    bits_of(Float32, 2)};
  on_each_target([&] {
    EXPECT_EQ(run(LaneOp::Cast, Float16, Float32, {lanes}, {.saturate_half = true}),
              (std::vector<uint64_t>{0x7BFF, 0xFBFF, 0, 0x4000}));
  });
}

}  // namespace
}  // namespace tilewright::simd::reference
