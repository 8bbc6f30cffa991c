// The laws of broadcasts, against NumPy's own rule for indexes.
#include <gtest/gtest.h>
#include <tilewright/broadcast.h>

#include <optional>
#include <random>

#include "planner/row_laws.h"

namespace tilewright {
namespace {

using Dims = std::vector<int64_t>;

/// `common`, with size 1 on each axis whose bit is clear.
TestShape part_of(Dims common, uint64_t kept) {
  for (size_t axis = 0; axis < common.size(); ++axis) {
    if ((kept >> axis & 1) == 0) common[axis] = 1;
  }
  return {common};
}

/// The element of `input` that element `index` of `common` is made from.
uint64_t source_of(uint64_t index, const Dims& common, const Dims& input) {
  uint64_t source = 0;
  uint64_t stride = 1;
  for (size_t back = 1; back <= input.size(); ++back) {
    const auto size = static_cast<uint64_t>(common[common.size() - back]);
    if (input[input.size() - back] != 1) {
      source += index % size * stride;
      stride *= size;
    }
    index /= size;
  }
  return source;
}

uint64_t element_of(const Slice& slice, uint32_t row, uint32_t column) {
  return slice.offset + (slice.repeats_row ? 0 : row * slice.stride) +
         (slice.repeats_column ? 0 : column);
}

/// With `cover`, it walks every element. Without, a corner of each core's first tile.
std::string_view broken_by_broadcast(const std::vector<TestShape>& inputs,
                                     std::optional<int64_t> axis, const TestKernel& kernel,
                                     bool cover) {
  BroadcastShapes shapes;
  TestShape common;
  for (const TestShape& input : inputs) {
    shapes.add(input);
    if (!broadcast_into(common, input)) return "broadcast_into refuses";
  }
  if (axis) shapes.reduce(*axis);
  const RowPlanResult result = kernel.plan(shapes.rows());
  if (const auto law = broken_by(result, shapes.rows(), kernel); !law.empty()) return law;

  uint64_t length = 1;
  for (const int64_t size : common.dims) length *= size;
  Dims reduced = common.dims;
  if (axis) reduced[*axis] = 1;
  std::vector<int> written(cover ? length : 0);
  const Strides output = shapes.output();
  std::vector<Strides> strides;
  for (uint32_t input = 0; input < inputs.size(); ++input) strides.push_back(shapes.input(input));
  for (uint32_t core = 0; core < result.plan.cores; ++core) {
    for (const Band band : bands_of(result.plan, core)) {
      const Slice results = results_of(shapes.results(), band);
      for (const RowTile tile : band) {
        const uint32_t count = tile.rows * tile.columns;
        for (uint32_t at = cover ? 0 : count - 1; at < count; ++at) {
          const uint32_t row = at / tile.columns;
          const uint32_t column = at % tile.columns;
          const uint64_t index = element_of(slice_of(output, tile), row, column);
          if (cover) ++written.at(index);
          for (size_t input = 0; input < inputs.size(); ++input) {
            if (element_of(slice_of(strides[input], tile), row, column) !=
                source_of(index, common.dims, inputs[input].dims)) {
              return "an input's slice holds the wrong element";
            }
          }
          if (axis && results.offset + (tile.by_columns ? column : row) !=
                          source_of(index, common.dims, reduced)) {
            return "a result goes to the wrong place";
          }
        }
        if (!cover) break;
      }
      if (!cover) break;
    }
  }
  return std::ranges::count(written, 1) == std::ssize(written)
             ? ""
             : "an element is not in exactly one tile";
}

TEST(Broadcasts, KeepTheLawsForEveryPatternUpToRankFour) {
  const TestKernel kernels[] = {{{1, 2000, true}}, {{5, 4000, true}}};
  for (const Dims& common : {Dims{}, {70}, {5, 19}, {2, 0}, {9, 2, 3}, {2, 3, 17}, {3, 2, 2, 3}}) {
    const auto rank = std::ssize(common);
    for (uint64_t patterns = 0; patterns < uint64_t{1} << 2 * rank; ++patterns) {
      for (int64_t axis = -1; axis < rank; ++axis) {
        for (const TestKernel& kernel : kernels) {
          ASSERT_EQ(
              broken_by_broadcast({part_of(common, patterns), part_of(common, patterns >> rank)},
                                  axis < 0 ? std::nullopt : std::optional(axis), kernel, true),
              "")
              << "rank " << rank << ", patterns " << patterns << ", axis " << axis;
        }
      }
    }
  }
}

TEST(Broadcasts, KeepTheLawsUpToRankEightAndOnHugeShapes) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 3000; ++round) {
    const bool cover = round % 10 == 0;
    Dims common(1 + random() % 8);
    const uint64_t bits = (cover ? 10 : 56) / common.size();
    for (int64_t& size : common)
      size = static_cast<int64_t>(1 + random() % (uint64_t{1} << (1 + random() % bits)));
    std::vector<TestShape> inputs{part_of(common, random()), part_of(common, random()),
                                  part_of(common, random())};
    inputs[0].dims.erase(inputs[0].dims.begin(),
                         inputs[0].dims.begin() + static_cast<int64_t>(random() % common.size()));
    const TestKernel kernel{
        {static_cast<uint32_t>(1 + random() % 50), 2000 + random() % 260000, true},
        uint64_t{1} << random() % 3,
        random() % 2 == 0};
    std::optional<int64_t> axis;
    if (random() % 2 == 0) axis = random() % common.size();
    ASSERT_EQ(broken_by_broadcast(inputs, axis, kernel, cover), "") << "round " << round;
  }
}

