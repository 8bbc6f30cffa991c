// The whole search, against an operator whose faults are known by arithmetic.
#include <gtest/gtest.h>

#include <variant>

#include "sweep/fake_executor.h"

namespace tilewright {
namespace {

constexpr int64_t kRound = FakeExecutor::kCores * FakeExecutor::kTile;

FakeExecutor failing_where(const std::function<bool(int64_t size)>& fails) {
  FakeExecutor fake;
  fake.twist = [fails](const Shape& x, const Case& one, Outcome& outcome) {
    if (fails(element_count(x))) FakeExecutor::fail(one, outcome);
  };
  return fake;
}

Shape smallest_of(const CheckResult& result) {
  return result.smallest.empty() ? Shape{} : *result.smallest.front().inputs.front().shape;
}

int64_t left_out(const CheckResult& result, not_reached::Cause cause) {
  for (const NotReached& what : result.not_reached) {
    const auto* cases = std::get_if<not_reached::Cases>(&what);
    if (cases != nullptr && cases->cause == cause) return cases->count;
  }
  return 0;
}

TEST(Search, EndsALineWhoseTilingFunctionLoopsOverTheElements) {
  const auto largest_asked = [](int64_t elements_for_each_comparison) {
    FakeExecutor fake;
    int64_t largest = 0;
    fake.twist = [&](const Shape& x, const Case& /*one*/, Outcome& outcome) {
      largest = std::max(largest, element_count(x));
      outcome.host.work = 100 + element_count(x) / elements_for_each_comparison;
    };
    const CheckResult result = fake.check("", {});
    EXPECT_EQ(left_out(result, not_reached::Cause::SlowHost), largest < int64_t{1} << 32 ? 1 : 0);
    return largest;
  };
  EXPECT_LE(largest_asked(1), 1 << 22);
  EXPECT_GT(largest_asked(100), int64_t{1} << 32);
}

TEST(Search, RunsEverySmallLengthAndBothSidesOfEachNewTile) {
  FakeExecutor fake;
  EXPECT_EQ(fake.check("", {}).exit(), Exit::Done);
  for (int64_t size = 1; size <= 4096; ++size) ASSERT_TRUE(fake.launched.contains(size)) << size;
  for (const int64_t tiles : {1, 2, 3, 4, 8}) {
    EXPECT_TRUE(fake.launched.contains(tiles * kRound)) << tiles;
    EXPECT_TRUE(fake.launched.contains(tiles * kRound + 1)) << tiles;
  }
  EXPECT_TRUE(fake.launched.contains((int64_t{1} << 32) + 1));
}

TEST(Search, FindsAFaultAtOneLengthBesideAChangeOfKey) {
  FakeExecutor fake;
  fake.twist = [](const Shape& x, const Case& one, Outcome& outcome) {
    outcome.tiling->key = element_count(x) > 777'777 ? 1 : 0;
    if (element_count(x) == 777'778) FakeExecutor::fail(one, outcome);
  };
  EXPECT_EQ(smallest_of(fake.check("", {})), Shape{777'778});
}

TEST(Search, ShrinksToTheFirstFailingLength) {
  for (const int64_t first : {int64_t{37}, int64_t{123'457}, int64_t{1} << 32}) {
    FakeExecutor fake = failing_where([=](int64_t size) { return size >= first; });
    const CheckResult result = fake.check("", {});
    EXPECT_EQ(result.report.findings.size(), 1);
    EXPECT_EQ(smallest_of(result), Shape{first});
  }
}

TEST(Search, KeepsToItsBudgetAndSaysWhatItLeft) {
  FakeExecutor fake;
  const CheckResult result = fake.check("", {.budget = 1});
  EXPECT_LT(fake.calls, 1'000'000);
  EXPECT_GT(left_out(result, not_reached::Cause::OverBudget), 0);
  EXPECT_EQ(result.exit(), Exit::Done);
}

TEST(Search, DividesItsCasesAmongShardsThatAgreeOnTheSmallest) {
  const auto check = [](int shard, int shards) {
    return failing_where([](int64_t size) { return size % 100 == 99; })
        .check("--dim n=1..2000", {.shard = shard, .shards = shards});
  };
  int64_t cases = 0;
  for (const int shard : {1, 2, 3}) {
    const CheckResult part = check(shard, 3);
    cases += part.report.cases;
    EXPECT_EQ(smallest_of(part), Shape{99});
  }
  EXPECT_EQ(cases, check(1, 1).report.cases);
}

TEST(Search, CountsRefusalsAndHasNoVerdictIfThereIsNothingElse) {
  FakeExecutor fake;
  fake.twist = [](const Shape& x, const Case&, Outcome& outcome) {
    if (element_count(x) % 2 == 1) FakeExecutor::refuse(outcome);
  };
  const CheckResult some = fake.check("--shape n --dim n=1..100", {});
  EXPECT_EQ(some.report.refused, 50);
  EXPECT_EQ(some.exit(), Exit::Done);
  const CheckResult all = fake.check("--shape n --dim n=1..99:2", {});
  ASSERT_TRUE(all.no_verdict);
  EXPECT_EQ(all.no_verdict->reason, Reason::Refused);
}

TEST(Search, MeetsAHangOnlyAFewTimes) {
  FakeExecutor fake;
  int hangs = 0;
  fake.twist = [&](const Shape& x, const Case& one, Outcome& outcome) {
    if (element_count(x) < 500 || one.depth == Depth::Tiling) return;
    ++hangs;
    outcome.status = Status::Stopped;
    outcome.worker = WorkerFate::Hung;
    outcome.findings.push_back({.kind = Kind::Timeout, .rule = Rule::ProcessEnded});
  };
  const CheckResult result = fake.check("--shape n --dim n=1..1000", {});
  EXPECT_EQ(smallest_of(result), Shape{500});
  EXPECT_GT(left_out(result, not_reached::Cause::AfterHang), 400);
  EXPECT_LT(hangs, 10);
}

}  // namespace
}  // namespace tilewright
