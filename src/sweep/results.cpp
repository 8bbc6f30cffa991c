// Finds wrong results: against a reference, and against the same operator on invented platforms.
#include "sweep/results.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "oracle/compare.h"
#include "sweep/space.h"

namespace tilewright::sweep {
namespace {

/// Larger cases already have several tiles on each core, so a smaller UB alone adds little.
constexpr int64_t kSmallCase = 1 << 17;

/// One core moves every boundary between shares. A smaller UB moves those between tiles.
std::vector<Platform> invented_platforms(const Case& one) {
  const Soc real = one.platform.resolve();
  const auto part_of_ub = [&](int parts) { return real.ub_bytes / parts / 1024 * 1024; };
  const std::string& soc = one.platform.soc;
  const Platform both{soc, real.cores == 5 ? 7 : 5, part_of_ub(2)};
  const Platform cores{soc, real.cores == 1 ? 4 : 1, one.platform.ub_bytes};
  if (largest_tensor(one) > kSmallCase) return {cores, both};
  return {cores, both, {soc, one.platform.cores, part_of_ub(4)}};
}

std::string describe(const Platform& invented, const Platform& real) {
  std::vector<std::string> parts;
  if (invented.cores != real.cores) parts.push_back(count_of(invented.cores, "core"));
  if (invented.ub_bytes != real.ub_bytes) {
    parts.push_back(fmt::format("{} bytes of UB", invented.ub_bytes));
  }
  return "the result when the platform reports " + join(parts, " and ");
}

/// How far rounding may move a result of the narrowest floating type, as a share of its scale.
double rounding_of(const Outcome& outcome) {
  double rounding = 0;
  for (const TensorOutcome& tensor : outcome.tensors) {
    const DType type = tensor.tensor.dtype;
    if (type == DType::BFloat16) rounding = std::max(rounding, 4e-2);
    if (type == DType::Float16) rounding = std::max(rounding, 1e-2);
    if (is_floating(type)) rounding = std::max(rounding, 1e-4);
  }
  return rounding;
}

/// How many elements of an input go into one of this output.
double terms_of(const Case& one, const Tensor& output) {
  const auto elements = static_cast<double>(std::max<int64_t>(element_count(output.shape), 1));
  return static_cast<double>(largest_tensor(one)) / elements;
}

/// Another tiling sums in another order. The error grows with the terms, and cancellation makes it
/// follow the largest element rather than each one's own size. Absent if a sum overflowed.
std::optional<Tolerance> tolerance_across(const Case& one, const Outcome& outcome,
                                          const Tensor& output, const Tensor& other) {
  const double terms = terms_of(one, output);
  const double share = rounding_of(outcome) * std::max(1.0, std::sqrt(terms) / 8);
  if (!is_floating(output.dtype)) {
    const bool quantised = share > 0 && output.dtype != DType::Bool && size_of(output.dtype) == 1;
    return Tolerance{0, quantised ? 1.0 : 0.0};
  }
  double scale = 0;
  for (const Tensor* tensor : {&output, &other}) {
    for (size_t at = 0; at < tensor->data.size(); at += size_of(tensor->dtype)) {
      const double value = std::abs(load_element(tensor->dtype, &tensor->data[at]));
      if (std::isfinite(value)) scale = std::max(scale, value);
      if (!std::isfinite(value) && terms > 1) return std::nullopt;
    }
  }
  return Tolerance{share, share * scale};
}

std::optional<Finding> difference(const Settings& settings, const Case& one, const Outcome& real,
                                  const Platform& platform, const Outcome& invented) {
  for (size_t i = one.inputs.size(); i < real.tensors.size(); ++i) {
    const Tensor& output = real.tensors[i].tensor;
    const Tensor& other = invented.tensors[i].tensor;
    if (output.shape != other.shape || output.data == other.data) continue;
    std::optional<Tolerance> tolerance = tolerance_across(one, real, output, other);
    if (!tolerance) continue;
    tolerance->relative = std::max(tolerance->relative, settings.rtol.value_or(0));
    tolerance->absolute = std::max(tolerance->absolute, settings.atol.value_or(0));
    const Comparison comparison = compare(output, other, *tolerance);
    if (comparison.wrong == 0) continue;
    Finding finding =
        wrong_result(real, static_cast<int>(i), comparison, describe(platform, one.platform));
    finding.hint =
        "the same input must give the same output under any tiling: look for an offset that leaves "
        "out the core or the tile, or a value that is carried from one tile to the next";
    if (!is_floating(output.dtype) && terms_of(one, output) > 1 && rounding_of(real) > 0) {
      finding.severity = Severity::Warning;
      finding.hint = "if this output is an index, equal values may be tied in another order";
    }
    return finding;
  }
  return std::nullopt;
}

}  // namespace

void compare_with_reference(const Reference& reference, const Settings& settings, const Case& one,
                            Outcome& outcome) {
  std::vector<Tensor> inputs;
  for (size_t i = 0; i < one.inputs.size(); ++i) {
    Tensor& tensor = outcome.tensors[i].tensor;
    inputs.push_back({tensor.dtype, tensor.shape, std::move(tensor.data)});
  }
  const std::vector<Tensor> expected = reference(one, inputs);
  for (size_t i = 0; i < std::min(expected.size(), one.outputs.size()); ++i) {
    if (expected[i].dtype == DType::None) continue;
    const size_t index = one.inputs.size() + i;
    const TensorOutcome& output = outcome.tensors[index];
    if (element_count(output.tensor.shape) != element_count(expected[i].shape)) {
      throw BadInput(
          fmt::format("the reference gives {0} the shape {1}, but here it has {2}; if "
                      "the reference is right, give --shape {0}=DIMS",
                      output.name, to_text(expected[i].shape), to_text(output.tensor.shape)));
    }
    const Comparison comparison =
        compare(output.tensor, expected[i], tolerance_of(output.tensor.dtype, settings));
    if (comparison.wrong == 0) continue;
    outcome.findings.push_back(
        wrong_result(outcome, static_cast<int>(index), comparison, "the reference"));
    return;
  }
}

void compare_platforms(Executor& executor, const Settings& settings, std::span<const Case> cases,
                       std::span<Outcome> outcomes, ComparisonTally& tally) {
  std::vector<Case> offers;
  std::vector<size_t> origins;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (!is_clean(outcomes[i])) continue;
    ++tally.offered;
    for (const Platform& platform : invented_platforms(cases[i])) {
      Case& offer = offers.emplace_back(cases[i]);
      offer.platform = platform;
      offer.depth = Depth::Tiling;
      offer.keep_inputs = offer.keep_trace = false;
      origins.push_back(i);
    }
  }
  const std::vector<Outcome> tilings = executor.run(offers);
  std::vector<Case> retiled;
  std::vector<size_t> bases;
  for (size_t i = 0; i < offers.size(); ++i) {
    if (!tilings[i].tiling || same_tiling(tilings[i], outcomes[origins[i]])) continue;
    retiled.push_back(std::move(offers[i]));
    retiled.back().depth = Depth::Data;
    bases.push_back(origins[i]);
  }
  const std::vector<Outcome> results = executor.run(retiled);
  tally.retiled += std::ssize(results);
  for (size_t i = 0; i < results.size(); ++i) {
    Outcome& real = outcomes[bases[i]];
    if (!is_clean(results[i]) || has_error(real)) continue;
    ++tally.compared;
    auto finding = difference(settings, cases[bases[i]], real, retiled[i].platform, results[i]);
    if (finding) real.findings.push_back(std::move(*finding));
  }
}

}  // namespace tilewright::sweep
