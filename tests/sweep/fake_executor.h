// An operator that exists only as arithmetic, for testing the search without a compiler.
#pragma once

#include <algorithm>
#include <functional>
#include <set>
#include <string_view>
#include <vector>

#include "base/executor.h"
#include "base/rules.h"
#include "base/text.h"
#include "cases/measures.h"
#include "io/settings.h"
#include "sweep/check.h"

namespace tilewright {

/// Copies x to y, in tiles of kTile elements on up to kCores cores.
class FakeExecutor final : public Executor {
 public:
  static constexpr int64_t kCores = 8;
  static constexpr int64_t kTile = 5000;

  /// Changes the outcome of a sound copy.
  std::function<void(const Shape& x, const Case&, Outcome&)> twist = [](auto&&...) {};
  std::set<int64_t> launched;  ///< The sizes at which the kernel ran to its end.
  int64_t calls = 0;

  [[nodiscard]] const Signature& signature() const override { return signature_; }
  std::vector<uint64_t> prepare(std::span<const Variant> /*variants*/) override { return {0}; }

  std::vector<Outcome> run_all(std::span<const Case> cases) override {
    std::vector<Outcome> outcomes(cases.size(), Outcome{.status = Status::NotRun});
    for (size_t i = 0; i < cases.size(); ++i) {
      outcomes[i] = run(cases[i]);
      if (outcomes[i].worker != WorkerFate::Survived) break;
    }
    return outcomes;
  }

  /// `words` are flags and their values.
  CheckResult check(std::string_view words, const CheckOptions& options) {
    Flags flags = {{"--soc", {"910b"}}};
    const std::vector<std::string_view> list = split(words, ' ');
    for (size_t i = 0; i + 1 < list.size(); i += 2) {
      flags[std::string(list[i])].emplace_back(list[i + 1]);
    }
    return tilewright::check(*this, parse_settings("op", "", flags), options);
  }

  static void fail(const Case& one, Outcome& outcome) {
    if (one.depth == Depth::Tiling || outcome.status != Status::Ran) return;
    outcome.findings.push_back(finding<Rule::ProcessEnded>(Severity::Error, "fails"));
  }

  static void refuse(Outcome& outcome) {
    outcome = {.status = Status::Refused, .reason = verbatim("odd"), .tensors = outcome.tensors};
  }

 private:
  Outcome run(const Case& one) {
    const Shape& shape = *one.inputs.front().shape;
    const int64_t size = element_count(shape);
    Outcome outcome;
    outcome.tensors = {{"x", false, ShapeSource::Given, {DType::Float32, shape}},
                       {"y", true, ShapeSource::InferShape, {DType::Float32, shape}}};
    if (size == 0) return {.status = Status::Empty};
    const int64_t cores = std::min(kCores, (size + 63) / 64);
    outcome.tiling = Tiling{.block_dim = cores};
    if (one.depth != Depth::Tiling) {
      outcome.most_copies = 2 * ((size + cores * kTile - 1) / (cores * kTile));
      outcome.fewest_copies = 2 * ((size / cores + kTile - 1) / kTile);
      outcome.instructions = std::min(cores * outcome.most_copies, one.work_limit);
      if (outcome.instructions == one.work_limit) outcome.status = Status::WorkLimit;
      outcome.tensors[0].read_end = outcome.tensors[1].written_end = size;
    }
    twist(shape, one, outcome);
    calls += outcome.instructions;
    if (one.depth != Depth::Tiling && outcome.status == Status::Ran) launched.insert(size);
    return outcome;
  }

  Signature signature_{"Copy",
                       {{"x", Presence::Required, {DType::Float32}}},
                       {{"y", Presence::Required, {DType::Float32}}},
                       {},
                       {"ascend910b"},
                       1};
};

}  // namespace tilewright
