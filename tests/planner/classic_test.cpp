// `classic` against the sample's own numbers, and each hazard beside a plan that lacks it.
#include <gtest/gtest.h>
#include <tilewright/classic.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <sstream>
#include <string>

namespace tilewright {
namespace {

using Fields = std::array<uint32_t, 14>;

TEST(Classic, MatchesTheSample) {
  std::ifstream file(TILEWRIGHT_SOURCE_DIR "/tests/planner/classic_vectors.csv");
  int rows = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#') || line.starts_with("length")) continue;
    std::ranges::replace(line, ',', ' ');
    std::istringstream numbers(line);
    uint32_t length = 0, align = 0, cores = 0, tile_blocks = 0, key = 0;
    Fields fields{};
    numbers >> length >> align >> cores >> tile_blocks >> key;
    for (uint32_t& field : fields) numbers >> field;
    ASSERT_TRUE(numbers) << line;

    const ClassicResult result = classic(length, align, cores, tile_blocks);
    EXPECT_EQ(result.error, nullptr) << line;
    EXPECT_EQ(result.tiling_key, key) << line;
    EXPECT_EQ(std::bit_cast<Fields>(result.fields), fields) << line;
    ++rows;
  }
  EXPECT_EQ(rows, 608);
}

std::string hazards_of(uint64_t length, uint32_t cores, uint64_t tile_blocks) {
  const ClassicHazards hazards = classic(length, 16, cores, tile_blocks).hazards;
  return std::string(hazards.long_tile ? "long " : "") + (hazards.empty_cores ? "empty " : "") +
         (hazards.partial_block ? "partial " : "") + (hazards.odd_tile ? "odd " : "");
}

TEST(Classic, ReportsJustTheHazardsThatApply) {
  EXPECT_EQ(hazards_of(64, 1, 4), "");
  EXPECT_EQ(hazards_of(48, 1, 4), "long ");
  EXPECT_EQ(hazards_of(80, 1, 4), "");
  EXPECT_EQ(hazards_of(80, 2, 4), "long ");  // On the former core alone.
  EXPECT_EQ(hazards_of(32, 3, 2), "long empty ");
  EXPECT_EQ(hazards_of(32, 2, 2), "long ");
  EXPECT_EQ(hazards_of(63, 1, 4), "partial ");
  EXPECT_EQ(hazards_of(64, 1, 3), "odd ");
  EXPECT_EQ(hazards_of(32, 1, 3), "");  // No core has a full tile to halve.
}

TEST(Classic, RefusesWhatItsFieldsCannotHold) {
  EXPECT_EQ(classic(0xFFFFFFF0, 16, 48, 64).error, nullptr);
  EXPECT_NE(classic(0xFFFFFFF1, 16, 48, 64).error, nullptr);
  EXPECT_NE(classic(0xFFFFFFF0, 16, 1, UINT64_MAX).error, nullptr);  // The tile is a block longer.
  EXPECT_NE(classic(UINT64_MAX, 16, 48, 64).error, nullptr);
  EXPECT_NE(classic(64, 0, 1, 1).error, nullptr);
  EXPECT_NE(classic(64, 16, 0, 1).error, nullptr);
  EXPECT_NE(classic(64, 16, 65536, 1).error, nullptr);
  EXPECT_NE(classic(64, 16, 1, 0).error, nullptr);
}

}  // namespace
}  // namespace tilewright
