#include "oracle/across_platforms.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/rules.h"
#include "cases/measures.h"
#include "oracle/compare.h"

namespace tilewright {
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

Phrase describe(const Platform& invented, const Platform& real) {
  if (invented.cores == real.cores) return phrase<PhraseId::PlatformUb>(invented.ub_bytes);
  if (invented.ub_bytes == real.ub_bytes) return phrase<PhraseId::PlatformCores>(invented.cores);
  return phrase<PhraseId::PlatformCoresAndUb>(invented.cores, invented.ub_bytes);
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

/// Whether an integer output may tell which of several floats is the largest, or the like. A
/// narrower one holds quantised values.
bool may_be_choice(const Case& one, const Tensor& output) {
  if (is_floating(output.dtype)) return false;
  if (output.dtype == DType::Bool) return true;
  return size_of(output.dtype) > 2 && scale_of(output) <= static_cast<double>(largest_tensor(one));
}

bool is_finite(const Tensor& tensor) {
  for (int64_t index = element_count(tensor.shape); index-- > 0;) {
    if (!std::isfinite(value_at(tensor, index))) return false;
  }
  return true;
}

/// Another tiling sums in another order. The error grows with the terms, and cancellation makes it
/// follow the largest element rather than each one's own size. Absent if a sum overflowed.
std::optional<Tolerance> tolerance_across(const Case& one, const Outcome& outcome,
                                          const Tensor& output, const Tensor& other) {
  const double terms = terms_of(one, output);
  const double share = rounding_of(outcome) * std::max(1.0, std::sqrt(terms) / 8);
  if (share == 0 || may_be_choice(one, output)) return Tolerance{};
  if (size_of(output.dtype) == 1) return Tolerance{0, 1};
  if (!is_floating(output.dtype) && terms <= 1) return Tolerance{};
  if (terms > 1 && !(is_finite(output) && is_finite(other))) return std::nullopt;
  const double least = is_floating(output.dtype) ? 0 : 1;
  return Tolerance{share, std::max(least, share * std::max(scale_of(output), scale_of(other)))};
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
    Finding finding = wrong_result(Rule::ChangesWithTiling, real, static_cast<int>(i), comparison,
                                   describe(platform, one.platform));
    if (may_be_choice(one, output) && terms_of(one, output) > 1 && rounding_of(real) > 0) {
      finding.severity = Severity::Warning;
      finding.own_hint = phrase<PhraseId::IndexMayBeTied>();
    }
    return finding;
  }
  return std::nullopt;
}

}  // namespace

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
      offer.keep_inputs = offer.keep_trace = offer.check_values = false;
      origins.push_back(i);
    }
  }
  const std::vector<Outcome> tilings = executor.run_all(offers);
  std::vector<Case> retiled;
  std::vector<size_t> bases;
  for (size_t i = 0; i < offers.size(); ++i) {
    if (!tilings[i].tiling || same_tiling(tilings[i], outcomes[origins[i]])) continue;
    retiled.push_back(std::move(offers[i]));
    retiled.back().depth = Depth::Data;
    bases.push_back(origins[i]);
  }
  const std::vector<Outcome> results = executor.run_all(retiled);
  tally.retiled += std::ssize(results);
  for (size_t i = 0; i < results.size(); ++i) {
    Outcome& real = outcomes[bases[i]];
    if (!is_clean(results[i]) || has_error(real)) continue;
    ++tally.compared;
    auto finding = difference(settings, cases[bases[i]], real, retiled[i].platform, results[i]);
    if (finding) real.findings.push_back(std::move(*finding));
  }
}

}  // namespace tilewright
