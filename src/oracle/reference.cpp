#include "oracle/reference.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/rules.h"
#include "base/seeded_values.h"
#include "oracle/compare.h"
#include "oracle/conditioning.h"

namespace tilewright {
namespace {

/// Fewer elements of an unusual kind may all be small by chance.
constexpr int64_t kEnoughForScale = 32;
/// With the usual values, the most that cancellation may excuse, in relative tolerances of the
/// largest value. A reference that jumps by more, as at a threshold, is still compared there.
constexpr double kMostCancellation = 8;

bool holds_non_finite(const Tensor& tensor) {
  for (int64_t i = 0, end = is_floating(tensor.dtype) ? element_count(tensor.shape) : 0; i < end;
       ++i) {
    if (!std::isfinite(value_at(tensor, i))) return true;
  }
  return false;
}

/// Of the floating inputs that are as long as the output, the elements at this index.
std::vector<double> inputs_at(const Judged& judged, int64_t index) {
  std::vector<double> values;
  for (const Tensor& input : judged.inputs) {
    if (is_floating(input.dtype) &&
        element_count(input.shape) == element_count(judged.actual.shape)) {
      values.push_back(value_at(input, index));
    }
  }
  return values;
}

bool expects_finite(const Judged& judged, int64_t index) {
  const double expected = value_at(judged.expected, index);
  const DType type = judged.actual.dtype;
  return std::isfinite(is_floating(type) ? rounded_to(type, expected) : expected);
}

/// NumPy wraps an integer that the device saturates.
bool is_saturated(const Judged& judged, int64_t index) {
  const DType type = judged.actual.dtype;
  if (is_floating(type) || type == DType::Bool) return false;
  const double actual = value_at(judged.actual, index);
  return actual == rounded_to(type, INFINITY) || actual == rounded_to(type, -INFINITY);
}

/// A kernel may cancel where the reference does not, as 1 + tanh(x) does far below 0.
bool is_lost_beside_its_inputs(const Judged& judged, int64_t index) {
  const double error = std::fabs(value_at(judged.actual, index) - value_at(judged.expected, index));
  return std::ranges::any_of(inputs_at(judged, index), [&](double input) {
    return error <= judged.tolerance.relative / 2 * std::fabs(input);
  });
}

/// Whether all of the element's row is NaN, and the reference has a NaN in that row too.
bool is_in_spoilt_row(const Judged& judged, int64_t index) {
  const int64_t length = judged.actual.shape.empty() ? 1 : judged.actual.shape.back();
  bool expected = false;
  for (int64_t i = index - index % length, end = i + length; i < end; ++i) {
    if (!std::isnan(value_at(judged.actual, i))) return false;
    expected = expected || std::isnan(value_at(judged.expected, i));
  }
  return expected;
}

/// Equal formulas differ in whether inf / inf comes up, and in how far along a row a NaN spreads.
class FormulaEffects {
 public:
  explicit FormulaEffects(const Judged& judged) : judged_(judged) {}

  bool explain(int64_t index) {
    const std::vector<double> own = inputs_at(judged_, index);
    if (std::isnan(value_at(judged_.expected, index))) {
      return std::ranges::any_of(own, [](double one) { return std::isinf(one); }) &&
             std::ranges::none_of(own, [](double one) { return std::isnan(one); });
    }
    const int64_t row = judged_.actual.shape.empty() ? 0 : index / judged_.actual.shape.back();
    if (std::exchange(row_, row) != row) spoilt_ = is_in_spoilt_row(judged_, index);
    return spoilt_;
  }

