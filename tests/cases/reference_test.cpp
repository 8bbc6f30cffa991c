// Which differences from a reference count.
#include "oracle/reference.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "base/dtype.h"
#include "oracle/compare.h"

namespace tilewright {
namespace {

using Numbers = std::vector<double>;

Tensor numbers_as(DType type, const Numbers& values) {
  Tensor tensor{type, {std::ssize(values)}, std::vector<std::byte>(values.size() * size_of(type))};
  for (size_t i = 0; i < values.size(); ++i) {
    store_element(type, values[i], &tensor.data[i * size_of(type)]);
  }
  return tensor;
}

/// The severity of the finding when an elementwise kernel turns `x` into `y`.
std::string judged(Values values, const Numbers& x, const Numbers& y,
                   const std::function<double(double)>& formula, DType output = DType::Float16) {
  const Case one{.inputs = {{}}, .outputs = {{}}, .values = values};
  Outcome outcome;
  outcome.tensors = {{.name = "x", .tensor = numbers_as(DType::Float16, x)},
                     {.name = "y", .output = true, .tensor = numbers_as(output, y)}};
  const auto reference = [&](const Case&, std::span<const Tensor> inputs) {
    Numbers expected(x.size());
    for (int64_t i = 0; i < std::ssize(x); ++i) expected[i] = formula(value_at(inputs[0], i));
    return std::vector{numbers_as(DType::Float64, expected)};
  };
  compare_with_reference(reference, {}, one, outcome);
  return outcome.findings.empty() ? "" : std::string(name_of(outcome.findings[0].severity));
}

TEST(Reference, ZerosDoNotAgreeWithSmallValues) {
  const auto small = [](double x) { return x / 4096; };
  EXPECT_EQ(judged(Values::Usual, {1, 2}, {0, 0}, small), "error");
  EXPECT_EQ(judged(Values::Usual, {1, 2}, {1.001 / 4096, 2.0 / 4096}, small), "");
}

TEST(Reference, CancellationIsExcusedButAWrongFormulaIsNot) {
  const auto cancels = [](double x) { return x * x - 900; };
  EXPECT_EQ(judged(Values::Wide, {30}, {0.5}, cancels), "");
  EXPECT_EQ(judged(Values::Wide, {30}, {20}, cancels), "error");
}

TEST(Reference, AThresholdIsComparedOnTheUsualValues) {
  const auto step = [](double x) { return x > 1 ? 1.0 : 0.0; };
  EXPECT_EQ(judged(Values::Usual, {1}, {1}, step), "error");
}

TEST(Reference, MadeUpValuesOutsideItsDomainAreNotCompared) {
  const auto root = [](double x) { return std::sqrt(x); };
  EXPECT_EQ(judged(Values::Signed, {-1, 4}, {0, 2}, root), "");
  EXPECT_EQ(judged(Values::Signed, {-1, 4}, {0, 3}, root), "error");
  EXPECT_EQ(judged(Values::Wide, {100}, {65504}, [](double x) { return std::exp(x); }), "");
}

TEST(Reference, ADifferenceOnlyAtNaNIsAWarning) {
  const auto same = [](double x) { return x; };
  EXPECT_EQ(judged(Values::Special, {NAN, 1}, {0, 1}, same), "warning");
  EXPECT_EQ(judged(Values::Special, {NAN, 1}, {NAN, 1}, same), "");
  EXPECT_EQ(judged(Values::Usual, {1}, {NAN}, same), "error");
}

TEST(Reference, AQuantisedValueMayRoundEitherWayOnlyHalfway) {
  const auto code = [](double x) { return std::nearbyint(x * 10); };
  EXPECT_EQ(judged(Values::Usual, {1.25}, {13}, code, DType::Int8), "");
  EXPECT_EQ(judged(Values::Usual, {1.28}, {12}, code, DType::Int8), "error");
}

}  // namespace
}  // namespace tilewright
