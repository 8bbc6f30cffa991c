// The time of each source line, and the lines and buffers that advice names.
#include <gtest/gtest.h>

#include <algorithm>
#include <regex>
#include <string>

#include "kernel_operator.h"
#include "timing/kernels.h"

namespace tilewright::timing {
namespace {

using namespace AscendC;

constexpr uint32_t kTile = 8192;
constexpr int kTiles = 16;

struct Shape {
  uint32_t spacer = 0;  ///< Bytes between the two queues.
  int passes = 1;       ///< Over the input.
};

struct Lines {
  int load = 0;
  int second_queue = 0;
  int add = 0;
  int exp = 0;
};

/// Loads two tiles, and works on them for much longer than the copies take.
Timing time_sum(const Shape& shape, Lines& lines) {
  const int64_t length = int64_t{kTile} * kTiles;
  return time_kernel({"Ascend910B1", 1}, {length, length, kTile}, [&](uint8_t* const* tensors) {
    GlobalTensor<half> x;
    GlobalTensor<half> y;
    x.SetGlobalBuffer(reinterpret_cast<half*>(tensors[0]));
    y.SetGlobalBuffer(reinterpret_cast<half*>(tensors[1]));
    TPipe pipe;
    TQue<TPosition::VECIN, 1> first;
    TQue<TPosition::VECIN, 1> second;
    TBuf<> spacer;
    TBuf<> sum;
    pipe.InitBuffer(first, 2, kTile * sizeof(half));
    if (shape.spacer > 0) pipe.InitBuffer(spacer, shape.spacer);
    lines.second_queue = __LINE__ + 1;
    pipe.InitBuffer(second, 2, kTile * sizeof(half));
    pipe.InitBuffer(sum, kTile * sizeof(half));
    for (int tile = 0; tile < kTiles; ++tile) {
      LocalTensor<half> a = first.AllocTensor<half>();
      LocalTensor<half> b = second.AllocTensor<half>();
      lines.load = __LINE__ + 1;
      for (int pass = 0; pass < shape.passes; ++pass) DataCopy(a, x[tile * kTile], kTile);
      DataCopy(b, y[tile * kTile], kTile);
      first.EnQue(a);
      second.EnQue(b);
      a = first.DeQue<half>();
      b = second.DeQue<half>();
      lines.add = __LINE__ + 1;
      for (int turn = 0; turn < 20; ++turn) Add(sum.Get<half>(), a, b, kTile);
      lines.exp = __LINE__ + 1;
      Exp(sum.Get<half>(), a, kTile);
      first.FreeTensor(a);
      second.FreeTensor(b);
    }
  });
}

const Advice* bank_advice(const Timing& timing) {
  const auto found = std::ranges::find(timing.advice, "bank-conflicts", &Advice::kind);
  return found == timing.advice.end() ? nullptr : &*found;
}

TEST(Lines, AddUpToTheirPipesAndComeCostliestFirst) {
  Lines lines;
  const Timing timing = time_sum({}, lines);
  ASSERT_EQ(timing.lines.size(), 4);
  EXPECT_TRUE(std::ranges::is_sorted(timing.lines, std::greater(), &LineTime::us));
  EXPECT_EQ(timing.lines[0].location, (Location{__FILE__, lines.add}));
  EXPECT_EQ(timing.lines[0].calls, 20 * kTiles);
  // 22 cycles, and two for each of 64 repeats whose sources conflict, at 1850 MHz.
  EXPECT_NEAR(timing.lines[0].us, 20 * kTiles * (22 + 2 * 64) / 1850.0, 0.01);
  std::vector<double> by_pipe(kPipeNames.size());
  for (const LineTime& line : timing.lines) by_pipe.at(line.pipe) += line.us;
  EXPECT_NEAR(by_pipe[1], timing.busy_us[1], 0.01);
  EXPECT_NEAR(by_pipe[2], timing.busy_us[2], 0.01);
}

TEST(Advice, OnBankConflictsComesTrueWhenFollowedToTheLetter) {
  Lines lines;
  const Timing before = time_sum({}, lines);
  const Advice* advice = bank_advice(before);
  ASSERT_NE(advice, nullptr);
  EXPECT_EQ(advice->location.line, lines.add);
  EXPECT_EQ(advice->buffers, (std::vector<std::string>{"first", "second"}));
  const std::string message = advice->message.in(Language::English);
  std::smatch match;
  const std::regex form(R"((\d+) bytes before the InitBuffer of second \(lines_test.cpp:(\d+)\))");
  ASSERT_TRUE(std::regex_search(message, match, form)) << message;
  EXPECT_EQ(std::stoi(match[2]), lines.second_queue);

  const Timing after = time_sum({.spacer = static_cast<uint32_t>(std::stoi(match[1]))}, lines);
  EXPECT_LT(after.predicted_us, 0.7 * before.predicted_us);
  EXPECT_NEAR(after.predicted_us, advice->predicted_us, 0.01 * after.predicted_us);
  EXPECT_EQ(bank_advice(after), nullptr);
}

TEST(RepeatedReads, NameTheInputAndItsLines) {
  Lines lines;
  EXPECT_TRUE(time_sum({}, lines).repeated_reads.empty());
  const Timing timing = time_sum({.passes = 3}, lines);
  ASSERT_EQ(timing.repeated_reads.size(), 1);
  EXPECT_EQ(timing.repeated_reads[0].times, 3);
  EXPECT_EQ(timing.repeated_reads[0].lines, (std::vector<Location>{{__FILE__, lines.load}}));
}

}  // namespace
}  // namespace tilewright::timing
