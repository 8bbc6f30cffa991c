// The search for a contract, against operators that exist only as arithmetic.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "sweep/model_operator.h"

namespace tilewright {
namespace {

void normalise_rows(ModelCall call) {
  const int64_t rows = call.dim(0, 0);
  const int64_t width = call.dim(0, 1);
  call.launch({rows, width}, {rows * width, width, rows * width, rows});
}

TEST(Contract, TakesShapesThatNothingChecksFromWhatTheKernelGoesThrough) {
  EXPECT_EQ(ModelOperator("x gamma", "y mean", normalise_rows).contract(), "x=m,n gamma=n mean=m");
}

TEST(Contract, CompletesTheUsersShapesInTheirLetters) {
  EXPECT_EQ(ModelOperator("x gamma", "y mean", normalise_rows).contract({{"--shape", {"x=r,w"}}}),
            "gamma=w mean=r");
}

TEST(Contract, FollowsTheHostSidesChecksToRanksAndFixedDimensions) {
  ModelOperator window("x w", "y", [](ModelCall call) {
    call.require(call.rank(0), 3) && call.require(call.rank(1), 2) &&
        call.require(call.dim(1, 0), call.dim(0, 1)) && call.require(call.dim(1, 1), 5) &&
        call.require(call.dim(2, 2), call.dim(0, 2) - 4);
    call.launch(call.shape(0), {call.size(0), call.size(1),
                                call.dim(0, 0) * call.dim(0, 1) * (call.dim(0, 2) - 4)});
  });
  EXPECT_EQ(window.contract(), "x=b,m,n+4 w=m,5 y=b,m,n");
  EXPECT_EQ(window.check().exit(), Exit::Done);
}

TEST(Contract, FindsTheStepOfADimensionAndAnAttributeThatRepeatsIt) {
  ModelOperator blocks("x", "y",
                       [](ModelCall call) {
                         call.require(call.rank(0), 2) && call.require(call.dim(0, 1) % 16, 0) &&
                             call.require(std::get<int64_t>(call.one.attributes[0]),
                                          call.dim(0, 0));
                         call.launch(call.shape(0), {call.size(0), call.size(0)});
                       },
                       {{"rows", true, int64_t{0}}});
  EXPECT_NE(blocks.contract().find("--dim n=16..:16"), std::string::npos) << blocks.contract();
  EXPECT_NE(blocks.contract().find("--attr rows=m"), std::string::npos) << blocks.contract();
}

TEST(Contract, HasABroadcastOnlyIfTheOperatorTellsItApart) {
  const auto add = [](bool broadcasts) {
    return ModelOperator("a b", "y", [broadcasts](ModelCall call) {
      const int64_t second = broadcasts && call.size(1) == 1 ? 1 : call.size(0);
      call.launch({call.size(0), second}, {call.size(0), second, call.size(0)});
    });
  };
  EXPECT_EQ(add(false).contract(), "");
  EXPECT_EQ(add(true).contract(), "every input a vector of one length\na=m,n b=1");
}

TEST(Contract, KeepsTheOneOfABroadcastThatTheKernelWouldWrapAround) {
  // It takes each element of `a` modulo that tensor's size, and so reads any that is no larger.
  ModelOperator add("a b", "y", [](ModelCall call) {
    const int64_t size = call.size(2);
    call.launch({call.size(0), call.size(1), size},
                {std::min(call.size(0), size), std::min(call.size(1), size), size});
  });
  const std::string forms = add.check().settings_file;
  EXPECT_NE(forms.find("a=n,1 --shape b=n,m"), std::string::npos) << forms;
  EXPECT_NE(forms.find("a=n,1 --shape b=1,m"), std::string::npos) << forms;
}

TEST(Contract, SweepsAnOptionalInputAndFindsTheFaultThatOnlyItHas) {
  ModelOperator biased("x bias?", "y", [](ModelCall call) {
    const int64_t size = call.size(0);
    if (call.one.inputs.size() == 1) return call.launch({size}, {size, size});
    call.launch({size, 1}, {size, 1, size == 37 ? 32 : size});
  });
  const CheckResult result = biased.check();
  ASSERT_EQ(result.report.findings.size(), 1);
  EXPECT_NE(result.report.findings[0].reproduce.find("--shape x=37 --shape bias=1"),
            std::string::npos);
}

TEST(Contract, GivesAShortTableAllTheElementsThatAreRead) {
  ModelOperator polynomial("x factors", "y", [](ModelCall call) {
    call.launch({call.size(0)}, {call.size(0), 4, call.size(0)});
  });
  EXPECT_EQ(polynomial.contract(), "x=n factors=4");
}

TEST(Contract, SweepsListsOfSeveralTensors) {
  const auto join_all = [](bool drops_third) {
    return ModelOperator("x*", "y*", [drops_third](ModelCall call) {
      Shape sizes;
      for (size_t i = 0; i < call.outcome.tensors.size(); ++i) sizes.push_back(call.size(i));
      Shape extents = sizes;
      if (drops_third && call.one.inputs.size() == 3 && sizes.back() % 8 != 0) --extents.back();
      call.launch(sizes, extents);
    });
  };
  EXPECT_EQ(join_all(false).check().exit(), Exit::Done);
  EXPECT_EQ(join_all(true).check().smallest.at(0).inputs.size(), 3);
}

TEST(Contract, GivesAListAsManyTensorsAsTheKernelTakes) {
  ModelOperator pair("x*", "y", [](ModelCall call) {
    const bool whole = call.one.inputs.size() > 1;
    call.launch({call.size(0)}, Shape(whole ? call.outcome.tensors.size() : 0, call.size(0)));
    if (whole || call.one.depth == Depth::Tiling) return;
    call.outcome.status = Status::Stopped;
    call.outcome.findings = {finding<Rule::TensorListIndex>(Severity::Error, 0, 1, 1)};
  });
  EXPECT_EQ(pair.check().exit(), Exit::Done) << pair.contract();
}

TEST(Contract, LengthensABiasThatEndsInsideItsPadding) {
  // Twelve numbers are read, which the padding of a tensor of one or two still holds.
  ModelOperator biased("x bias", "y", [](ModelCall call) {
    call.require(call.size(1) <= 12 ? 2 : call.size(1), 2);
    call.launch({call.size(0)}, {call.size(0), std::min<int64_t>(call.size(1), 12), call.size(0)});
    if (call.outcome.instructions == 0 || call.size(1) >= 12) return;
    call.outcome.tensors[1].read_end = 12;
    call.outcome.findings.push_back(
        finding<Rule::FromPastTensor>(Severity::Error, 0, "", "bias", ""));
  });
  EXPECT_EQ(biased.contract(), "x=n bias=12");
  EXPECT_EQ(biased.check().exit(), Exit::Done);
  EXPECT_EQ(biased.check({{"--shape", {"x=n", "bias=2"}}}).exit(), Exit::Fault);
}

TEST(Contract, DropsAShapeThatHoldsOnlyWithinABlock) {
  // Only small cases are quick to accept, and there one scale looks like one for each row.
  ModelOperator scaled("x scale", "y", [](ModelCall call) {
    call.require(call.rank(0), 2) && call.require(call.rank(1), 1) &&
        call.require(call.dim(0, 0) == 48 && call.size(1) != 48 ? 48 : 1, 1);
    call.launch(call.shape(0), {call.size(0), call.dim(0, 0), call.size(0)});
  });
  EXPECT_EQ(scaled.check().exit(), Exit::Done) << scaled.contract();
}

TEST(Contract, TiesEachNumberOfAListOfSizesToItsOwnAxis) {
  // The search arrives at a square, in which either number might stand for either axis.
  const auto model = [](ModelCall call) {
    const auto& sizes = std::get<Shape>(call.one.attributes[0]);
    call.require(call.rank(0), 2) && call.require(std::ssize(sizes), 2) &&
        call.require(call.dim(0, 0), sizes[0]) && call.require(call.dim(0, 1), sizes[1]);
    call.launch(call.shape(0), {call.size(0), call.size(0)});
  };
  EXPECT_EQ(ModelOperator("x", "y", model, {{"extent", false, Shape{64, 64}}}).contract(),
            "x=m,n --attr extent=[m,n]");
}

TEST(Contract, FindsTheCountOfAnOperatorThatWorksInPlace) {
  const auto model = [](ModelCall call) {
    const int64_t count = std::get<int64_t>(call.one.attributes[0]);
    call.launch({count}, {count});
  };
  EXPECT_EQ(ModelOperator("x", "", model, {{"pad_count", true, int64_t{0}}}).contract(),
            "x=n --attr pad_count=n");
}

TEST(Contract, AsksTheNextChipIfNothingFitsOnTheFirst) {
  ModelOperator for_40_cores("x scale", "y", [](ModelCall call) {
    const bool wild = call.one.platform.resolve().cores > 40;
    call.launch({call.size(0)}, {call.size(0), wild ? 7 * call.size(0) + 1001 : 1, call.size(0)});
  });
  const CheckResult result =
      tilewright::check(for_40_cores, parse_settings("", "", {}), {.budget = 1});
  EXPECT_EQ(result.exit(), Exit::Fault);
  EXPECT_EQ(result.report.assumed.at(0).in(Language::English), "x=n scale=1");
  EXPECT_EQ(for_40_cores.check().exit(), Exit::NoVerdict);
}

}  // namespace
}  // namespace tilewright
