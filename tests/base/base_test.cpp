// Elements as numbers, and the wording of messages.
#include <gtest/gtest.h>

#include <cmath>

#include "base/dtype.h"
#include "base/error.h"
#include "base/finding.h"
#include "base/text.h"

namespace tilewright {
namespace {

double widen(DType type, uint16_t bits) {
  return load_element(type, reinterpret_cast<std::byte*>(&bits));
}

uint16_t narrow(DType type, double value) {
  uint16_t bits = 0;
  store_element(type, value, reinterpret_cast<std::byte*>(&bits));
  return bits;
}

TEST(Elements, EveryNarrowFloatRoundsToNearestEven) {
  for (const auto& [type, infinity] :
       {std::pair(DType::Float16, 0x7c00), {DType::BFloat16, 0x7f80}}) {
    for (int bits = 0; bits < infinity; ++bits) {
      const double value = widen(type, bits);
      const double gap =
          bits + 1 < infinity ? widen(type, bits + 1) - value : value - widen(type, bits - 1);
      const double tie = value + gap / 2;
      ASSERT_EQ(narrow(type, value), bits);
      ASSERT_EQ(narrow(type, -value), bits | 0x8000);
      ASSERT_EQ(narrow(type, std::nextafter(tie, 0.0)), bits);
      ASSERT_EQ(narrow(type, tie), bits + bits % 2);
      ASSERT_EQ(narrow(type, std::nextafter(tie, INFINITY)), bits + 1);
    }
    EXPECT_EQ(widen(type, infinity), INFINITY);
    EXPECT_EQ(narrow(type, 1e300), infinity);
    EXPECT_TRUE(std::isnan(widen(type, narrow(type, NAN))));
  }
  EXPECT_EQ(widen(DType::Float16, 1), 0x1p-24);
  EXPECT_EQ(widen(DType::Float16, 0x7bff), 65504);
  EXPECT_EQ(widen(DType::BFloat16, 0x3fc0), 1.5);
}

TEST(Elements, IntegersSaturate) {
  EXPECT_EQ(widen(DType::Int16, narrow(DType::Int16, -1e9)), -32768);
  EXPECT_EQ(narrow(DType::UInt8, 300), 255);
  EXPECT_EQ(narrow(DType::UInt16, -3), 0);
  EXPECT_EQ(widen(DType::Int4, narrow(DType::Int4, -20)), -8);
}

TEST(Names, TakeAliasesAndIgnoreCase) {
  for (const char* name : {"FP16", "half", "DT_FLOAT16", "torch.float16"}) {
    EXPECT_EQ(parse_dtype(name), DType::Float16) << name;
  }
  EXPECT_EQ(parse_dtype("bfloat16_t"), DType::BFloat16);
  EXPECT_THROW(parse_dtype(""), BadInput);
}

TEST(Text, SuggestsOnlyANameThatIsNear) {
  const std::vector<std::string> known = {"plan", "check"};
  EXPECT_EQ(unknown_name(verbatim("command"), "chekc", known).in(Language::English),
            "unknown command 'chekc'; did you mean 'check'?");
  EXPECT_EQ(unknown_name(verbatim("command"), "zzz", known).in(Language::English),
            "unknown command 'zzz'; the choices are plan, check");
}

TEST(Text, QuotesForTheShellAndDecodesGbk) {
  EXPECT_EQ(shell_quote("x=8,2048"), "x=8,2048");
  EXPECT_EQ(shell_quote("it's $x"), R"('it'\''s $x')");
  EXPECT_EQ(to_utf8("\xBA\xCB"), "核");
  EXPECT_EQ(to_utf8("核"), "核");
  EXPECT_EQ(to_utf8("a\xFF"), "a?");
}

}  // namespace
}  // namespace tilewright
