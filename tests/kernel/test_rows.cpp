// The high-level calls on rows, against the documentation's numbers and plain formulas.
#include <cmath>
#include <numeric>

#include "kernel/core.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;
using Pattern::Reduce::AR;
using Pattern::Reduce::RA;

/// Rows that start `pitch` elements apart, with junk in their padding.
template <class T>
LocalTensor<T> padded(Core& core, const std::vector<Values>& rows, size_t pitch) {
  const auto tensor = core.fresh<T>(rows.size() * pitch);
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t i = 0; i < rows[row].size(); ++i) tensor.SetValue(row * pitch + i, rows[row][i]);
  }
  return tensor;
}

double sum_of(const Values& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

TEST(Sum, LeavesOutThePaddingOfEachRow) {
  const auto summing = [](uint32_t columns) {
    return findings_of([=](Core& core) {
      const auto dst = core.fresh<half>(16);
      Sum(dst, padded<half>(core, {{1, 2, 3}, {4, 5, 6}}, 16), {2, 16, columns});
      core.emit(dst, 2);
      EXPECT_EQ(read(dst, 2) == (Values{6, 15}), columns == 3);
    });
  };
  EXPECT_EQ(summing(3), Names{});
  EXPECT_EQ(summing(4), Names{"error: uninitialized-output"});
}

TEST(Mean, OverflowsInHalfUnlessItSumsInFloat) {
  run([](Core& core) {
    const auto dst = core.fresh<half>(16);
    const auto src = core.with<half>(Values(16, 8192));
    Mean(dst, src, {1, 16, 16});
    EXPECT_EQ(read(dst, 1), Values{INFINITY});
    Mean<half, float>(dst, src, {1, 16, 16});
    EXPECT_EQ(read(dst, 1), Values{8192});
  });
}

TEST(PatternReductions, FollowTheDocumentedExamples) {
  run([](Core& core) {
    const auto dst = core.fresh<float>(8);
    const auto src = padded<float>(core, {{1, 2, 3}, {4, 5, 6}}, 8);
    const auto truths = padded<float>(core, {{1, 0, 1}, {0, 0, 1}}, 8);
    const uint32_t shape[] = {2, 3};
    const auto expect = [&](const Values& values) { EXPECT_EQ(read(dst, values.size()), values); };
    ReduceSum<float, AR>(dst, src, shape, true);
    expect({6, 15});
    ReduceSum<float, RA>(dst, src, shape, true);
    expect({5, 7, 9});
    ReduceMean<float, AR>(dst, src, shape, true);
    expect({2, 5});
    ReduceMean<float, RA>(dst, src, shape, true);
    expect({2.5, 3.5, 4.5});
    ReduceMax<float, AR>(dst, src, shape, true);
    expect({3, 6});
    ReduceMin<float, RA>(dst, src, shape, true);
    expect({1, 2, 3});
    ReduceProd<float, AR>(dst, src, shape, true);
    expect({6, 120});
    ReduceAny<float, RA>(dst, truths, shape, true);
    expect({1, 0, 1});
    ReduceAll<float, RA>(dst, truths, shape, true);
    expect({0, 0, 1});
    core.emit(dst, 3);
  });
}

TEST(PatternReductions, NeedRoomForTheirFirstFold) {
  const auto given = [](size_t bytes) {
    return findings_of([=](Core& core) {
      const uint32_t shape[] = {2, 256};
      ReduceSum<float, AR>(core.fresh<float>(8), core.with<float>(ramp(512)),
                           core.fresh<uint8_t>(bytes), shape, true);
    });
  };
  EXPECT_EQ(given(1024), Names{});
  EXPECT_EQ(given(256), Names{"error: ub-overflow"});
}

TEST(PatternReductions, SpoilTheirTemporaryOrTheirSource) {
  const auto emitting = [](bool reuse, bool source) {
    return findings_of([=](Core& core) {
      const auto src = core.with<float>(ramp(100), 104);
      const auto temporary = core.with<uint8_t>(Values(256, 1));
      const auto dst = core.fresh<float>(8);
      const uint32_t shape[] = {1, 100};
      reuse ? ReduceSum<float, AR, true>(dst, src, temporary, shape, true)
            : ReduceSum<float, AR>(dst, src, temporary, shape, true);
      EXPECT_EQ(read(dst, 1), Values{4950});
      core.emit(source ? src : temporary.ReinterpretCast<float>(), 8);
    });
  };
  EXPECT_EQ(emitting(false, true), Names{});
  EXPECT_EQ(emitting(true, false), Names{});
  EXPECT_EQ(emitting(true, true), Names{"error: uninitialized-output"});
  EXPECT_EQ(emitting(false, false), Names{"error: uninitialized-output"});
}

constexpr CumSumConfig kDownColumns{false, false, true};

TEST(CumSum, RunsAlongEitherAxisAndJunkOnlyGoesForward) {
  run([](Core& core) {
    const auto src = padded<float>(core, {{0, 1, 2}, {3, 4, 5}}, 8);
    const auto dst = core.fresh<float>(16);
    const auto last = core.fresh<float>(8);
    CumSum(dst, last, src, {2, 8});
    EXPECT_EQ(read(dst[8], 3), (Values{3, 7, 12}));
    core.emit(dst[8], 3);
    PipeBarrier<PIPE_ALL>();
    CumSum<float, kDownColumns>(dst, last, src, {2, 8});
    EXPECT_EQ(read(dst, 3), (Values{0, 1, 2}));
    EXPECT_EQ(read(last, 3), (Values{3, 5, 7}));
    CumSum(dst, last, core.with<float>(Values(16, 1)), {2, 8});
    EXPECT_EQ(read(last, 2), (Values{8, 8}));
  });
}

struct AnyTiling {};
const Values kRow{-1, 0.5, 2, 3, 100};
const Values kMildRow{-1, 0.5, 2, 3, 1};

Values softmax_of(const Values& row) {
  const Values powers = table(row.size(), [&](int i) { return std::exp(row[i]); });
  return table(row.size(), [&](int i) { return powers[i] / sum_of(powers); });
}

TEST(SoftMax, GivesItsStatisticsToSimpleSoftMax) {
  run([](Core& core) {
    const auto src = padded<half>(core, {kRow, kMildRow}, 16);
    const auto dst = core.fresh<half>(32);
    const auto sums = core.fresh<float>(16);
    const auto maxima = core.fresh<float>(16);
    SoftMax<half>(dst, sums, maxima, src, AnyTiling(), {2, 16, 2, 5});
    expect_near(read(dst, 5), softmax_of(kRow), 1e-3);
    EXPECT_EQ(read(maxima, 16), table(16, [](int i) { return i < 8 ? 100 : 3; }));
    SimpleSoftMax<half>(src, sums, maxima, src, AnyTiling(), {2, 16, 2, 5});
    expect_near(read(src[16], 5), softmax_of(kMildRow), 1e-3);
    core.emit(src[16], 5);
  });
}

TEST(SoftMax, TakesTheShapeThatItsSourceCarries) {
  run([](Core& core) {
    auto src = padded<float>(core, {kRow, kMildRow}, 8);
    const uint32_t shape[] = {2, 8};
    const uint32_t original[] = {2, 5};
    src.SetShapeInfo({2, shape, 2, original, DataFormat::ND});
    SoftMax(src, src, AnyTiling());
    expect_near(read(src[8], 5), softmax_of(kMildRow), 1e-6);
  });
}

TEST(SoftMax, HasALogarithmToBaseTenAndAGradient) {
  run([](Core& core) {
    const auto src = padded<float>(core, {kMildRow}, 8);
    const auto dst = core.fresh<float>(8);
    const auto temporary = core.fresh<uint8_t>(320);
    const Values y = softmax_of(kMildRow);
    LogSoftMax(dst, core.fresh<float>(8), core.fresh<float>(8), src, temporary, AnyTiling(),
               {1, 8, 1, 5});
    expect_near(read(dst, 5), table(5, [&](int i) { return std::log10(y[i]); }), 1e-6);
    const double dot = sum_of(table(5, [&](int i) { return y[i] * kMildRow[i]; }));
    SoftmaxGrad(dst, src, padded<float>(core, {y}, 8), AnyTiling(), false, {1, 8, 1, 5});
    expect_near(read(dst, 5), table(5, [&](int i) { return (kMildRow[i] - dot) * y[i]; }), 1e-6);
    SoftmaxGradFront(dst, src, padded<float>(core, {y}, 8), AnyTiling(), {1, 8, 1, 5});
    expect_near(read(dst, 8), Values(8, dot), 1e-6);
  });
}

struct NormTiling {
  uint32_t bLength = 1;
  uint32_t sLength = 2;
  uint32_t hLength = 8;
  uint32_t originalHLength = 4;
};

TEST(Norms, FollowTheirFormulas) {
  run([](Core& core) {
    // The second row has mean 4, variance 5 and mean square 21.
    const Values row{1, 3, 5, 7};
    const auto src = padded<float>(core, {{0, 0, 0, 0}, row}, 8);
    const auto gamma = core.with<float>(ramp(4, 1));
    const auto beta = core.with<float>(ramp(4, 10));
    const auto dst = core.fresh<float>(16);
    const auto means = core.fresh<float>(8);
    const auto spreads = core.fresh<float>(8);
    const Values normal = table(4, [&](int i) { return (row[i] - 4) / 3 * (i + 1) + 10 + i; });
    RmsNorm(dst, src, gamma, 4, NormTiling());
    expect_near(read(dst[8], 4), table(4, [&](int i) { return row[i] / 5 * (i + 1); }), 1e-5);
    LayerNorm(dst, means, spreads, src, gamma, beta, 4.0F, LayerNormPara{2, 4, 8}, AnyTiling());
    expect_near(read(dst[8], 4), normal, 1e-5);
    expect_near(read(spreads, 2), {0.5, 1.0 / 3}, 1e-6);
    LayerNorm(src, means, spreads, src, gamma, beta, 4, NormTiling());
    expect_near(read(src[8], 4), normal, 1e-5);
    EXPECT_EQ(read(means, 2), (Values{0, 4}));
    EXPECT_EQ(read(spreads, 2), (Values{0, 5}));
    core.emit(src[8], 4);
  });
}

TEST(HighLevelCalls, EndPromptlyOnAnAbsurdShape) {
  const auto status = [](uint32_t pitch) {
    const Body body = [=](Core& core) {
      const auto src = core.with<float>(ramp(8));
      RmsNorm(src, src, src, 1, NormTiling{1, UINT32_MAX, pitch, 8});
    };
    return outcome_of(body).status;
  };
  EXPECT_EQ(status(8), Status::Stopped);
  EXPECT_EQ(status(0), Status::NotModelled);
}

TEST(HighLevelCalls, NeedRoomAndAChipThatHasThem) {
  const auto normalizing = [](uint32_t spare, const char* soc) {
    const Body body = [=](Core& core) {
      const auto src = core.with<float>(ramp(16));
      RmsNorm(src, src, core.with<float>(ramp(8)), core.fresh<uint8_t>(64)[64 - spare], 1,
              NormTiling());
    };
    return findings_of(body, soc);
  };
  EXPECT_EQ(normalizing(64, "Ascend910B1"), Names{});
  EXPECT_EQ(normalizing(32, "Ascend910B1"), Names{"error: ub-overflow"});
  EXPECT_EQ(normalizing(64, "Ascend310B1"), Names{"warning: unsupported-on-soc"});
}

}  // namespace
}  // namespace tilewright::testing
