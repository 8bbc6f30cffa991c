// A call that the search made up is never the operator's fault, and a real fault stays one.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "contract/demotion.h"
#include "sweep/model_operator.h"

namespace tilewright {
namespace {

TEST(Contract, NeverAsksForTheLargestKOfFewer) {
  const auto select = [](const char* name) {
    return ModelOperator(
        "x", "y",
        [](ModelCall call) {
          const int64_t k = std::get<int64_t>(call.one.attributes[0]);
          call.require(call.rank(0), 2) && call.require(std::max<int64_t>(k, 4), k);
          call.launch({call.dim(0, 0), call.dim(0, 1), k},
                      {call.dim(0, 0) * std::max(k, call.dim(0, 1)), call.dim(0, 0) * k});
        },
        {{name, true, int64_t{8}}});
  };
  const CheckResult top = select("k").check();
  EXPECT_EQ(top.exit(), Exit::Done);
  EXPECT_TRUE(top.report.findings.empty());
  EXPECT_FALSE(select("bins").check().report.findings.empty());
}

TEST(Contract, BlamesNoOperatorForAShapeThatItCouldNotWorkOut) {
  ModelOperator odd("x table", "y", [](ModelCall call) {
    call.launch({call.size(0)}, {call.size(0), 7 * call.size(0) + 1001, call.size(0)});
  });
  const CheckResult guessed = odd.check();
  EXPECT_EQ(guessed.exit(), Exit::NoVerdict);
  EXPECT_EQ(guessed.report.findings.at(0).severity, Severity::Warning);
  EXPECT_EQ(odd.check({{"--shape", {"x=n", "table=n"}}}).exit(), Exit::Fault);
  EXPECT_EQ(odd.check({{"--shape", {"x=n", "table=7*n+1001"}}}).exit(), Exit::Done);
}

TEST(Contract, BlamesNoOperatorForAnInputOfFixedSizeThatItMadeTooSmall) {
  ModelOperator filter("x weights", "y", [](ModelCall call) {
    call.launch({call.size(0)}, {call.size(0), 1001, call.size(0)});
  });
  EXPECT_EQ(filter.check().exit(), Exit::Done);
  EXPECT_EQ(filter.check({{"--shape", {"x=n", "weights=n"}}}).exit(), Exit::Fault);
}

TEST(Contract, BlamesNoOperatorForASizeThatItsHostSideTakesOnTrust) {
  // The caller promises that no row is shorter than `group`. A shorter one overruns y.
  const auto windowed = [](bool overruns_x_too) {
    const auto model = [=](ModelCall call) {
      const int64_t group = std::get<int64_t>(call.one.attributes[0]);
      call.require(group, 40) && call.require(call.rank(0), 2);
      const int64_t size = call.size(0);
      const int64_t extent = call.dim(0, 1) < group ? 3 * size : size;
      call.launch(call.shape(0), {overruns_x_too ? extent : size, extent});
      call.outcome.tensors[1].shape_source = ShapeSource::InferShape;
    };
    return ModelOperator("x", "y", model, {{"group", true, int64_t{40}}});
  };
  const CheckResult trusting = windowed(false).check();
  EXPECT_EQ(trusting.exit(), Exit::Done);
  EXPECT_EQ(trusting.report.findings.at(0).severity, Severity::Warning);
  EXPECT_EQ(windowed(false).check({{"--attr", {"group=40"}}, {"--shape", {"x=m,n"}}}).exit(),
            Exit::Fault);
  EXPECT_EQ(windowed(true).check().exit(), Exit::Fault);  // As by a wrong tiling.
}

TEST(Contract, BlamesNoSelectionForAnOutputThatItsDataLeavesShort) {
  const auto selection = [](bool by_data) {
    return ModelOperator("x", "y", [=](ModelCall call) {
      const bool matches = call.size(0) % 3 == 0 && !(by_data && call.one.inputs[0].fill);
      call.launch({call.size(0)}, {call.size(0), matches ? 1 : 0});
    });
  };
  EXPECT_EQ(selection(true).check().exit(), Exit::Done);
  EXPECT_EQ(selection(false).check().exit(), Exit::Fault);
}

TEST(Contract, WarnsOfAnOutputThatIsOnlyWrittenOnRequest) {
  const auto normalise = [](bool by_size) {
    return ModelOperator("x", "y mean", [by_size](ModelCall call) {
      const bool skips = by_size ? call.size(0) < 8 : call.one.platform.soc != "Ascend910B1";
      call.launch({call.size(0)}, {call.size(0), call.size(0), skips ? 0 : call.size(0)});
    });
  };
  ModelOperator on_one_chip = normalise(false);
  const CheckResult by_chip =
      tilewright::check(on_one_chip, parse_settings("", "", {}), {.budget = 1});
  EXPECT_EQ(by_chip.exit(), Exit::Done);
  EXPECT_EQ(rules_in(by_chip), std::vector{Rule::OutputGap});
  EXPECT_EQ(normalise(true).check().exit(), Exit::Fault);
}

TEST(Contract, BlamesNoSliceForAnInputThatEndsBeforeItStarts) {
  const auto slice = [](const char* name) {
    return ModelOperator(
        "x", "y",
        [](ModelCall call) {
          call.require(call.rank(0), 2);
          const int64_t start = std::get<int64_t>(call.one.attributes[0]);
          const int64_t rows = call.dim(0, 0);
          call.launch(call.shape(0), {rows * std::max(call.dim(0, 1), start + 1), rows});
        },
        {{name, false, int64_t{20}}});
  };
  EXPECT_EQ(slice("start").check().exit(), Exit::Done);
  EXPECT_EQ(slice("groups").check().exit(), Exit::Fault);
}

TEST(Contract, BlamesNoGradientOfAPaddingForAnOutputThatIsShorterThanThePad) {
  const auto unpad = [](const char* name) {
    const auto model = [](ModelCall call) {
      call.require(call.rank(0), 2) && call.require(call.dim(1, 1), call.dim(0, 1) - 6);
      const int64_t width = std::max<int64_t>(call.dim(0, 1) - 6, 4);
      call.launch(call.shape(0), {call.size(0), call.dim(0, 0) * width});
    };
    return ModelOperator("x", "y", model, {{name, false, Shape{3, 3}}});
  };
  EXPECT_EQ(unpad("paddings").check().exit(), Exit::Done) << unpad("paddings").contract();
  EXPECT_EQ(unpad("groups").check().exit(), Exit::Fault);
}

TEST(Contract, DoubtsAGradientWhoseForwardShapeFollowsNoDimension) {
  const auto verdict = [](const char* name) {
    const auto model = [](ModelCall call) {
      call.require(call.rank(0), 3);
      call.launch(call.shape(0), {call.size(0), call.size(0) - (call.size(0) == 5 ? 1 : 0)});
    };
    ModelOperator pool("x", "y", model, {{"input_size", false, Shape{-1, -1, -1}}});
    pool.rename(name);
    return pool.check().exit();
  };
  EXPECT_EQ(verdict("PoolGrad"), Exit::NoVerdict);
  EXPECT_EQ(verdict("Pool"), Exit::Fault);
}

TEST(Contract, BlamesNoOperatorForAnInferredOutputThatNoChipCouldHold) {
  const auto widen = [](int64_t width) {
    return ModelOperator("x", "y", [width](ModelCall call) {
      TensorOutcome& y = call.outcome.tensors[1];
      y.shape_source = ShapeSource::InferShape;
      y.tensor.shape = {call.size(0) == 77 ? width : call.size(0)};
      call.launch({call.size(0)}, {call.size(0), call.size(0)});
    });
  };
  EXPECT_EQ(widen(int64_t{1} << 40).check().exit(), Exit::Done);
  EXPECT_EQ(widen(int64_t{1} << 30).check().exit(), Exit::Fault);
}

TEST(Contract, WarnsOfWhatOnlyVectorsShowIfTheOperatorsOwnCasesHaveRows) {
  const auto verdict = [](const char* shapes, bool rows_fail_too) {
    ModelOperator rows("x", "y", [rows_fail_too](ModelCall call) {
      const bool fails = call.size(0) == 5 && (call.rank(0) == 1 || rows_fail_too);
      call.launch(call.shape(0), {call.size(0), call.size(0) - (fails ? 1 : 0)});
    });
    return rows.check_with_case("input_shapes", shapes).exit();
  };
  EXPECT_EQ(verdict("\"((4, 8),)\"", false), Exit::Done);
  EXPECT_EQ(verdict("\"((4, 8),)\"", true), Exit::Fault);
  EXPECT_EQ(verdict("\"((32,),)\"", false), Exit::Fault);
}

TEST(Contract, TrustsACaseThatDoesNotFitOnlyIfItStatesItsNumbers) {
  const auto verdict = [](const char* attributes) {
    const auto model = [](ModelCall call) {
      const int64_t size = call.size(0) + std::get<int64_t>(call.one.attributes[0]);
      call.launch({size}, {call.size(0), size});
    };
    return ModelOperator("x", "y", model, {{"pad", true, int64_t{0}}})
        .check_with_case("input_shapes,output_shapes,attributes",
                         fmt::format(R"x("((64,),)","((71,),)","{}")x", attributes))
        .exit();
  };
  EXPECT_EQ(verdict("{}"), Exit::Done);
  EXPECT_EQ(verdict("{'pad': 0}"), Exit::Fault);
}

TEST(Contract, WarnsWhereADoubtedOutputMayFollowFromAMadeUpSize) {
  // Only the kernel shows that y is twice as long as x.
  const auto verdict = [](int64_t window) {
    const auto model = [window](ModelCall call) {
      call.require(std::get<int64_t>(call.one.attributes[0]), window);
      call.launch({call.size(0)}, {call.size(0) + (call.size(0) == 5 ? 99 : 0), 2 * call.size(0)});
    };
    return ModelOperator("x", "y", model, {{"groups", true, int64_t{0}}}).check().exit();
  };
  EXPECT_EQ(verdict(7), Exit::Done);
  EXPECT_EQ(verdict(1), Exit::Fault);
}

TEST(Contract, WarnsOfIndicesWhoseBoundIsNoDimensionOfWhatTheyIndex) {
  const auto severity = [](double last) {
    const ModelOperator scatter("x index", "y", {});
    const Case one{.inputs = {{0, Shape{64, 5}},
                              {.parameter = 1,
                               .shape = Shape{64, 48},
                               .range = std::pair(0.0, last),
                               .distinct = true}}};
    Finding found = finding<Rule::GmPastEnd>(Severity::Error, 0, "", "", "", 0, 0);
    demote_doubtful_errors({.source = Form::Source::Found}, scatter.signature(), one, {&found, 1});
    return found.severity;
  };
  EXPECT_EQ(severity(47), Severity::Warning);
  EXPECT_EQ(severity(4), Severity::Error);
}

}  // namespace
}  // namespace tilewright
