// The search for a contract, against operators that exist only as arithmetic.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/rules.h"
#include "base/text.h"
#include "contract/demotion.h"
#include "contract/describe.h"
#include "sweep/check.h"

namespace tilewright {
namespace {

/// One call, as a model of an operator sees it.
struct ModelCall {
  const Case& one;
  Outcome& outcome;

  [[nodiscard]] const Shape& shape(size_t tensor) const {
    return outcome.tensors[tensor].tensor.shape;
  }
  [[nodiscard]] int64_t size(size_t tensor) const { return element_count(shape(tensor)); }
  [[nodiscard]] int64_t dim(size_t tensor, size_t axis) const {
    return axis < shape(tensor).size() ? shape(tensor)[axis] : 0;
  }
  [[nodiscard]] int64_t rank(size_t tensor) const { return std::ssize(shape(tensor)); }

  /// Refuses the case unless the two are equal, as a traced host side would.
  bool require(int64_t value, int64_t other) {
    if (outcome.status == Status::Refused) return false;
    outcome.host.progress += value == other ? 3 : 2;
    outcome.host.comparisons.insert(outcome.host.comparisons.begin(), {value, other});
    if (value != other) outcome.status = Status::Refused;
    return value == other;
  }

  /// The tiling holds `numbers`, and the kernel goes through so many elements of each tensor.
  void launch(const Shape& numbers, const Shape& extents) {
    if (outcome.status == Status::Refused) return;
    const auto bytes = std::as_bytes(std::span(numbers));
    outcome.tiling = Tiling{.block_dim = 1, .data = {bytes.begin(), bytes.end()}};
    for (size_t i = 0; i < extents.size() && one.depth != Depth::Tiling; ++i) {
      TensorOutcome& tensor = outcome.tensors[i];
      outcome.instructions = 10;
      (tensor.output ? tensor.written_end : tensor.read_end) = extents[i];
      const int64_t room = std::max(size(i), one.room);
      if (extents[i] == room || (extents[i] < room && !tensor.output)) continue;
      Finding& found =
          outcome.findings.emplace_back(finding<Rule::OutputGap>(Severity::Error, "", 0, ""));
      if (extents[i] > room) found = finding<Rule::GmPastEnd>(Severity::Error, 0, "", "", "", 0, 0);
      found.range = {tensor.name, std::min(extents[i], room), std::max(extents[i], room)};
    }
  }
};

class ModelOperator final : public Executor {
 public:
  /// A name that ends in ? is optional, and one that ends in * is a list. There is no InferShape.
  ModelOperator(std::string_view inputs, std::string_view outputs,
                std::function<void(ModelCall)> model, std::vector<Attribute> attributes = {})
      : signature_{"Model",
                   parameters(inputs),
                   parameters(outputs),
                   std::move(attributes),
                   {"ascend910b"},
                   1},
        model_(std::move(model)) {}

  [[nodiscard]] const Signature& signature() const override { return signature_; }
  std::vector<uint64_t> prepare(std::span<const Variant> /*variants*/) override { return {0}; }

  std::vector<Outcome> run_all(std::span<const Case> cases) override {
    std::vector<Outcome> outcomes;
    for (const Case& one : cases) {
      Outcome& outcome = outcomes.emplace_back();
      for (const Argument& input : one.inputs)
        outcome.tensors.push_back({signature_.inputs[input.parameter].name,
                                   false,
                                   ShapeSource::Given,
                                   {DType::Float32, *input.shape}});
      for (const Argument& output : one.outputs) {
        outcome.tensors.push_back({signature_.outputs[output.parameter].name,
                                   true,
                                   output.shape ? ShapeSource::Given : ShapeSource::FirstInput,
                                   {DType::Float32, output.shape.value_or(*one.inputs[0].shape)}});
      }
      model_({one, outcome});
    }
    return outcomes;
  }

  void rename(std::string name) { signature_.name = std::move(name); }

  /// A line for each form.
  std::string contract(const Flags& flags = {}) {
    const Settings settings = parse_settings("", "", flags);
    const int combination = 0;
    return join(assumptions_of(work_out_contract(*this, settings, {}, {&combination, 1}, 8'000'000),
                               settings),
                verbatim("\n"))
        .in(Language::English);
  }

  CheckResult check(Flags flags = {}) {
    flags["--soc"] = {"910b"};
    return tilewright::check(*this, parse_settings("", "", flags), {.budget = 1});
  }

  /// In a folder that has one test case, with these columns of TTK's table.
  CheckResult check_with_case(std::string_view columns, std::string_view row) {
    std::string folder = testing::TempDir() + "contract-XXXXXX";
    write_file(std::string(mkdtemp(folder.data())) + "/ttk_kernel.csv",
               fmt::format("{}\n{}\n", columns, row));
    CheckResult result =
        tilewright::check(*this, parse_settings(folder, "", {{"--soc", {"910b"}}}), {.budget = 1});
    std::filesystem::remove_all(folder);
    return result;
  }

 private:
  static std::vector<Parameter> parameters(std::string_view names) {
    std::vector<Parameter> all;
    for (const std::string_view name : split(names, ' ')) {
      if (name.empty()) continue;
      all.push_back({std::string(name.substr(0, name.find_first_of("?*"))),
                     name.ends_with('?')   ? Presence::Optional
                     : name.ends_with('*') ? Presence::Dynamic
                                           : Presence::Required,
                     {DType::Float32}});
    }
    return all;
  }

  Signature signature_;
  std::function<void(ModelCall)> model_;
};

std::vector<Rule> rules_in(const CheckResult& result) {
  std::vector<Rule> rules;
  for (const Finding& found : result.report.findings) rules.push_back(found.rule);
  return rules;
}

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

TEST(Contract, DropsAShapeThatHoldsOnlyWithinABlock) {
  // Only small cases are quick to accept, and there one scale looks like one for each row.
  ModelOperator scaled("x scale", "y", [](ModelCall call) {
    call.require(call.rank(0), 2) && call.require(call.rank(1), 1) &&
        call.require(call.dim(0, 0) == 48 && call.size(1) != 48 ? 48 : 1, 1);
    call.launch(call.shape(0), {call.size(0), call.dim(0, 0), call.size(0)});
  });
  EXPECT_EQ(scaled.check().exit(), Exit::Done) << scaled.contract();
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

TEST(Contract, FindsTheCountOfAnOperatorThatWorksInPlace) {
  const auto model = [](ModelCall call) {
    const int64_t count = std::get<int64_t>(call.one.attributes[0]);
    call.launch({count}, {count});
  };
  EXPECT_EQ(ModelOperator("x", "", model, {{"pad_count", true, int64_t{0}}}).contract(),
            "x=n --attr pad_count=n");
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
