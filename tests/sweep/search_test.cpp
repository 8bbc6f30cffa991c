// The arithmetic of a sweep: domains, sample sizes, bisection and the words for a pattern.
#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "sweep/edges.h"
#include "sweep/metered_executor.h"
#include "sweep/pattern.h"
#include "sweep/tuning.h"

namespace tilewright::sweep {
namespace {

TEST(Domain, SnapsToItsOwnValues) {
  const Domain domain{8, 96, 8, true};
  EXPECT_EQ(domain.count(), 12);
  for (int64_t wish = -3; wish < 120; ++wish) {
    EXPECT_EQ(domain.at_most(wish), std::clamp<int64_t>(wish / 8 * 8, 8, 96)) << wish;
    EXPECT_EQ(domain.at_least(wish), std::clamp<int64_t>((wish + 7) / 8 * 8, 8, 96)) << wish;
  }
}

TEST(SampleSizes, AreRoundAndOddInEveryOctave) {
  const std::vector<int64_t> sizes = sample_sizes({}, kDenseEnd, kLargestSize);
  ASSERT_EQ(sizes.size(), 21 * 4);
  EXPECT_EQ(sizes.back(), kLargestSize);
  for (size_t i = 1; i < sizes.size(); ++i) {
    EXPECT_LT(sizes[i] * 10, sizes[i - 1] * 14);
    EXPECT_EQ(sizes[i] % 2, i % 2 == 0 ? 1 : 0) << sizes[i];
  }
}

TEST(SampleSizes, StayInADeclaredRange) {
  const Domain domain{100, 1'000'000, 100, true};
  const std::vector<int64_t> sizes = sample_sizes(domain, 4000, domain.last);
  EXPECT_GT(sizes.front(), 4000);
  EXPECT_EQ(sizes.back(), domain.last);
  for (const int64_t size : sizes) EXPECT_EQ(size % 100, 0) << size;
}

std::vector<Edge> bisect(const Domain& domain, int most, int64_t period, size_t& samples_taken) {
  Samples samples;
  const Watch watch{0, 0, domain.last, most};
  std::vector<int64_t> next = sample_sizes(domain, 0, domain.last);
  for (; !next.empty(); next = next_samples(samples, {watch}, domain, 16)) {
    for (const int64_t value : next) samples[value] = {static_cast<uint64_t>((value - 1) / period)};
  }
  samples_taken = samples.size();
  return edges_of(samples, watch);
}

TEST(Bisection, FindsTheFirstEdgesInFewSamples) {
  for (const int64_t period : {4099, 393'216, 960'000, 100'000'007}) {
    size_t samples = 0;
    const std::vector<Edge> expected = {
        {period, period + 1}, {2 * period, 2 * period + 1}, {3 * period, 3 * period + 1}};
    EXPECT_EQ(bisect({}, 3, period, samples), expected);
    EXPECT_LT(samples, 200);
  }
}

TEST(Bisection, EndsAtNeighboursInTheDomain) {
  size_t samples = 0;
  const std::vector<Edge> expected = {{4995, 5002}};
  EXPECT_EQ(bisect({4, 70'004, 7, true}, 1, 5000, samples), expected);
}

TEST(Pattern, NamesOnlyRulesThatHold) {
  const std::pair<const char*, std::function<bool(int64_t)>> rows[] = {
      {"none", [](int64_t) { return false; }},
      {"all", [](int64_t) { return true; }},
      {"only 2048", [](int64_t n) { return n == 2048; }},
      {"those up to 100", [](int64_t n) { return n <= 100; }},
      {"those from 49", [](int64_t n) { return n >= 49; }},
      {"those from 7 to 9", [](int64_t n) { return n >= 7 && n <= 9; }},
      {"the multiples of 16", [](int64_t n) { return n % 16 == 0; }},
      {"the multiples of 48 from 96", [](int64_t n) { return n % 48 == 0 && n > 48; }},
      {"the multiples of 8 up to 800", [](int64_t n) { return n % 8 == 0 && n < 801; }},
      {"all but the multiples of 64", [](int64_t n) { return n % 64 != 0; }},
      {"the multiples of 128, and the 15 below each",
       [](int64_t n) { return (n + 15) % 128 < 16; }},
      {"the multiples of 32, among others", [](int64_t n) { return n % 32 == 0 || n % 7 == 3; }},
      {"", [](int64_t n) { return scramble(n) % 2 == 0; }},
  };
  for (const auto& [words, passes] : rows) {
    std::vector<Verdict> verdicts;
    for (int64_t n = 1; n <= kDenseEnd; ++n) verdicts.push_back({n, passes(n)});
    EXPECT_EQ(passing_pattern(verdicts).in(Language::English), words);
  }
}

TEST(Budget, ChargesMoreForCoresThatRepeatNoOtherAndForJunk) {
  EXPECT_EQ(steps_of_calls({.instructions = 4800, .distinct_calls = 100, .junk_ranges = 100}),
            4800);
  EXPECT_EQ(steps_of_calls({.instructions = 4800, .distinct_calls = 2400}), 9600);
  EXPECT_EQ(steps_of_calls({.instructions = 4800, .distinct_calls = 100, .junk_ranges = 10000}),
            20400);
}

}  // namespace
}  // namespace tilewright::sweep
