// An operator whose host side and kernel are one small function, for the tests of contracts.
#pragma once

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
#include "contract/describe.h"
#include "sweep/check.h"

namespace tilewright {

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

inline std::vector<Rule> rules_in(const CheckResult& result) {
  std::vector<Rule> rules;
  for (const Finding& found : result.report.findings) rules.push_back(found.rule);
  return rules;
}

}  // namespace tilewright
