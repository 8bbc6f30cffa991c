// What each kind of call computes, through the headers that operators use.
#include <cmath>

#include "vector/bench.h"

namespace tilewright::vector_test {
namespace {

using namespace AscendC;

constexpr int kJunk = kKnownBytes / 4;  ///< The first float that nothing wrote.

/// A call on floats that count from 0, and the floats that it leaves at the start.
struct Example {
  int line;
  void (*call)(const Ub& ub);
  Values expected;
};

#define EXAMPLE(call, ...)                       \
  {                                              \
    __LINE__,                                    \
        [](const Ub& ub) {                       \
          [[maybe_unused]] const auto& f = ub.f; \
          call;                                  \
        },                                       \
        __VA_ARGS__                              \
  }

void expect_examples(const std::vector<Example>& examples) {
  for (const Example& example : examples) {
    Result result = run(Memory::counting<float>(), example.call);
    EXPECT_EQ(result.findings, "") << "line " << example.line;
    for (size_t i = 0; i < example.expected.size(); ++i) {
      EXPECT_NEAR(result.as<float>()[i], example.expected[i], 1e-6 * std::abs(example.expected[i]))
          << "line " << example.line << ", element " << i;
    }
  }
}

TEST(Calls, TakeTheirOperandsInTheDocumentedOrder) {
  expect_examples({
      EXAMPLE(Sub(f, f[16], f[8], 2), {8, 8, 2}),
      EXAMPLE(Div(f, f[16], f[8], 1), {2, 1}),
      EXAMPLE(Adds(f, f[8], 1, 2), {9, 10, 2}),
      EXAMPLE((Muls<float, float>(f, f[8], f(2), 2)), {16, 18, 2}),
      EXAMPLE(Mins(f, f[8], 8.5, 2), {8, 8.5, 2}),
      EXAMPLE(Axpy(f, f[8], 2, 2), {16, 19, 2}),
      EXAMPLE(MulAddDst(f, f[8], f[16], 2), {128, 154, 2}),
      EXAMPLE(FusedMulAdd(f, f[8], f[16], 2), {16, 26, 2}),
      EXAMPLE(SubRelu(f, f[8], f[16], 2), {0, 0, 2}),
      EXAMPLE(Duplicate(f, 7, 2), {7, 7, 2}),
      EXAMPLE(Copy(f, f[64], 2, 1, {1, 1, 8, 8}), {64, 65, 2}),
      EXAMPLE(ArithProgression(f, 10, -0.5, 3), {10, 9.5, 9, 3}),
      EXAMPLE(Power(f, f[8], 2, 2), {64, 81, 2}),
      EXAMPLE(Power(f, 2, f[8], 2), {256, 512, 2}),
      EXAMPLE(Fmod(f, f[16], f[8], 2), {0, 8, 2}),
      EXAMPLE(ClampMax(f, f[8], 8.5, 2), {8, 8.5, 2}),
      EXAMPLE((Exp<float, 10>(f, f[8], 1)), {std::exp(8), 1}),
      EXAMPLE(Sin(f, f[8], ub.bytes[kKnownBytes], 1), {std::sin(8), 1}),
      EXAMPLE(Swish(f, f[8], 1, 0.25), {8 / (1 + std::exp(-2)), 1}),
      EXAMPLE(SwiGLU(f, f[16], f[8], 0.25, 1), {128 / (1 + std::exp(-2)), 1}),
  });
}

template <class T>
LocalTensor<T> sized(LocalTensor<T> tensor, uint32_t count) {
  tensor.SetSize(count);
  return tensor;
}

TEST(Calls, WithNoCountCoverAWholeTensor) {
  expect_examples({
    EXAMPLE(sized(f, 2) = f[8] * f[16], {128, 153, 2}), EXAMPLE(Log2(f, sized(f[8], 1)), {3, 1}),
        EXAMPLE(ub.bytes[kKnownBytes] = sized(f[64], 64) < f[128];
                Select(f, ub.bytes[kKnownBytes], f[8], -1, SELMODE::VSEL_TENSOR_SCALAR_MODE, 2),
                {8, 9, 2}),
  });
}

TEST(Calls, KeepTheMaskRegisterAsTheDeviceDoes) {
  const auto add = [](const Ub& ub) {
    Adds<float, false>(ub.f, ub.f, 10, MASK_PLACEHOLDER, 1, {});
  };
  const auto after = [&](const std::function<void(const Ub&)>& before) {
    return run(Memory(),
               [&](const Ub& ub) {
                 before(ub);
                 add(ub);
               })
        .values<float>(0, 3);
  };
  EXPECT_EQ(after([](const Ub& ub) { Abs(ub.f, ub.f, 2, 1, {}); }), (Values{10, 10, 0}));
  EXPECT_EQ(after([](const Ub&) { SetVectorMask<float>(0, 0b101); }), (Values{10, 0, 10}));
  EXPECT_EQ(after([](const Ub&) { SetVectorMask<float>(0); }), (Values{0, 0, 0}));
  EXPECT_EQ(after([](const Ub& ub) {
              SetMaskCount();
              SetVectorMask<float>(0, 1);
              Abs(ub.f, ub.f, 1);
            }),
            (Values{10, 10, 10}));
  expect_examples({
    EXAMPLE(SetMaskCount(); SetVectorMask<float>(0, 2); (Muls<float, false>(f, f[8], 2, 1));
            SetMaskNorm(), {16, 18, 2}),
        // In counter mode Copy keeps its repeats.
        EXAMPLE(SetMaskCount(); Copy(f, f[64], 1, 2, {1, 1, 1, 2});
                SetMaskNorm(), {64, 1, 2, 3, 4, 5, 6, 7, 80, 9}),
  });
}

TEST(Calls, SelectThroughTheCompareRegister) {
  expect_examples({
    EXAMPLE(Duplicate(f[64], 129, 64); Compare(f[128], f[64], CMPMODE::EQ, 64, {});
            SetVectorMask<float>(3);
            (Select<float, SELMODE::VSEL_CMPMASK_SPR>(f, f[256], f[512], 1, {})),
            {512, 257, 514, 3}),
        EXAMPLE(Compare(f[128], f[64], CMPMODE::GT, 64, {}); GetCmpMask(f[1024]);
                Select(f, ub.bytes[4096], f[256], f[512], SELMODE::VSEL_CMPMASK_SPR, 2),
                {256, 257, 2}),
        EXAMPLE(ub.i.SetValue(1024, 0b10); SetCmpMask(f[40]); SetVectorMask<float>(2);
                Select(f, ub.bytes[4096], f[256], 1, {}), {40, 257, 2}),
        EXAMPLE(ub.i.SetValue(1024, 0b01); ub.as<uint64_t>().SetValue(64, f[1024].GetPhyAddr());
                SetCmpMask(f[128]); SetVectorMask<float>(2);
                (Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(f, f[256], f[512], 1, {})),
                {256, 513, 2}),
  });
}

TEST(Calls, SelectInModeZeroReusesTheFirstBits) {
  Result result = run(Memory::counting<float>(), [](const Ub& ub) {
    Duplicate(ub.i[1024], 0, 8);
    ub.i.SetValue(1024, 1);
    Select(ub.f, ub.bytes[4096], ub.f[256], ub.f[512], SELMODE::VSEL_CMPMASK_SPR, 128);
  });
  EXPECT_EQ(result.values<float>(63, 3), (Values{575, 320, 577}));
}

TEST(Calls, ReduceAWholeTensor) {
  expect_examples({
    EXAMPLE(ReduceSum(f[1], f[8], f[kJunk], 1000), {0, 507500, 2}),
        EXAMPLE(ReduceSum(f, f[64], f[kJunk], 2, 300, 1), {300 * 129 + 16 * 299 * 150, 1}),
        EXAMPLE(ReduceSum(f[8], f[16], f[kJunk], 3); ub.i.SetValue(0, GetAccVal()), {51, 1}),
        EXAMPLE(ReduceMin(f, f[8], f[kJunk], 1000), {8, 1}),
        EXAMPLE(ReduceMax(f, f[8], f[kJunk], 1000, true); f.SetValue(1, ub.i(1)), {1007, 999, 2}),
        EXAMPLE(ReduceSum(f[8], f[16], f[kJunk], 3); f.SetValue(0, GetAccVal<float>()), {51, 1}),
        EXAMPLE(WholeReduceMax(f[8], f[64], 64, 2, 1, 1, 8); float value; float index;
                GetReduceMaxMinCount(value, index); f.SetValue(0, value);
                f.SetValue(1, abi::bits_of_value(index)), {191, 127}),
        EXAMPLE(WholeReduceMin(f, f[64], 64, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE),
                {64, 128, 2}),
        EXAMPLE(RepeatReduceSum(f, f[64], 2, 2, 0, 1, 2, 8), {129, 1, 257}),
  });
}

TEST(Calls, SumInTheDocumentedOrder) {
  // In float16 2048 + 1 is 2048, so the ones count only if they are first added to each other.
  const Memory memory = Memory::of<half>([](int i) {
    return i == 0 ? 2048 : i == 256 || i == 384 ? 1 : 0;
  });
  const auto sum = [](const Ub& ub) { ReduceSum(ub.h[1024], ub.h, ub.h[2 * kJunk], 512); };
  EXPECT_EQ(run(memory, sum, kA2).values<half>(1024, 1), Values{2048});
  EXPECT_EQ(run(memory, sum, k310P).values<half>(1024, 1), Values{2050});

  // The page's example of saturation: (60000 + 60000) + (-30000 + 100).
  const Memory large = Memory::of<half>([](int i) {
    return std::array{60000, 60000, -30000, 100}[i % 4];
  });
  const auto block = [](const Ub& ub) { BlockReduceSum(ub.h[1024], ub.h, 1, 4, 1, 1, 8); };
  EXPECT_NEAR(run(large, block, k310P).values<half>(1024, 1)[0], 35604, 32);
  EXPECT_EQ(run(large, block, kA2).values<half>(1024, 1), Values{INFINITY});
}

TEST(Calls, ReduceExtremesAsTheDocumentedTablesDo) {
  const auto reduce = [](float first, float second, const char* soc) {
    const auto memory = Memory::of<half>([&](int i) {
      return i == 0 ? first : i == 1 ? second : 1;
    });
    return run(
               memory,
               [](const Ub& ub) {
                 ReduceSum(ub.h[1024], ub.h, ub.h[2 * kJunk], 256);
                 ReduceMax(ub.h[1025], ub.h, ub.h[2 * kJunk], 256);
               },
               soc)
        .values<half>(1024, 2);
  };
  EXPECT_EQ(reduce(-INFINITY, 1, k310P), (Values{-65248, 1}));
  EXPECT_EQ(reduce(INFINITY, NAN, k310P), (Values{254, 1}));
  EXPECT_EQ(reduce(-INFINITY, 1, kA2), (Values{-INFINITY, 1}));
  EXPECT_TRUE(std::isnan(reduce(1, NAN, kA2)[1]));
}

TEST(Calls, FillTheResultsOfEmptyBlocksOnThe310B) {
  const auto call = [](const Ub& ub) { BlockReduceMax(ub.f, ub.f[64], 1, 8, 1, 1, 8); };
  EXPECT_EQ(run(Memory::counting<float>(), call, k310B).values<float>(0, 2),
            (Values{71, -INFINITY}));
  EXPECT_EQ(run(Memory::counting<float>(), call, kA2).values<float>(0, 2), (Values{71, 1}));
}

TEST(Calls, SaturateHalfOnTheOlderChipsOrWhenAsked) {
  const Memory memory = Memory::of<half>([](int) { return 60000; });
  const auto twice = [](const Ub& ub) { Add(ub.h, ub.h, ub.h, 1); };
  EXPECT_EQ(run(memory, twice, kA2).values<half>(0, 1), Values{INFINITY});
  EXPECT_EQ(run(memory, twice, k310B).values<half>(0, 1), Values{65504});
  const auto asked = [&](const Ub& ub) {
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    twice(ub);
  };
  EXPECT_EQ(run(memory, asked, kA2).values<half>(0, 1), Values{65504});
  const auto undone = [&](const Ub& ub) {
    SetCtrlSpr<48, 48>(0);
    SetCtrlSpr<48, 48>(1 - GetCtrlSpr<48, 48>());
    twice(ub);
  };
  EXPECT_EQ(run(memory, undone, kA2).values<half>(0, 1), Values{INFINITY});
}

TEST(Calls, ScaleByTheDeqRegister) {
  Result halves = run(Memory::counting<int32_t>(), [](const Ub& ub) {
    SetDeqScale(static_cast<half>(0.5));
    Cast(ub.h, ub.i[64], RoundMode::CAST_NONE, 2);
    AddDeqRelu(ub.h[16], ub.i[64], ub.i[128], 1);
  });
  EXPECT_EQ(halves.values<half>(0, 2), (Values{32, 32.5}));
  EXPECT_EQ(halves.values<half>(16, 1), Values{96});

  Result bytes = run(Memory::counting<int16_t>(), [](const Ub& ub) {
    SetDeqScale(2.0F, -3, true);
    CastDeq<int8_t, int16_t, false, true>(ub.as<int8_t>(), ub.s[48], 19);
    VdeqInfo info;
    info.vdeqScale[1] = 3;
    SetDeqScale(ub.as<uint64_t>()[128], info);
    CastDequant<uint8_t, int16_t, true, false>(ub.bytes, ub.s[48], 2);
  });
  EXPECT_EQ(bytes.values<uint8_t>(0, 2), (Values{0, 147}));
  EXPECT_EQ(bytes.values<int8_t>(16, 2), (Values{93, 95}));
  EXPECT_EQ(bytes.values<int8_t>(48, 3), (Values{125, 127, 127}));
}

TEST(Calls, InterpolateAsInTheDocumentedExample) {
  Result result = run(Memory::of<half>([](int i) { return i + 1; }), [](const Ub& ub) {
    ArithProgression(ub.i[1024], 0, 32, 32);
    ArithProgression(ub.h[1024], 2, 1, 16);
    BilinearInterpolation(ub.h[4096], ub.h, ub.as<uint32_t>()[1024], ub.h[1024], 128, 2, false, 1,
                          128, 2, ub.bytes[kKnownBytes]);
  });
  EXPECT_EQ(result.values<half>(4096, 3), (Values{389, 394, 399}));
  EXPECT_EQ(result.values<half>(4096 + 255, 1), Values{4096});
}

TEST(Calls, OnA2AndCoversHalfOfItsInt32Elements) {
  Result result =
      run(Memory::counting<int32_t>(), [](const Ub& ub) { And(ub.i, ub.i[8], ub.i[24], 4); });
  EXPECT_EQ(result.values<int32_t>(0, 4), (Values{8, 9, 2, 3}));
  EXPECT_EQ(result.findings, "note truncated-operation");
}

}  // namespace
}  // namespace tilewright::vector_test
