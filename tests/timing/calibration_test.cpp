// The time model against task times published from real chips, in microseconds. The sources are
// those of src/timing/constants.h. What it prints are the tables of docs/performance.md.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "timing/kernels.h"

namespace tilewright::timing {
namespace {

constexpr const char* kA2 =
    "Ascend910B1";  // The vendor names no part: it has 48 cores at 1.85 GHz.
constexpr const char* k910B3 = "Ascend910B3";

void print_row(const std::string& name, double published, double predicted) {
  fmt::print("| {} | {} | {:.1f} | {:+.0f}% |\n", name, published, predicted,
             100 * (predicted / published - 1));
}

struct AddRow {
  const char* name;
  int cores;
  AddConfig config;
  std::vector<double> published;  ///< From ADD at 0da921b91, 7725f6f7b and 9f99627e2.
};

TEST(Calibration, AddIsWithin15PercentAndInOrder) {
  const std::vector<AddRow> rows{
      {"1 core, 8 KiB tiles", 1, {8192}, {6909.6, 6906.26}},
      {"8 KiB tiles", 48, {8192}, {306.58, 312.22}},
      {"32 KiB tiles", 48, {32768}, {268.5, 270.76}},
      {"32.25 KiB tiles", 48, {33024}, {267.76, 271.5}},
      {"32 KiB, two buffers", 48, {32768, 2}, {264.02, 265.96}},
      {"the same, inputs past L2", 48, {32768, 2, true}, {187.68, 187.1, 187.54}},
      {"the same, no bank conflict", 48, {32512, 2, true}, {184.52, 183, 186.96}},
  };
  std::vector<std::pair<double, double>> times;  // Published, then predicted.
  for (const AddRow& row : rows) {
    const double predicted = time_add({kA2, row.cores}, row.config).predicted_us;
    print_row(row.name, row.published.front(), predicted);
    for (const double published : row.published) {
      EXPECT_NEAR(predicted, published, 0.15 * published) << row.name;
      times.emplace_back(published, predicted);
    }
  }
  for (const auto& faster : times) {
    for (const auto& slower : times) {
      if (slower.first <= 1.05 * faster.first) continue;
      EXPECT_LT(faster.second, slower.second) << faster.first << " against " << slower.first;
    }
  }
}

TEST(Calibration, TheVectorPipeIsBusyAsLongAsPublished) {
  const auto vector_us = [](int cores, const AddConfig& config) {
    return time_add({kA2, cores}, config).busy_us[1];
  };
  EXPECT_NEAR(vector_us(48, {8192}), 15.885, 0.1);
  EXPECT_NEAR(vector_us(48, {32768}), 12.845, 0.1);
  EXPECT_NEAR(vector_us(48, {32512, 2, true}), 6.954, 0.1);
}

struct Sweep {
  const char* name;
  Timing (*time)(Machine, const Rows&);
  Rows shape;
  std::vector<std::pair<int, double>> published;  ///< From LOG, by core count.
};

TEST(Calibration, SmallKernelsAreWithin15PercentAndPickAGoodCoreCount) {
  // clang-format off
  const std::vector<Sweep> sweeps{
      {"empty kernel", time_empty, {},
       {{1, 1.2}, {2, 1.2}, {4, 1.2}, {8, 1.5}, {16, 2.1}, {40, 3.9}}},
      {"row sum, 96 KB", time_row_sum, {64, 256, 2},
       {{2, 11.8}, {4, 6.7}, {8, 4.4}, {12, 4.0}, {16, 3.4}, {24, 4.0}, {40, 4.6}}},
      {"the same, second run", time_row_sum, {64, 256, 2},
       {{1, 22.2}, {2, 11.8}, {4, 6.7}, {8, 4.4}, {16, 3.5}}},
      {"the same, bfloat16", time_row_sum, {64, 256, 2},
       {{2, 11.8}, {4, 6.7}, {8, 4.3}, {12, 4.1}, {16, 3.6}, {24, 3.7}, {40, 4.9}}},
      {"row repeat, 96 KB", time_row_repeat, {64, 256, 2},
       {{1, 11.2}, {2, 6.3}, {4, 3.9}, {8, 3.0}, {16, 3.0}, {40, 4.5}}},
      {"row sum, 3 KB", time_row_sum, {8, 64, 2},
       {{1, 4.0}, {2, 2.7}, {4, 2.1}, {8, 2.0}, {16, 2.5}}},
      {"row repeat, 3 KB", time_copy_repeat, {8, 64, 2},
       {{1, 3.3}, {2, 2.5}, {4, 2.2}, {8, 2.2}, {16, 2.6}}},
      {"row repeat, 12 KB", time_copy_repeat, {16, 128, 2},
       {{1, 5.0}, {2, 3.3}, {4, 2.5}, {8, 2.3}, {16, 2.7}}},
      {"batched repeat, 96 KB", time_batched_repeat, {64, 256, 2},
       {{1, 7.1}, {2, 4.3}, {4, 3.0}, {8, 2.5}, {16, 2.7}, {40, 4.4}}},
  };
  // clang-format on
  for (const Sweep& sweep : sweeps) {
    std::vector<double> predicted;
    for (const auto& [cores, published] : sweep.published) {
      predicted.push_back(sweep.time({k910B3, cores}, sweep.shape).predicted_us);
      print_row(fmt::format("{}, {} cores", sweep.name, cores), published, predicted.back());
      EXPECT_NEAR(predicted.back(), published, 0.15 * published) << sweep.name << ", " << cores;
    }
    const auto [cores, picked] =
        sweep.published[std::ranges::min_element(predicted) - predicted.begin()];
    const double best =
        std::ranges::min(sweep.published, {}, &std::pair<int, double>::second).second;
    fmt::print("| {} | picks {} cores: {} against the best, {} |\n", sweep.name, cores, picked,
               best);
    EXPECT_LE(picked, std::max(1.1 * best, best + 0.3)) << sweep.name;
  }
}

struct OtherRow {
  const char* name;
  Timing timing;
  double published;
  double tolerance;  ///< What the model reaches today, so that it cannot get worse unseen.
};

TEST(Calibration, OtherKernelsStayAsCloseAsDocumented) {
  const Machine a2{kA2, 48};
  const Machine b3{k910B3, 40};
  const std::vector<OtherRow> rows{
      // From COPY.
      {"loads of 128 B", time_load(a2, {12288, 1, 128}), 564.84, 0.1},
      {"loads of 64 x 128 B", time_load(a2, {12288, 64, 128}), 233.54, 0.1},
      {"loads of 64 x 2 KiB", time_load(a2, {12288, 64, 2048}), 215.82, 0.1},
      {"the same, misaligned", time_load(a2, {12287, 64, 2048}), 275.3, 0.1},
      {"four passes over 302 MB", time_load(a2, {12288, 64, 2048, 4}), 828.06, 0.1},
      {"four passes over each quarter", time_load(a2, {12288, 64, 2048, 4, 4}), 365.74, 1.3},
      // From LOG.
      {"row repeat, 42 MB", time_row_repeat(b3, {1024, 4096, 4}), 13.2, 0.1},
      {"row sum, 42 MB", time_row_sum(b3, {1024, 4096, 4}), 23.4, 0.1},
      {"row repeat, 1 GB", time_row_repeat(b3, {8192, 7168, 8}), 1117.8, 0.1},
      {"row sum, 1 GB", time_row_sum(b3, {8192, 7168, 8}), 1084.8, 0.1},
  };
  for (const OtherRow& row : rows) {
    print_row(row.name, row.published, row.timing.predicted_us);
    EXPECT_NEAR(row.timing.predicted_us, row.published, row.tolerance * row.published) << row.name;
  }
}

}  // namespace
}  // namespace tilewright::timing
