// Masks, strides and repeats, against the documented address of each lane.
#include <algorithm>
#include <random>

#include "vector/bench.h"

namespace tilewright::vector_test {
namespace {

using namespace AscendC;

/// A random choice of lanes, in one of the ways that a caller can make it.
struct Geometry {
  enum class Way : uint8_t { Prefix, Bits, Register, Counter };

  Geometry(std::mt19937_64& random, int lanes) : lanes(lanes), way(static_cast<Way>(random() % 4)) {
    repeats = 1 + static_cast<int>(random() % 4);
    count = random() % 3 == 0 ? lanes : 1 + random() % lanes;
    for (uint64_t& word : bits) {
      word = random() % 2 == 0 ? random() : ~uint64_t{0} << random() % 64 >> random() % 8;
    }
    for (int i = 0; i < 3; ++i) {
      const bool packed = random() % 2 == 0;
      block[i] = packed ? 1 : (i == 0 ? 1 : 0) + random() % 3;
      repeat[i] = packed ? 8 : i == 0 ? 24 + random() % 3 : random() % 30;
    }
  }

  [[nodiscard]] bool chosen(int r, int lane) const {
    if (way == Way::Counter) {
      return r + 1 < repeats || lane < static_cast<int>(count);
    }
    return way == Way::Prefix ? lane < static_cast<int>(count)
                              : (bits[lane / 64] >> lane % 64 & 1) != 0;
  }

  /// The index of a lane of operand `i`, which starts at byte 8192 * i.
  template <class T>
  [[nodiscard]] int index(int i, int r, int lane) const {
    const int per_block = 32 / sizeof(T);
    return (256 * i + r * repeat[i] + lane / per_block * block[i]) * per_block + lane % per_block;
  }

  void each_lane(const std::function<void(int r, int lane)>& visit) const {
    for (int i = 0; i < repeats * lanes; ++i) {
      if (chosen(i / lanes, i % lanes)) {
        visit(i / lanes, i % lanes);
      }
    }
  }

  /// Calls `call(isSetMask, mask, repeats)`.
  template <class Call>
  void issue(Call call) const {
    if (way == Way::Prefix) {
      call(std::true_type(), count, repeats);
    } else if (way == Way::Bits) {
      call(std::true_type(), bits, repeats);
    } else if (way == Way::Register) {
      SetVectorMask<half>(bits[1], bits[0]);
      call(std::false_type(), MASK_PLACEHOLDER, repeats);
    } else {
      SetMaskCount();
      SetVectorMask<half, MaskMode::COUNTER>((repeats - 1) * lanes + static_cast<int>(count));
      call(std::false_type(), MASK_PLACEHOLDER, 1);
    }
  }

  [[nodiscard]] BinaryRepeatParams binary() const {
    return {block[0], block[1], block[2], repeat[0], repeat[1], repeat[2]};
  }
  [[nodiscard]] UnaryRepeatParams unary() const {
    return {block[0], block[1], repeat[0], repeat[1]};
  }