TEST(Broadcasts, MergeAxesAndTakeTheLongestAsRows) {
  const auto sizes = [](const Dims& a, const Dims& b) {
    const RowShape shape = BroadcastShapes().add(TestShape{a}).add(TestShape{b}).rows();
    return std::vector{shape.batches, shape.rows, shape.columns};
  };
  using Sizes = std::vector<uint64_t>;
  EXPECT_EQ(sizes({4, 5, 6}, {4, 5, 6}), (Sizes{1, 1, 120}));
  EXPECT_EQ(sizes({4, 5, 6, 7}, {6, 7}), (Sizes{1, 20, 42}));
  EXPECT_EQ(sizes({9000, 2, 3}, {2, 1}), (Sizes{2, 9000, 3}));
}

TEST(Broadcasts, GiveARepeatedRowTheSameSliceInEachTile) {
  BroadcastShapes shapes;
  shapes.add(TestShape{{8192, 17}}).add(TestShape{{17}});
  const RowPlan plan = TestKernel{{4, 188416, true}}.plan(shapes.rows()).plan;
  int tiles = 0;
  for (const RowTile tile : tiles_of(plan, 1)) {
    EXPECT_TRUE(slice_of(shapes.input(1), tile) == (Slice{0, 0, 1, 17, true, false}));
    ++tiles;
  }
  EXPECT_EQ(tiles, 9);
}

TEST(Broadcasts, GiveAReasonForEachRefusal) {
  const auto reason = [](const Dims& a, const Dims& b) {
    const char* error = TestKernel{{4, 188416, true}}
                            .plan(BroadcastShapes().add(TestShape{a}).add(TestShape{b}).rows())
                            .error;
    return std::string_view(error == nullptr ? "" : error);
  };
  EXPECT_TRUE(reason({4, 3}, {4}).starts_with("the shapes do not broadcast"));
  EXPECT_TRUE(reason({0}, {4}).starts_with("the shapes do not broadcast"));
  EXPECT_TRUE(reason(Dims(9, 1), {4}).ends_with("8 axes"));
  EXPECT_TRUE(reason({-1}, {1}).starts_with("a size is negative"));
  EXPECT_TRUE(reason({int64_t{1} << 32, 1}, {int64_t{1} << 32}).ends_with("2^63 elements or more"));
}

TEST(Broadcasts, InferAShapeWhoseSizesAreNotAllKnown) {
  TestShape shape{{-1, 1, -1, 5}};
  EXPECT_TRUE(broadcast_into(shape, TestShape{{2, 3, -1, 1, -1}}));
  EXPECT_EQ(shape.dims, (Dims{2, 3, -1, -1, 5}));
  EXPECT_FALSE(broadcast_into(shape, TestShape{{4}}));
}

}  // namespace
}  // namespace tilewright
