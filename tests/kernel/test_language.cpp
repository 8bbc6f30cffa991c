// The number types, scalar helpers and printing, and the habits of operators that must compile.
#include <cmath>

#include "kernel/core.h"

using namespace AscendC;

// An operator's own helpers. Their results show which function a call chose.
template <class T>
T min(T /*a*/, T /*b*/) {
  return -1;
}
static int64_t Ceil(int64_t /*a*/, int64_t /*b*/) { return -2; }
template <class A, class B>
A DivCeil(A /*a*/, B /*b*/) {
  return -3;
}

namespace tilewright::testing {
namespace {

using abi::bits_of_value;
using abi::value_from_bits;

/// Every value, and the doubles at and around the midpoint above it.
template <class T>
void check_every_value(DType type, uint32_t infinity) {
  for (uint32_t bits = 0; bits < infinity; ++bits) {
    const double low = static_cast<float>(value_from_bits<T>(bits));
    ASSERT_EQ(low, load_element(type, reinterpret_cast<const std::byte*>(&bits)));
    ASSERT_EQ(bits_of_value(T(low)), bits);
    ASSERT_EQ(bits_of_value(T(-low)), bits | 0x8000);
    const double gap = bits + 1 == infinity ? low - value_from_bits<T>(bits - 1)
                                            : value_from_bits<T>(bits + 1) - low;
    const double middle = low + gap / 2;
    ASSERT_EQ(bits_of_value(T(std::nextafter(middle, 0.0))), bits);
    ASSERT_EQ(bits_of_value(T(middle)), bits + bits % 2);
    ASSERT_EQ(bits_of_value(T(std::nextafter(middle, HUGE_VAL))), bits + 1);
  }
  EXPECT_EQ(bits_of_value(T(1e300)), infinity);
  EXPECT_EQ(bits_of_value(T(1e-300)), 0U);
  EXPECT_EQ(static_cast<float>(value_from_bits<T>(infinity | 0x8000)), -INFINITY);
  EXPECT_TRUE(std::isnan(static_cast<float>(T(NAN))));
}

TEST(NumberTypes, HalfRoundsOnceToNearestEven) {
  check_every_value<abi::NarrowFloat<5>>(DType::Float16, 0x7C00);
}

TEST(NumberTypes, BFloat16RoundsOnceToNearestEven) {
  check_every_value<bfloat16_t>(DType::BFloat16, 0x7F80);
}

TEST(NumberTypes, MixWithFloatsAndLiterals) {
  constexpr half kHalf = 0.5;
  constexpr bfloat16_t kBrain = 3;
  half sum = kHalf;
  sum += 1;
  sum = -sum * 2.0F + kBrain;
  EXPECT_TRUE(sum == 0 && kHalf < 1 && kBrain > kHalf);
  EXPECT_EQ(static_cast<float>(static_cast<half>(kBrain)), 3);
#ifdef __FLT16_MAX__
  EXPECT_EQ(sum == 0 ? kHalf : 1.0F, 0.5F);
#endif
  EXPECT_EQ(static_cast<int>(int4b_t(-3)), -3);
}

TEST(ScalarHelpers, LoseToTheOperatorsOwn) {
  EXPECT_EQ(min(1, 2), -1);
  EXPECT_EQ(::Ceil(5U, 2), -2);
  EXPECT_EQ(::DivCeil(5, 2), -3);
  EXPECT_EQ(min(1, 2L), 1);
  EXPECT_EQ(max(1.5F, 1), 1.5F);
  EXPECT_EQ(AscendC::Ceil(5, 2), 3U);
  EXPECT_EQ(AlignUp(33, 32), 64U);
  EXPECT_EQ(CeilDivision(5, 0), 0);
  EXPECT_EQ(Std::abs(-3), 3);
  EXPECT_EQ(Std::get<1>(Std::make_tuple(1, 2.5)), 2.5);
}

TEST(ScalarHelpers, CastInEachMode) {
  const auto rounded = [](float x) {
    return std::vector{ScalarCast<float, int32_t, RoundMode::CAST_RINT>(x),
                       ScalarCast<float, int32_t, RoundMode::CAST_ROUND>(x),
                       ScalarCast<float, int32_t, RoundMode::CAST_FLOOR>(x),
                       Cast<float, int32_t, RoundMode::CAST_CEIL>(x)};
  };
  EXPECT_EQ(rounded(2.5), (std::vector{2, 3, 2, 3}));
  EXPECT_EQ(rounded(-3.5), (std::vector{-4, -4, -4, -3}));
  EXPECT_EQ(rounded(-0.25), (std::vector{0, 0, -1, 0}));
  EXPECT_EQ(rounded(3e9), std::vector(4, INT32_MAX));
  EXPECT_EQ(rounded(NAN), std::vector(4, 0));
  const auto odd = [](float x) {
    return bits_of_value(ScalarCast<float, half, RoundMode::CAST_ODD>(x));
  };
  EXPECT_EQ((std::vector{odd(1), odd(1.0001), odd(-1.9999), odd(1e9)}),
            (std::vector<uint64_t>{0x3C00, 0x3C01, 0xBFFF, 0x7BFF}));
  EXPECT_EQ(ToFloat(ToBfloat16(257.0F)), 256);
}

TEST(ScalarHelpers, CountBitsAsDocumented) {
  EXPECT_EQ(CountBitsCntSameAsSignBit(0x0100000000000020), 6);
  EXPECT_EQ(CountBitsCntSameAsSignBit(-1), -1);
  EXPECT_EQ(GetSFFValue<1>(0x1000000000000100), 8);
  EXPECT_EQ(GetSFFValue<0>(UINT64_MAX), -1);
  EXPECT_EQ(GetBitCount<0>(0xFF), 56);
  EXPECT_EQ(CountLeadingZero(1), 63);
  EXPECT_EQ(CountLeadingZero(0), 64);
}

TEST(Printing, GoesByTheLetterAndSurvivesMistakes) {
  using abi::Message;
  EXPECT_STREQ(Message("%d %u %lx %5.1f%% %s", int64_t{1} << 40, -1, 255, half(1.5), "ok").text(),
               "1099511627776 4294967295 ff   1.5% ok");
  EXPECT_STREQ(Message("%s %n %d %", 7, 8).text(), "(not a string)  %d %");
  EXPECT_EQ(std::string(Message("%9999d and more", 1).text()).size(), 1023U);
}

TEST(Assertions, OnlyThoseThatTheDeviceKeepsStopTheKernel) {
  run([](Core& /*core*/) {
    ASSERT(false)
    ascendc_assert(true);
  });
  const Outcome outcome = outcome_of([](Core& /*core*/) { ascendc_assert(1 > 2, "got %d", 7); });
  ASSERT_EQ(outcome.findings.size(), 1U);
  EXPECT_EQ(outcome.findings[0].kind, Kind::Crash);
  EXPECT_EQ(outcome.findings[0].line, __LINE__ - 3);
  EXPECT_NE(message_of(outcome.findings[0]).in(Language::English).find("`1 > 2` failed: got 7"),
            std::string::npos);
}

TEST(Refusals, NameWhatIsNotModelled) {
  const std::pair<const char*, Body> refused[] = {
      {"Cube", [](Core&) { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2); }},
      {"Cube", [](Core&) { SetFlag<HardEvent::M_V>(0); }},
      {"Cube",
       [](Core& core) {
         TQue<TPosition::A1, 1> queue;
         core.pipe.InitBuffer(queue, 1, 32);
       }},
      {"CrossCoreSetFlag", [](Core&) { CrossCoreSetFlag<0, PIPE_MTE3>(1); }},
      {"vtranspose", [](Core&) { vtranspose(nullptr, nullptr); }},
  };
  for (const auto& [name, body] : refused) {
    const Outcome outcome = outcome_of(body);
    EXPECT_EQ(outcome.status, Status::NotModelled);
    EXPECT_NE(outcome.reason.in(Language::English).find(name), std::string::npos)
        << outcome.reason.in(Language::English);
  }
  run([](Core&) { KERNEL_TASK_TYPE(77, KERNEL_TYPE_AIC_ONLY); });
}

}  // namespace
}  // namespace tilewright::testing