  int lanes;
  Way way;
  int repeats;
  uint64_t count;
  uint64_t bits[2];
  uint8_t block[3];
  uint8_t repeat[3];
};

/// `expect` changes memory as `call` should.
template <class Call, class Expect>
void for_geometries(const Memory& memory, int lanes, const char* soc, Call call, Expect expect) {
  std::mt19937_64 random(lanes);
  for (int trial = 0; trial < 60; ++trial) {
    const Geometry g(random, lanes);
    Memory expected = memory;
    expect(g, expected);
    const Result result = run(
        memory,
        [&](const Ub& ub) {
          g.issue([&](auto sets, auto mask, int repeats) { call(g, ub, sets, mask, repeats); });
          SetMaskNorm();
        },
        soc);
    ASSERT_EQ(result.findings, "") << "trial " << trial;
    ASSERT_TRUE(result.bytes == expected.bytes) << "trial " << trial;
  }
}

#define CALL [](const Geometry& g, const Ub& ub, auto sets, auto mask, int repeats)
#define EXPECTED [](const Geometry& g, Memory& m)

/// Small whole numbers, whose sums are exact in any order.
template <class T>
Memory scattered() {
  return Memory::of<T>([](int i) { return (i * i / 7 + i) % 23 - 11; });
}

bool bit_of(Memory& m, int index) { return (m.as<uint8_t>()[index / 8] >> index % 8 & 1) != 0; }

TEST(Geometry, OfABinaryCall) {
  for_geometries(
      Memory::counting<int16_t>(), 128, kA2,
      CALL { Sub<int16_t, sets>(ub.s, ub.s[4096], ub.s[8192], mask, repeats, g.binary()); },
      EXPECTED {
        g.each_lane([&](int r, int lane) {
          const auto at = [&](int i) -> int16_t& {
            return m.as<int16_t>()[g.index<int16_t>(i, r, lane)];
          };
          at(0) = static_cast<int16_t>(at(1) - at(2));
        });
      });
}

TEST(Geometry, OfASourceThatRepeatsOneBlockAlongARow) {
  constexpr int kLanes = 9 * 128 + 21;
  Memory expected = Memory::counting<int16_t>();
  const Memory start = expected;
  int16_t* lanes = expected.as<int16_t>();
  for (int i = 0; i < kLanes; ++i)
    lanes[i] = static_cast<int16_t>(lanes[8192 + i % 16] - lanes[4096 + i]);
  const Result result = run(
      start,
      [](const Ub& ub) {
        SetMaskCount();
        SetVectorMask<int16_t, MaskMode::COUNTER>(kLanes);
        Sub<int16_t, false>(ub.s, ub.s[8192], ub.s[4096], MASK_PLACEHOLDER, 1, {1, 0, 1, 8, 0, 8});
        SetMaskNorm();
      },
      kA2);
  EXPECT_EQ(result.findings, "");
  EXPECT_TRUE(result.bytes == expected.bytes);
}

TEST(Geometry, OfACastFollowsTheWiderType) {
  for_geometries(
      scattered<half>(), 64, kA2,
      CALL {
        Cast<float, half, sets>(ub.f, ub.h[4096], RoundMode::CAST_NONE, mask, repeats, g.unary());
      },
      EXPECTED {
        g.each_lane([&](int r, int lane) {
          m.as<float>()[g.index<float>(0, r, lane)] = m.as<half>()[g.index<half>(1, r, lane)];
        });
      });
}

TEST(Geometry, OfAComparisonWhereTheMaskCounts) {
  for_geometries(
      scattered<float>(), 64, k310B,
      CALL {
        Compare<float, uint8_t, sets>(ub.bytes, ub.f[2048], ub.f[4096], CMPMODE::LT, mask, repeats,
                                      g.binary());
      },
      EXPECTED {
        g.each_lane([&](int r, int lane) {
          const bool less =
              m.as<float>()[g.index<float>(1, r, lane)] < m.as<float>()[g.index<float>(2, r, lane)];
          m.as<uint8_t>()[r * 8 + lane / 8] ^= (less != bit_of(m, r * 64 + lane)) << lane % 8;
        });
      });
}

TEST(Geometry, OfASelectionReadsItsBitsInOrder) {
  for_geometries(
      Memory::of<half>([](int i) { return i % 1999 / 3.0F; }), 128, kA2,
      CALL {
        Select<half, uint8_t, sets>(ub.h, ub.bytes[30720], ub.h[4096], ub.h[8192],
                                    SELMODE::VSEL_TENSOR_TENSOR_MODE, mask, repeats, g.binary());
      },
      EXPECTED {
        g.each_lane([&](int r, int lane) {
          const int side = bit_of(m, 30720 * 8 + r * 128 + lane) ? 1 : 2;
          m.as<half>()[g.index<half>(0, r, lane)] = m.as<half>()[g.index<half>(side, r, lane)];
        });
      });
}

TEST(Geometry, OfAnIndexCountsEveryLane) {
  for_geometries(
      Memory(), 64, kA2,
      CALL { CreateVecIndex<int32_t, sets>(ub.i, 5, mask, repeats, g.block[0], g.repeat[0]); },
      EXPECTED {
        g.each_lane([&](int r, int lane) {
          m.as<int32_t>()[g.index<int32_t>(0, r, lane)] = 5 + r * 64 + lane;
        });
      });
}

/// Sums each `group` lanes, with `stride` results from one repeat to the next.
void expect_sums(const Geometry& g, Memory& m, int group, int stride) {
  const auto sum = [&](int r, int lane) -> float& {
    return m.as<float>()[r * stride + lane / group];
  };
  g.each_lane([&](int r, int lane) { sum(r, lane) = 0; });
  g.each_lane([&](int r, int lane) { sum(r, lane) += m.as<float>()[g.index<float>(1, r, lane)]; });
}

TEST(Geometry, OfSums) {
  for_geometries(
      scattered<float>(), 64, kA2,
      CALL {
        PairReduceSum<float, sets>(ub.f, ub.f[2048], repeats, mask, 2, g.block[1], g.repeat[1]);
      },
      EXPECTED { expect_sums(g, m, 2, 64); });
  for_geometries(
      scattered<float>(), 64, kA2,
      CALL {
        BlockReduceSum<float, sets>(ub.f, ub.f[2048], repeats, mask, 3, g.block[1], g.repeat[1]);
      },
      EXPECTED { expect_sums(g, m, 8, 24); });
  for_geometries(
      scattered<float>(), 64, kA2,
      CALL {
        WholeReduceSum<float, sets>(ub.f, ub.f[2048], mask, repeats, 5, g.block[1], g.repeat[1]);
      },
      EXPECTED { expect_sums(g, m, 64, 5); });
}

TEST(Geometry, OfAMaximumWithItsLowestIndex) {
  for_geometries(
      scattered<half>(), 128, kA2,
      CALL {
        ReduceRepeat<ReduceType::MAX, half, half, sets>(ub.h, ub.h[4096], mask, repeats, 1,
                                                        g.block[1], g.repeat[1]);
      },
      EXPECTED {
        g.each_lane([&](int r, int /*lane*/) { m.as<half>()[2 * r] = -100; });
        g.each_lane([&](int r, int lane) {
          const half value = m.as<half>()[g.index<half>(1, r, lane)];
          if (value > m.as<half>()[2 * r]) {
            m.as<half>()[2 * r] = value;
            m.as<uint16_t>()[2 * r + 1] = lane;
          }
        });
      });
}

}  // namespace
}  // namespace tilewright::vector_test
