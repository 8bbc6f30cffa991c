// The time of single copies against timings published from an Ascend910_9382: LAB, in
// src/timing/constants.h. What it prints are tables of docs/performance.md.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>

#include "kernel_operator.h"
#include "timing/kernels.h"

namespace tilewright::timing {
namespace {

using namespace AscendC;

struct Copy {
  bool load;
  int rows;
  int row_bytes;
  int gap_bytes;
};

/// Each core repeats the copy on its own part of GM, and the scalar pipe waits for each.
double nanoseconds_of(const Copy& copy, int cores) {
  constexpr int kRepeats = 64;
  const int64_t part = int64_t{copy.rows} * (copy.row_bytes + copy.gap_bytes) / 2;
  const Timing timing =
      time_kernel({"Ascend910_9382", cores}, {part * cores}, [&](uint8_t* const* tensors) {
        GlobalTensor<half> global;
        global.SetGlobalBuffer(reinterpret_cast<half*>(tensors[0]) + part * GetBlockIdx());
        TPipe pipe;
        TBuf<> storage;
        pipe.InitBuffer(storage, copy.rows * copy.row_bytes);
        const auto rows = static_cast<uint16_t>(copy.rows);
        const auto blocks = static_cast<uint16_t>(copy.row_bytes / 32);
        const auto gap = static_cast<uint16_t>(copy.gap_bytes / 32);
        for (int repeat = 0; repeat < kRepeats; ++repeat) {
          if (copy.load) {
            DataCopy(storage.Get<half>(), global, DataCopyParams{rows, blocks, gap, 0});
            SetFlag<HardEvent::MTE2_S>(0);
            WaitFlag<HardEvent::MTE2_S>(0);
          } else {
            DataCopy(global, storage.Get<half>(), DataCopyParams{rows, blocks, 0, gap});
            SetFlag<HardEvent::MTE3_S>(0);
            WaitFlag<HardEvent::MTE3_S>(0);
          }
        }
      });
  return 1000 * (timing.predicted_us - timing.launch_us) / kRepeats;
}

struct Published {
  Copy copy;
  std::array<int, 3> nanoseconds;  ///< Medians on 1, 8 and 48 cores. 0 where there is none.
  double tolerance;                ///< What the model reaches, so that it cannot get worse unseen.
};

TEST(Calibration, SingleCopiesStayAsCloseAsDocumented) {
  constexpr std::array kCores{1, 8, 48};
  const Published table[] = {
      {{true, 16, 32, 0}, {106, 135, 143}, 0.2},    {{true, 16, 32, 480}, {137, 147, 163}, 0.2},
      {{true, 16, 480, 0}, {146, 0, 173}, 0.2},     {{true, 16, 480, 32}, {238, 327, 399}, 0.3},
      {{true, 16, 512, 0}, {146, 175, 181}, 0.2},   {{true, 16, 512, 512}, {145, 162, 175}, 0.2},
      {{true, 16, 1024, 0}, {192, 217, 246}, 0.25}, {{true, 64, 512, 0}, {282, 0, 347}, 0.2},
      {{false, 16, 32, 0}, {131, 150, 165}, 0.25},  {{false, 16, 32, 480}, {155, 171, 179}, 0.2},
      {{false, 16, 480, 0}, {156, 0, 189}, 0.2},    {{false, 16, 480, 32}, {252, 515, 529}, 0.45},
      {{false, 16, 512, 0}, {158, 184, 194}, 0.2},  {{false, 16, 512, 512}, {162, 179, 194}, 0.2},
      {{false, 16, 1024, 0}, {204, 202, 221}, 0.2}, {{false, 64, 512, 0}, {294, 0, 364}, 0.2},
  };
  for (const auto& [copy, nanoseconds, tolerance] : table) {
    std::string row = fmt::format("| {} | {} x {} | {} |", copy.load ? "load" : "store", copy.rows,
                                  copy.row_bytes, copy.gap_bytes);
    for (size_t column = 0; column < kCores.size(); ++column) {
      const int published = nanoseconds.at(column);
      if (published == 0) {
        row += " |";
        continue;
      }
      const double predicted = nanoseconds_of(copy, kCores.at(column));
      row += fmt::format(" {} / {:.0f} |", published, predicted);
      EXPECT_NEAR(predicted, published, tolerance * published) << row;
    }
    fmt::print("{}\n", row);
  }
}

TEST(Copies, AGapCostsOnlyWhereItBreaksALine) {
  for (const bool load : {true, false}) {
    const double whole = nanoseconds_of({load, 16, 512, 0}, 1);
    EXPECT_NEAR(nanoseconds_of({load, 16, 512, 512}, 1), whole, 1);
    EXPECT_LE(nanoseconds_of({load, 16, 480, 0}, 1), whole);
    EXPECT_GT(nanoseconds_of({load, 16, 480, 32}, 1), 1.5 * whole);
  }
}

}  // namespace
}  // namespace tilewright::timing
