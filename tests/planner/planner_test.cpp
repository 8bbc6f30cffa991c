// The laws of `balanced` and `automatic`, and how the tile follows from the buffers.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <tilewright/planner.h>

#include <algorithm>
#include <string_view>

namespace tilewright {
namespace {

__extension__ using Wide =
    unsigned __int128;  // So that the checks cannot wrap where the planner might.

constexpr Chip k910B1{48, 188416, true};
constexpr Chip k310P{8, 253952, false};

Wide ceil_div(Wide a, Wide b) { return (a + b - 1) / b; }

/// The first law that one core's tiles break, or nothing. Of a long share it walks the first tiles.
std::string_view broken_by_tiles(const Tiles& share, uint64_t tile_length, uint64_t block) {
  constexpr uint64_t kMostWalked = 40;
  uint64_t next = share.offset();
  uint64_t count = 0;
  for (const Tile tile : share) {
    if (tile.offset != next) return "tiles leave a gap or overlap";
    if (tile.offset % block != 0) return "a tile starts inside a block";
    if (tile.length == 0 || tile.length > tile_length) return "a tile is empty or too long";
    next += tile.length;
    if (++count == kMostWalked)
      return next - share.offset() >= std::min<Wide>(share.length(), Wide{count} * tile_length)
                 ? ""
                 : "too many tiles";
  }
  if (next != share.offset() + share.length()) return "the tiles do not end with the share";
  return count == ceil_div(share.length(), tile_length) ? "" : "too many tiles";
}

/// The laws that every policy but `classic` keeps.
std::string_view broken_by(const PlanResult& result, uint64_t length, uint64_t block,
                           uint32_t cores) {
  if (result.error != nullptr) return result.error;
  const Plan& plan = result.plan;
  if (plan.cores == 0 || plan.cores > cores) return "the core count is out of range";
  if (length == 0 && plan.cores != 1) return "an empty tensor has several cores";
  if (plan.tile_length == 0 || plan.tile_length % block != 0) return "a tile is not whole blocks";
  Wide next = 0;
  for (uint32_t core = 0; core < plan.cores; ++core) {
    const Tiles share = tiles_of(plan, core);
    if (share.offset() != next) return "shares leave a gap or overlap";
    if (share.length() == 0 && length != 0) return "a core is empty";
    if (const auto law = broken_by_tiles(share, plan.tile_length, block); !law.empty()) return law;
    next += share.length();
  }
  if (tiles_of(plan, plan.cores).length() != 0) return "an unused core has work";
  return next == length ? "" : "the shares do not end with the tensor";
}

std::string_view broken_by_balanced(uint64_t length, uint32_t block, uint32_t cores,
                                    uint64_t tile_blocks) {
  const PlanResult result =
      Planner({cores, 0, false}).align(block).tile_blocks(tile_blocks).balanced(length);
  if (const auto law = broken_by(result, length, block, cores); !law.empty()) return law;
  const Wide blocks = ceil_div(length, block);
  const uint32_t used = result.plan.cores;
  if (used != std::clamp<Wide>(blocks, 1, cores)) return "a core that could work is idle";
  if (result.plan.tile_length != Wide{tile_blocks} * block) return "the tile is not as asked";
  for (uint32_t core = 0; core < used; ++core) {
    const Wide expected = blocks / used + (core < blocks % used ? 1 : 0);
    if (ceil_div(tiles_of(result.plan, core).length(), block) != expected)
      return "shares are unequal";
  }
  return "";
}

/// Up to 2^bits, with every magnitude equally likely.
uint64_t any_up_to(int bits, uint64_t least) {
  const int magnitude = *rc::gen::resize(100, rc::gen::inRange(0, bits + 1));
  return *rc::gen::resize(100, rc::gen::inRange(least, (uint64_t{1} << magnitude) + 1));
}

/// Each run of a property tries a hundred times as many cases as RapidCheck would.
constexpr int kCasesPerRun = 100;

TEST(Balanced, KeepsItsLawsOnEverySmallRequest) {
  for (const uint32_t block : {1, 2, 3, 8, 16}) {
    for (uint32_t cores = 1; cores <= 9; ++cores) {
      for (uint64_t tile_blocks = 1; tile_blocks <= 6; ++tile_blocks) {
        for (uint64_t length = 0; length <= 400; ++length) {
          ASSERT_EQ(broken_by_balanced(length, block, cores, tile_blocks), "")
              << length << " in blocks of " << block << ", " << cores << " cores, tiles of "
              << tile_blocks;
        }
      }
    }
  }
}

TEST(Balanced, KeepsItsLawsUpTo2To62) {
  EXPECT_EQ(broken_by_balanced(uint64_t{1} << 62, 16, 48, 981), "");
  EXPECT_EQ(broken_by_balanced(INT64_MAX, UINT32_MAX, 65535, 1U << 31), "");
  EXPECT_TRUE(rc::check([] {
    for (int i = 0; i < kCasesPerRun; ++i) {
      const auto block = static_cast<uint32_t>(any_up_to(10, 1));
      const auto cores = static_cast<uint32_t>(any_up_to(7, 1));
      RC_ASSERT(broken_by_balanced(any_up_to(62, 0), block, cores, any_up_to(52, 1)).empty());
    }
  }));
}

TEST(Balanced, AMinimumShareLeavesCoresIdle) {
  const Planner planner = Planner(k910B1).inputs(1, 2).min_share_blocks(10);
  EXPECT_EQ(planner.balanced(16 * 39).plan.cores, 3);
  EXPECT_EQ(planner.balanced(16 * 40).plan.cores, 4);
  EXPECT_EQ(planner.balanced(1).plan.cores, 1);
  EXPECT_EQ(planner.balanced(1 << 20).plan.cores, 48);
}

TEST(Automatic, KeepsItsLawsOnEverySmallLength) {
  for (const Chip& chip : {k910B1, k310P, Chip{3, 1024, true}}) {
    const Planner planner = Planner(chip).inputs(2, 2).outputs(1, 2);
    for (uint64_t length = 0; length <= 5000; ++length) {
      ASSERT_EQ(broken_by(planner.automatic(length), length, 16, chip.cores), "") << length;
    }
  }
}

TEST(Automatic, KeepsItsLawsUpTo2To62) {
  EXPECT_TRUE(rc::check([] {
    for (int i = 0; i < kCasesPerRun; ++i) {
      const Chip chip{static_cast<uint32_t>(any_up_to(8, 1)), any_up_to(20, 1) + 4096, i % 4 != 0};
      const uint64_t element_bytes = uint64_t{1} << (any_up_to(8, 0) % 4);
      Planner planner(chip);
      planner.inputs(any_up_to(2, 0), element_bytes, 1 + i % 2)
          .outputs(1, element_bytes)
          .temps(any_up_to(2, 0), 8);
      uint64_t block = 32 / element_bytes;
      if (i % 5 == 0) planner.align(block = any_up_to(4, 1));
      if (i % 7 == 0) planner.tile_blocks(any_up_to(52, 1));
      const uint64_t length = any_up_to(62, 0);
      const PlanResult result = planner.automatic(length);
      RC_ASSERT(broken_by(result, length, block, chip.cores).empty());
      RC_ASSERT(result.plan.tile_length <= planner.tile_length());
    }
  }));
}

TEST(Automatic, TakesFewCoresWhenSmallAndAllWhenLarge) {
  const Planner add = Planner(k910B1).inputs(2, 2).outputs(1, 2);
  EXPECT_EQ(add.automatic(16).plan.cores, 1);
  EXPECT_EQ(add.automatic(16384).plan.cores, 4);
  for (int bits = 22; bits <= 62; ++bits)
    EXPECT_EQ(add.automatic(uint64_t{1} << bits).plan.cores, 48);
}

TEST(Automatic, FollowsTheVendorsRuleWithoutCalibration) {
  // 10000 bytes ask for 3 cores, and a third of 5000 rounds up to 2048.
  const Plan plan = Planner(k310P).inputs(2, 2).outputs(1, 2).automatic(5000).plan;
  EXPECT_EQ(plan.cores, 3);
  EXPECT_EQ(tiles_of(plan, 1).length(), 2048);
  EXPECT_EQ(tiles_of(plan, 2).length(), 904);
  EXPECT_EQ(plan.tile_length, 253952 / 6 / 256 * 128);
}

TEST(Buffers, TheTileIsTheLongestThatFits) {
  // An element takes 2 * (2 + 2 + 1) + 3 * 4 bytes, and a block is 32 elements of the narrowest
  // type.
  const auto mixed = [](uint64_t ub_bytes) {
    return Planner({1, ub_bytes, false})
        .inputs(2, 2)
        .outputs(1, 1)
        .temps(3, 4)
        .reserve(100)
        .tile_length();
  };
  EXPECT_EQ(mixed(128 + 22 * 320), 320);
  EXPECT_EQ(mixed(128 + 22 * 320 - 1), 288);
  EXPECT_EQ(mixed(100), 0);
}

TEST(Buffers, RoundingUpToBlocksStillFits) {
  for (uint64_t ub_bytes = 200; ub_bytes < 1000; ++ub_bytes) {
    const uint64_t tile = Planner({1, ub_bytes, false}).inputs(3, 2).align(1).tile_length();
    EXPECT_LE(6 * static_cast<uint64_t>(ceil_div(2 * tile, 32)) * 32, ub_bytes);
  }
}

TEST(Refusals, AnImpossibleRequestGetsAReason) {
  const Planner fine = Planner(k910B1).inputs(1, 4);
  const std::pair<Planner, std::string_view> cases[] = {
      {Planner({0, 1024, true}).inputs(1, 4), "no cores"},
      {Planner(k910B1), "no buffer"},
      {Planner(fine).inputs(1, 3), "1, 2, 4"},
      {Planner(fine).temps(1, 0), "1, 2, 4"},
      {Planner(fine).outputs(1, 4, 0), "at least one buffer"},
      {Planner(fine).inputs(UINT32_MAX, 32, UINT32_MAX), "too many"},
      {Planner(fine).temps(6000, 4), "do not fit"},
      {Planner(fine).reserve(UINT64_MAX).reserve(UINT64_MAX), "do not fit"},
      {Planner(fine).align(0), "one element"},
      {Planner(fine).tile_blocks(0), "one block"},
      {Planner(fine).tile_blocks(uint64_t{1} << 60), "2^63"},
      {Planner({70000, 1024, true}).inputs(1, 4), "65535"},
  };
  for (const auto& [planner, reason] : cases) {
    for (const PlanResult& result : {planner.balanced(1ULL << 40), planner.automatic(1ULL << 40)}) {
      ASSERT_NE(result.error, nullptr) << reason;
      EXPECT_NE(std::string_view(result.error).find(reason), std::string_view::npos)
          << result.error;
    }
  }
  EXPECT_NE(fine.balanced(-1).error, nullptr);  // As an unknown dimension gives.
}

}  // namespace
}  // namespace tilewright
