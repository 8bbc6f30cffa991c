// The laws of plans for rows and reductions.
#include <gtest/gtest.h>

#include <random>

#include "planner/row_laws.h"

namespace tilewright {
namespace {

constexpr Chip kFullChip{48, 188416, true};

/// Walks every tile, and every band's results.
std::string_view broken_by_cover(const RowPlan& plan, const RowShape& shape, uint64_t results,
                                 uint64_t element_bytes) {
  std::vector<int> elements(shape.batches * shape.rows * shape.columns);
  std::vector<int> lines(results);
  for (uint32_t core = 0; core < plan.cores; ++core) {
    RowTiles flat = tiles_of(plan, core);
    for (const Band band : bands_of(plan, core)) {
      const Slice own = results_of(plan, band);
      for (uint32_t line = 0; band.is_first_share() && line < own.columns; ++line)
        ++lines.at(own.offset + line);
      for (const RowTile tile : band) {
        if (const auto law = broken_by_tile(tile, plan, shape, element_bytes); !law.empty())
          return law;
        const Slice slice = slice_of(plan, tile);
        if (!(slice_of(plan, *flat) == slice)) return "tiles_of differs from the bands";
        ++flat;
        for (uint32_t row = 0; row < slice.rows; ++row) {
          int* first = &elements.at(slice.offset + row * slice.stride);
          for (uint32_t column = 0; column < slice.columns; ++column) ++first[column];
        }
      }
    }
    if (flat != flat.end()) return "tiles_of has more tiles than the bands";
  }
  if (std::ranges::count(lines, 1) != std::ssize(lines))
    return "a result is not written exactly once";
  return std::ranges::count(elements, 1) == std::ssize(elements)
             ? ""
             : "an element is not in exactly one tile";
}

TEST(RowPlans, KeepTheLawsOnEverySmallShape) {
  const TestKernel kernels[] = {{{1, 2000, true}},
                                {{5, 4000, true}},
                                {{7, 6000, true}, 2, false, false},
                                {{6, 9000, false}, 1, true}};
  std::vector<uint64_t> sizes{31, 32, 33, 65, 130};
  for (uint64_t size = 0; size <= 17; ++size) sizes.push_back(size);
  for (const TestKernel& kernel : kernels) {
    for (uint64_t outer = 0; outer <= 4; ++outer) {
      for (const uint64_t reduced : sizes) {
        for (const uint64_t inner : sizes) {
          const RowShape shape = reduction_of(inner == 1 ? 3 * outer : outer, reduced, inner);
          const RowPlanResult result = kernel.plan(shape);
          std::string_view law = broken_by(result, shape, kernel);
          if (law.empty())
            law = broken_by_cover(result.plan, shape, inner == 1 ? 3 * outer : outer * inner,
                                  kernel.element_bytes);
          ASSERT_EQ(law, "") << outer << ", " << reduced << ", " << inner << " on "
                             << kernel.chip.cores;
        }
      }
    }
  }
}

TEST(RowPlans, KeepTheLawsOnHugeShapes) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 10000; ++round) {
    uint64_t sizes[3];
    uint64_t bits_left = 57;  // Leaves room to round the columns up.
    for (uint64_t& size : sizes) {
      const uint64_t bits =
          random() % 3 == 0
              ? 0
              : random() % (std::min<uint64_t>(bits_left, round % 2 == 0 ? 14 : 57) + 1);
      size = 1 + random() % (uint64_t{1} << bits);
      bits_left -= bits;
    }
    std::shuffle(std::begin(sizes), std::end(sizes), random);
    const TestKernel kernel{
        {static_cast<uint32_t>(1 + random() % 50), 2000 + random() % 260000, random() % 2 == 0},
        uint64_t{1} << random() % 3,
        random() % 2 == 0,
        random() % 4 != 0};
    const RowShape shape = reduction_of(sizes[0], sizes[1], sizes[2]);
    ASSERT_EQ(broken_by(kernel.plan(shape), shape, kernel), "") << "round " << round;
  }
}

TEST(RowPlans, PutShortRowsTogetherCutLongOnesAndShareFew) {
  const TestKernel kernel{kFullChip, 2};
  const RowPlan many = kernel.plan(reduction_of(48000, 17, 1)).plan;
  EXPECT_TRUE(has_whole_lines(many));
  EXPECT_EQ((*tiles_of(many, 0)).rows, 255);
  EXPECT_EQ((*tiles_of(many, 0)).pitch, 32);

  const RowPlan cut = kernel.plan(reduction_of(96, 100000, 1)).plan;
  EXPECT_FALSE(has_whole_lines(cut));
  EXPECT_EQ(cut.pieces.cores, 1);

  const RowPlanResult few = kernel.plan(reduction_of(2, 1000000, 1));
  EXPECT_EQ(few.plan.pieces.cores, 24);
  EXPECT_EQ(few.workspace_bytes, 2 * 48 * 64 * 4);
}

TEST(RowPlans, AutomaticSharesOnlyRowsThatAreWorthIt) {
  const TestKernel kernel{kFullChip, 2, true};
  EXPECT_EQ(kernel.plan(reduction_of(2, 4096, 1)).plan.cores, 2);
  EXPECT_EQ(kernel.plan(reduction_of(2, 1000000, 1)).plan.cores, 48);
}

TEST(RowPlans, TakeWiderLimitsOnlyWhenAsked) {
  RowPlanner planner({1, 188416, true});
  planner.inputs(1, 4, 1);
  EXPECT_EQ(planner.balanced(reduction_of(9000, 4096, 1)).plan.tile_rows, 1);
  planner.most_rows(4095).most_pitch_blocks(65535);
  EXPECT_EQ(planner.balanced(reduction_of(9000, 4096, 1)).plan.tile_rows, 11);
  EXPECT_EQ(planner.balanced(reduction_of(9000, 8, 1)).plan.tile_rows, 4095);
}

TEST(RowPlans, GiveAReasonForEachRefusal) {
  const TestKernel kernel{kFullChip};
  const uint64_t large = uint64_t{1} << 32;
  const RowShape small = reduction_of(4, 3, 1);
  const std::pair<RowPlanResult, std::string_view> rows[] = {
      {kernel.plan(reduction_of(large, large, 1)), "2^63"},
      {kernel.plan(reduction_of(uint64_t{1} << 61, 1, 2)), "2^63"},
      {kernel.plan(reduction_of(TestShape{{4, -1}}, 0)), "negative"},
      {kernel.plan(reduction_of(TestShape{{4, 3}}, 2)), "no such axis"},
      {kernel.plan(reduction_of(TestShape{}, -1)), "no such axis"},
      {TestKernel{{4, 1000, true}}.plan(small), "do not fit in UB"},
      {TestKernel{{0, 188416, true}}.plan(small), "no cores"},
      {RowPlanner(kFullChip).balanced(small), "no buffer"},
      {RowPlanner(kFullChip).inputs(1, 3).balanced(small), "an element must be"},
      {RowPlanner(kFullChip).inputs(1, 4).most_rows(4096).balanced(small), "4095"},
      {RowPlanner(kFullChip).inputs(UINT32_MAX, 32, UINT32_MAX).balanced(small),
       "do not fit in UB"}};
  for (const auto& [result, words] : rows) {
    ASSERT_NE(result.error, nullptr) << words;
    EXPECT_NE(std::string_view(result.error).find(words), std::string_view::npos) << result.error;
  }
}

}  // namespace
}  // namespace tilewright
