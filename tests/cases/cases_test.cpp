// From settings to a case and back, and the comparison of results.
#include <cmath>

#include "base/rule_table.h"
#include "base/rules.h"
#include "base/text.h"
#include "cases/verdict.h"
#include "oracle/compare.h"
#include "oracle/output_files.h"
#include "refusal.h"

namespace tilewright {
namespace {

constexpr DType kHalf = DType::Float16;
constexpr DType kFloat = DType::Float32;

/// Type combinations 1 and 2 differ only in the output's type.
Signature norm() {
  const std::vector<DType> types = {kHalf, kFloat, kFloat};
  return {"Norm",
          {{"x", Presence::Required, types},
           {"w", Presence::Required, types},
           {"bias", Presence::Optional, types}},
          {{"y", Presence::Required, {kHalf, kFloat, kHalf}}},
          {{"axis", false, int64_t{-1}}, {"sizes", false, Shape{}}},
          {"ascend310p", "ascend910b"},
          3};
}

CaseMaker maker_of(std::string_view words, std::string_view file = "") {
  Flags flags;
  const std::vector<std::string_view> list = split(words, ' ');
  for (size_t i = 0; i + 1 < list.size(); i += 2)
    flags[std::string(list[i])].emplace_back(list[i + 1]);
  return {parse_settings("op", file, flags), norm()};
}

/// The flags of the command that reproduces a case.
std::string flags_of(const CaseMaker& maker, const Case& one) {
  std::string command = reproduce_command(maker, one).substr(sizeof "tilewright run op");
  std::erase(command, '\'');
  return command;
}

constexpr std::string_view kRows = "[shape]\nx = 'm,n'\nw = 'n'\ny = 'm'";

TEST(Cases, FollowFlagsAndTheFileAndReproduceThemselves) {
  struct Row {
    std::string flags;
    std::string_view file;
    std::string expected;
  };
  const std::string usual = " --dtype float16 --soc Ascend910B1";
  for (const Row& row : std::vector<Row>{
           {"--shape 97", "", "--shape 97" + usual},
           {"--shape w=5", "", "--shape 5" + usual},
           {"--shape 4,8", kRows, "--shape x=4,8 --shape w=8 --shape y=4" + usual},
           {"--dim m=2 --dim n=3", kRows, "--shape x=2,3 --shape w=3 --shape y=2" + usual},
           {"--shape 9", "[shape]\nx = 8\nw = 8", "--shape x=9 --shape w=9" + usual},
           {"--fill bias=0", "shape = 8",
            "--shape x=8 --shape w=8 --shape bias=8" + usual + " --fill bias=0"},
           {"--shape 8 --dtype fp32 --dtype y=half --soc 310p", "cores = 3",
            "--shape 8 --dtype float32 --dtype y=float16 --soc Ascend310P3 --cores 3"},
           {"--shape 2,n --dim n=6 --attr sizes=n,2", "attr.axis = [0, 1]",
            "--shape 2,6" + usual + " --attr axis=0 --attr sizes=[6,2]"},
       }) {
    const CaseMaker maker = maker_of(row.flags, row.file);
    EXPECT_EQ(flags_of(maker, maker.single()), row.expected);
    const CaseMaker again = maker_of(row.expected, row.file);
    EXPECT_EQ(flags_of(again, again.single()), row.expected);
  }
}

TEST(Cases, SweepLettersAndAttributes) {
  const CaseMaker maker =
      maker_of("--shape x=m,2*n --shape w=m*n --dim n=1..9 --attr axis=0 --attr axis=1");
  ASSERT_EQ(maker.letters().size(), 2);
  EXPECT_FALSE(maker.letters()[0].range);
  EXPECT_EQ(maker.letters()[1].range, (DimRange{1, 9, 1}));
  EXPECT_EQ(maker.attribute_sets(), 2);
  const Case one = maker.make(maker.platform(), 0, Shape{3, 5}, 1);
  EXPECT_EQ(one.inputs.at(0).shape, (Shape{3, 10}));
  EXPECT_EQ(one.inputs.at(1).shape, Shape{15});
  EXPECT_EQ(one.attributes[0], AttrValue(int64_t{1}));
  EXPECT_EQ(maker_of("--dtype float32").combinations(), (std::vector{1, 2}));
}

TEST(Cases, AreRefusedWithTheCause) {
  using Row = std::pair<std::string, std::string>;
  for (const Row& row : {Row{"", "give --shape"},
                         {"--shape bais=4", "did you mean 'bias'"},
                         {"--shape 4 --dtype int8", "x is float16 or float32"},
                         {"--shape 4 --attr axis=0.5", "whole number"},
                         {"--shape 4 --attr axis=0 --attr axis=1", "only check sweeps"},
                         {"--shape n", "--dim n=64"},
                         {"--shape 4 --dim k=4", "no shape has"},
                         {"--shape x=4 --shape x=5", "is one tensor"},
                         {"--shape 9223372036854775807", "overflows"}}) {
    EXPECT_TRUE(refuses([&] { (void)maker_of(row.first).single(); }, row.second));
  }
}

TEST(Cases, TakeTheOutputsTypeFromTheInputsOrFromWhatIsExpected) {
  Signature signature = norm();
  signature.outputs[0].dtypes = {kHalf, kHalf, kFloat};
  const CaseMaker maker(parse_settings("op", "shape = 1\ndtype = 'float'", {}), signature);
  Case one = maker.single();
  EXPECT_EQ(one.combination, 2);
  const OutputFile file = {0, TILEWRIGHT_SOURCE_DIR "/tests/fuzz/seeds/npy/plain.npy"};
  EXPECT_EQ(read_expectations({&file, 1}, signature, maker.combinations(), one).at(0).tensor.dtype,
            kHalf);
  EXPECT_EQ(one.combination, 1);
}

TEST(Findings, AreSilencedBeforeTheyAreCollapsed) {
  const std::vector<Finding> found = {
      make_finding(Rule::DiffersFromFile, Severity::Warning, {}),
      make_finding(Rule::ChangesWithTiling, Severity::Error, {}),
      make_finding(Rule::DiffersFromReference, Severity::Error, {})};
  Silenced silenced;
  for (const Rule rule :
       {Rule::ChangesWithTiling, Rule::DiffersFromReference, Rule::DiffersFromFile}) {
    const std::vector<Finding> kept = reported(found, silenced);
    ASSERT_EQ(kept.size(), 1);
    EXPECT_EQ(kept[0].rule, rule);
    silenced.add(name_of(rule));
  }
  EXPECT_TRUE(reported(found, silenced).empty());
  const CaseMaker maker = maker_of("--shape 8 --silence crash");
  EXPECT_TRUE(flags_of(maker, maker.single()).ends_with(" --silence crash"));
}

Tensor tensor_of(DType type, const std::vector<double>& values) {
  Tensor tensor{type, {std::ssize(values)}, std::vector<std::byte>(values.size() * size_of(type))};
  for (size_t i = 0; i < values.size(); ++i)
    store_element(type, values[i], &tensor.data[i * size_of(type)]);
  return tensor;
}

int64_t wrong(const Tensor& actual, const Tensor& expected) {
  return compare(actual, expected, tolerance_of(actual.dtype, {})).wrong;
}

TEST(Comparison, AllowsRoundingAndNothingElse) {
  const Tensor actual = tensor_of(kHalf, {1, NAN, INFINITY, 1000});
  EXPECT_EQ(wrong(actual, tensor_of(kFloat, {1.001, NAN, 1e6, 1001})), 0);
  EXPECT_EQ(wrong(actual, tensor_of(kFloat, {1.01, 0, -INFINITY, NAN})), 4);
  const Tensor large = tensor_of(DType::Int64, {0x1p62});
  Tensor next = large;
  next.data[0] = std::byte{1};
  EXPECT_EQ(wrong(large, next), 1);
}

TEST(Comparison, NamesTheCoreAndTileOfTheFirstWrongElement) {
  std::vector<double> values(64, 1);
  Outcome outcome;
  outcome.tensors = {{.name = "y", .output = true, .tensor = tensor_of(kFloat, values)}};
  outcome.trace.cores.resize(2);
  for (const int64_t core : {0, 1}) {
    outcome.trace.cores[core].copies = {{0, true, false, core * 128, 32, 1, 0, 4, 32, "k.cpp", 7}};
  }
  values[49] = 2;
  const Finding finding = wrong_result(
      outcome, 0, compare(outcome.tensors[0].tensor, tensor_of(kFloat, values), {}), "gold");
  EXPECT_EQ(
      message_of(finding).in(Language::English),
      "y differs from gold: element 49 is 1, not 2; core 1 wrote it in its tile 2, y[48, 56)");
  EXPECT_EQ(finding.line, 7);
}

}  // namespace
}  // namespace tilewright
