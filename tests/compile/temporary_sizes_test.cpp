// The expected sizes are those that the Ascend C 9.1 toolkit gives for the 910B.

#include <gtest/gtest.h>

#include <cstdint>
#include <utility>

#include "tiling/tiling_api.h"

namespace {

using LeastAndMost = std::pair<uint32_t, uint32_t>;

LeastAndMost asked(bool (*function)(const ge::Shape&, uint32_t, bool, uint32_t&, uint32_t&),
                   uint32_t element_bytes) {
  LeastAndMost sizes;
  function(ge::Shape({4096}), element_bytes, false, sizes.second, sizes.first);
  return sizes;
}

TEST(TemporarySizes, DependOnTheCallAndTheType) {
  EXPECT_EQ(asked(AscendC::GetAcosMaxMinTmpSize, 4), LeastAndMost(512, 32768));
  EXPECT_EQ(asked(AscendC::GetAcosMaxMinTmpSize, 2), LeastAndMost(1536, 49152));
  EXPECT_EQ(asked(AscendC::GetAtanMaxMinTmpSize, 4), LeastAndMost(1280, 81920));
  EXPECT_EQ(asked(AscendC::GetSiluMaxMinTmpSize, 4), LeastAndMost(0, 0));
}

TEST(TemporarySizes, OfABroadcastGrowWhenRowsAreNotWholeBlocks) {
  const auto sizes = [](int64_t columns, int64_t element_bytes) {
    const auto size = tilewright::abi::column_broadcast_temporary(64, columns, element_bytes);
    return LeastAndMost(size.least, size.most);
  };
  EXPECT_EQ(sizes(64, 4), LeastAndMost(256, 2048));
  EXPECT_EQ(sizes(60, 4), LeastAndMost(2304, 18432));
  EXPECT_EQ(sizes(64, 2), LeastAndMost(512, 2048));
  EXPECT_EQ(sizes(60, 2), LeastAndMost(2560, 10240));
}

TEST(TemporarySizes, OfCallsOnRows) {
  LeastAndMost sizes;
  auto& [least, most] = sizes;
  const ge::Shape square({64, 64});
  AscendC::GetCumSumMaxMinTmpSize(square, 2, true, false, most, least);
  EXPECT_EQ(sizes, LeastAndMost(6144, 24576));
  AscendC::GetReduceSumMaxMinTmpSize(square, ge::DT_FLOAT, AscendC::ReducePattern::RA, true, false,
                                     most, least);
  EXPECT_EQ(sizes, LeastAndMost(8192, 8192));
  AscendC::GetSumMaxMinTmpSize(4096, 4, false, most, least);
  EXPECT_EQ(sizes, LeastAndMost(256, 256));
  AscendC::GetMeanMaxMinTmpSize(4096, 2, 4, false, most, least);
  EXPECT_EQ(sizes, LeastAndMost(16448, 16448));
}

}  // namespace