 private:
  const Judged& judged_;
  int64_t row_ = -1;
  bool spoilt_ = false;
};

double most_excused(const Judged& judged) {
  if (judged.one.values != Values::Usual) return std::numeric_limits<double>::infinity();
  // A quantised value that lies halfway may round either way.
  const DType type = judged.actual.dtype;
  if (!is_floating(type)) return type != DType::Bool && size_of(type) == 1 ? 1 : 0;
  double scale = scale_of(judged.expected);
  for (const Tensor& input : judged.inputs) {
    if (is_floating(input.dtype)) scale = std::max(scale, scale_of(input));
  }
  return kMostCancellation * judged.tolerance.relative * scale;
}

struct Difference {
  std::vector<int64_t> wrong;
  bool only_at_non_finite = false;
};

Difference difference_of(const Reference& reference, const Judged& judged) {
  std::vector<int64_t> wrong = wrong_elements(judged.actual, judged.expected, judged.tolerance);
  if (wrong.empty()) return {};
  const Values values = judged.one.values;
  const DType type = judged.actual.dtype;
  const bool special = std::ranges::any_of(judged.inputs, holds_non_finite);
  // No integer stands for NaN.
  if (values == Values::Special && !is_floating(type) && type != DType::Bool) return {};

  std::vector<int64_t> at_non_finite;
  FormulaEffects effects(judged);
  std::erase_if(wrong, [&](int64_t index) {
    const bool finite = expects_finite(judged, index);
    if (finite && (!special || std::isfinite(value_at(judged.actual, index)))) {
      return values != Values::Usual && !special &&
             (is_saturated(judged, index) || is_lost_beside_its_inputs(judged, index));
    }
    const bool counts =
        values == Values::Special ? !effects.explain(index) : values == Values::Usual;
    if (counts) at_non_finite.push_back(index);
    return true;
  });
  if (!wrong.empty()) drop_ill_conditioned(reference, judged, most_excused(judged), wrong);
  if (wrong.empty()) return {std::move(at_non_finite), true};
  return {std::move(wrong), values == Values::Special};
}

/// The tensor that holds result `number`: that output, unless the kernel leaves it alone and
/// updates an input instead. Past the last tensor if there is none.
size_t place_of_result(const Case& one, const Outcome& outcome, size_t number) {
  const size_t output = std::min(one.inputs.size() + number, outcome.tensors.size());
  if (output < outcome.tensors.size() && outcome.tensors[output].written_end > 0) return output;
  for (size_t input = 0; input < one.inputs.size(); ++input) {
    const TensorOutcome& tensor = outcome.tensors[input];
    if (tensor.written_end > 0 && !tensor.updated.empty() && number-- == 0) return input;
  }
  return output;
}

}  // namespace

std::vector<Tensor> call_reference(const Reference& reference, Case one,
                                   std::span<const Tensor> inputs, bool may_decline) {
  one.values = may_decline ? Values::Signed : Values::Usual;
  return reference(one, inputs);
}

void keep_for_reference(Case& one) {
  one.keep_inputs = one.keep_outputs = true;
  for (Argument& input : one.inputs) input.read_back = true;
}

bool compare_with_reference(const Reference& reference, const Settings& settings, const Case& one,
                            Outcome& outcome) {
  std::vector<Tensor> inputs;
  for (size_t i = 0; i < one.inputs.size(); ++i) {
    Tensor& tensor = outcome.tensors[i].tensor;
    inputs.push_back(
        {tensor.dtype, tensor.shape, std::exchange(tensor.data, outcome.tensors[i].updated)});
  }
  const bool made_up = one.values != settings.values.value_or(Values::Usual);
  const std::vector<Tensor> expected = call_reference(reference, one, inputs, made_up);
  std::optional<Finding> gravest;
  for (size_t i = 0; i < expected.size(); ++i) {
    const size_t index = place_of_result(one, outcome, i);
    if (expected[i].dtype == DType::None || index == outcome.tensors.size()) continue;
    const TensorOutcome& output = outcome.tensors[index];
    if (element_count(output.tensor.shape) != element_count(expected[i].shape)) {
      if (made_up || one.varied) continue;
      throw BadInput(
          tr("the reference gives {0} the shape {1}, but here it has {2}; if "
             "the reference is right, give --shape {0}=DIMS",
             "参考实现给出的 {0} 形状为 {1}，而此处为 {2}；若参考实现无误，请指定 --shape {0}=DIMS",
             output.name, to_text(expected[i].shape), to_text(output.tensor.shape)));
    }
    drop_expected_non_finite(outcome.findings, output, expected[i]);
    if (gravest && gravest->severity == Severity::Error) continue;
    const DType type = output.tensor.dtype;
    const bool scaled =
        one.values == Values::Usual || element_count(output.tensor.shape) >= kEnoughForScale;
    const Tolerance tolerance =
        scaled ? tolerance_for(type, expected[i], settings) : tolerance_of(type, settings);
    const auto [wrong, only_at_non_finite] =
        difference_of(reference, {one, inputs, i, output.tensor, expected[i], tolerance});
    if (wrong.empty() || (gravest && only_at_non_finite)) continue;
    gravest = wrong_result(Rule::DiffersFromReference, outcome, static_cast<int>(index),
                           compare_only(wrong, output.tensor, expected[i], tolerance));
    if (only_at_non_finite) {
      gravest->severity = Severity::Warning;
      gravest->own_hint = phrase<PhraseId::OnlyAtNonFinite>();
    } else if (one.values != Values::Usual) {
      gravest->own_hint = phrase<PhraseId::MayBeOutsideDomain>(name_of(one.values));
    }
  }
  if (gravest) outcome.findings.push_back(std::move(*gravest));
  return !made_up || !expected.empty();
}

}  // namespace tilewright
