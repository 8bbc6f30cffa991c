// Reading the cases in an operator's own tests.
#include "contract/examples.h"

#include <gtest/gtest.h>

#include <random>

#include "base/text.h"
#include "cases/attribute.h"

namespace tilewright::contract {
namespace {

const Signature kPad{"Pad",
                     {{"x", Presence::Required, {DType::Float32, DType::Float16}},
                      {"pads", Presence::Required, {DType::Int64, DType::Int64}, true}},
                     {{"y", Presence::Required, {DType::Float32, DType::Float16}}},
                     {{"mode", true, std::string()}, {"eps", false, 0.0}},
                     {},
                     2};

std::string cases_text(const std::vector<Example>& examples) {
  std::vector<std::string> words;
  for (const Example& example : examples) {
    if (example.inputs.empty()) continue;
    const Case one =
        case_of(example, kPad, {.outputs = {{0}}, .attributes = {std::string("?"), 0.0}},
                std::vector{0, 1});
    for (const Argument& input : one.inputs)
      words.push_back(to_text(*input.shape) +
                      (input.list.empty() ? "" : ':' + to_text(input.list)));
    words.insert(words.end(),
                 {to_text(one.outputs[0].shape.value_or(Shape{})), to_text(one.attributes[0]),
                  to_text(one.attributes[1]), std::to_string(one.combination)});
  }
  return join(words, " ");
}

constexpr std::string_view kTilingTest = R"(
  #define ROWS 3
  TEST_F(Tiling, Pads) {
    const int64_t width = 2 * (ROWS + 1);
    gert::StorageShape in = {{ROWS, width}, {ROWS, width}};
    std::vector<int64_t> values = {1, -1};
    gert::TilingContextPara para("Pad",
        {{in, ge::DT_FLOAT16, ge::FORMAT_ND}, {{{2}, {2}}, ge::DT_INT64, ge::FORMAT_ND, true, values.data()}},
        {{{{3, 8}, {3, 8}}, ge::DT_FLOAT16, ge::FORMAT_ND},},
        {gert::TilingContextPara::OpAttr("mode", Any::CreateFrom<std::string>("edge")), {"eps", Any::CreateFrom<float>(1e-3f)}}, &info);
    Execute(para, ge::GRAPH_SUCCESS);
  }
  TEST_F(Tiling, Refuses) {
    gert::TilingContextPara para("Pad", {{{{9}, {9}}, ge::DT_FLOAT}}, {}, &info);
    Execute(para, ge::GRAPH_FAILED);
  })";

TEST(Examples, ComeFromTilingTestsThatExpectSuccess) {
  EXPECT_EQ(cases_text(examples_in_cpp(kTilingTest, kPad)), "3,8 2:1,-1 3,8 edge 0.001 1");
  EXPECT_EQ(cases_text(examples_in_cpp(R"(
    gert::StorageShape a = {{5}, {5}}, b = {{2}, {2}};
    auto holder = gert::TilingContextFaker().InputShapes({&a, &b}).OutputShapes({&a})
        .NodeInputTd(0, ge::DT_FLOAT16, nd, nd).NodeAttrs({{"mode", Any::CreateFrom<string>("wrap")}}).Build();)",
                                       kPad)),
            "5 2 5 wrap 0 1");
}

TEST(Examples, ComeFromProgramsThatCallTheOperator) {
  EXPECT_EQ(cases_text(examples_in_cpp(R"(
    int main() {
      std::vector<int64_t> first = {4, 2}; std::vector<int64_t> second{4, 6}; int64_t amounts[] = {2, 2};
      aclTensor* in = nullptr;
      ret = CreateAclTensor(data, first, &address, aclDataType::ACL_FLOAT, &in);
      ret = CreateAclTensor<float>(data, second, &address, ACL_FLOAT, &out);
      aclIntArray* pads = aclCreateIntArray(amounts, 2);
      ret = aclnnPadGetWorkspaceSize(in, pads, "edge", 0.5, out, &size, &executor);
    })",
                                       kPad)),
            "4,2 2:2,2 4,6 edge 0.5 0");
  EXPECT_EQ(cases_text(examples_in_cpp(R"(
    OperatorDesc Describe() {
      std::vector<int64_t> shape{7, 9}; std::vector<int64_t> two{2}; aclDataType type = ACL_FLOAT16;
      d.AddInputTensorDesc(type, shape.size(), shape.data(), format);
      d.AddInputTensorDesc(ACL_INT64, two.size(), two.data(), format);
      d.AddOutputTensorDesc(type, shape.size(), shape.data(), format);
      d.eps = 2;
      return d;
    })",
                                       kPad)),
            "7,9 2 7,9 ? 2 1");
}

TEST(Examples, ComeFromTheTablesOfTestTools) {
  EXPECT_EQ(cases_text(examples_in_json(
                R"([{"op": "Other"}, {"op": "Pad", "attr": [{"name": "mode", "value": "edge"}],
    "input_desc": [{"shape": [6], "type": ["float16"]}, {"shape": [2], "type": "int64"}], "output_desc": [{"shape": [8], "type": ["float16"]}]}])",
                kPad)),
            "6 2 8 edge 0 1");
  EXPECT_EQ(
      cases_text(examples_in_json(
          R"([{"inputs": [{"type": "tensor", "dtype": "fp16", "shape": [6, 1]}, {"type": "attr", "name": "eps", "range_values": 4}]}])",
          kPad)),
      "6,1 [] ? 4 1");
  EXPECT_EQ(cases_text(examples_in_csv("attributes,input_shapes,input_dtypes,output_shapes\r\n"
                                       "\"{'mode': 'edge', 'eps': 1e-2}\",\"((3, 4), "
                                       "(2,))\",\"('float16', 'int64')\",\"((3, 6),)\"\r\n",
                                       kPad)),
            "3,4 2 3,6 edge 0.01 1");
}

TEST(Examples, SurviveFilesThatAreCutShortOrGarbled) {
  std::mt19937 engine(1);
  for (size_t length = 0; length < kTilingTest.size(); ++length) {
    std::string text(kTilingTest);
    text[engine() % text.size()] = "{}(),;&.-"[engine() % 9];
    EXPECT_LE(examples_in_cpp(text, kPad).size(), 2);
    EXPECT_LE(examples_in_cpp(kTilingTest.substr(0, length), kPad).size(), 2);
  }
  EXPECT_TRUE(examples_in_json("[{\"inputs\": 3", kPad).empty());
  EXPECT_EQ(
      cases_text(examples_in_cpp("int a = a + a; aclnnPadGetWorkspaceSize(a, &, (), a, a);", kPad)),
      "");
}

}  // namespace
}  // namespace tilewright::contract
