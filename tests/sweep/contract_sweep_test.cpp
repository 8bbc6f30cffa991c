// The sweep over a contract, and what its report says.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "sweep/model_operator.h"

namespace tilewright {
namespace {

TEST(Contract, WarnsOfAnInputThatNoCaseReads) {
  const auto add = [](bool reads_both) {
    return ModelOperator("a b", "y", [reads_both](ModelCall call) {
      call.launch({call.size(0)}, {call.size(0), reads_both ? call.size(0) : 0, call.size(0)});
    });
  };
  EXPECT_EQ(rules_in(add(false).check()), std::vector{Rule::InputNeverRead});
  EXPECT_EQ(rules_in(add(true).check()), std::vector<Rule>());
}

TEST(Contract, WarnsWhereInferShapeCopiesTheInputsShapeForAReduction) {
  const auto sum = [](bool copies) {
    return ModelOperator("x", "y", [copies](ModelCall call) {
      TensorOutcome& y = call.outcome.tensors[1];
      if (y.shape_source != ShapeSource::Given) {
        y.shape_source = ShapeSource::InferShape;
        if (!copies) y.tensor.shape = {1};
      }
      call.launch({call.size(0)}, {call.size(0), 1});
    });
  };
  EXPECT_EQ(rules_in(sum(true).check()), std::vector{Rule::InferShapeDiffers});
  EXPECT_EQ(rules_in(sum(false).check()), std::vector<Rule>());
}

TEST(Contract, IsSteeredToABranchOfTheHostSideThatNoLineMeets) {
  const auto check = [](bool shows_branch) {
    ModelOperator rows("x", "y", [shows_branch](ModelCall call) {
      const bool rare = call.dim(0, 0) > 300 && call.dim(0, 0) % 7 == 5 && call.dim(0, 1) > 300 &&
                        call.dim(0, 1) % 3 == 1;
      call.outcome.host.branches = {rare && shows_branch ? 1U : 0U};
      call.launch({1}, {call.size(0), call.size(0) - (rare ? 1 : 0)});
    });
    const Settings settings = parse_settings("", "", {{"--shape", {"m,n"}}, {"--soc", {"910b"}}});
    return tilewright::check(rows, settings, {.budget = 100}).exit();
  };
  EXPECT_EQ(check(true), Exit::Fault);
  EXPECT_EQ(check(false), Exit::Done);
}

TEST(Contract, ReportsAnOverflowOfUbOnce) {
  ModelOperator growing("x", "y", [](ModelCall call) {
    call.launch({call.size(0)}, {call.size(0), call.size(0)});
    if (call.one.depth == Depth::Tiling || call.size(0) < 1000) return;
    call.outcome.findings.push_back(finding<Rule::BuffersExceedUb>(Severity::Error, 2, "", 1, ""));
    call.outcome.findings.back().line = call.size(0) < 2000 ? 12 : 11;
  });
  EXPECT_EQ(rules_in(growing.check()), std::vector{Rule::BuffersExceedUb});
}

TEST(Contract, HasNoVerdictIfNearlyEveryCaseIsRefused) {
  ModelOperator scaled("x slope", "y", [](ModelCall call) {
    call.require(call.size(1), 1);
    call.launch({call.size(0)}, {call.size(0), 1, call.size(0)});
  });
  EXPECT_EQ(scaled.check({{"--shape", {"n"}}}).exit(), Exit::NoVerdict);
  EXPECT_EQ(scaled.check().exit(), Exit::Done);
}

TEST(Contract, ShrinksAllDimensionsTogether) {
  // No line through the anchors has the smallest case.
  ModelOperator rows("x", "y", [](ModelCall call) {
    const bool fails = (call.dim(0, 0) >= 50 && call.dim(0, 1) >= 3000) ||
                       (call.dim(0, 0) % 7 == 5 && call.dim(0, 1) >= 4500);
    call.launch(call.shape(0), {call.size(0), call.size(0) - (fails ? 1 : 0)});
  });
  const CheckResult result = tilewright::check(
      rows, parse_settings("", "", {{"--shape", {"m,n"}}, {"--soc", {"910b"}}}), {.budget = 20});
  EXPECT_EQ(result.smallest.at(0).inputs[0].shape, (Shape{5, 4500}));
}

TEST(Contract, KeepsToTheDeclaredSizeAndToEveryRangeOfALetter) {
  ModelOperator narrow("x", "y", [](ModelCall call) {
    const int64_t size = call.size(0);
    call.launch({size}, {size, size == 7 || size > 100'000 ? size - 1 : size});
  });
  EXPECT_EQ(narrow.check({{"--dim", {"n=7", "n=64"}}}).exit(), Exit::Fault);
  EXPECT_EQ(narrow.check({{"--dim", {"n=8.."}}}).report.safe_below, 100'001);
  EXPECT_EQ(narrow.check({{"--dim", {"n=8.."}}, {"--max-elements", {"100000"}}}).exit(),
            Exit::Done);
}

}  // namespace
}  // namespace tilewright
