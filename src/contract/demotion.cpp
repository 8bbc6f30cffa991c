#include "contract/demotion.h"

#include <algorithm>
#include <functional>

#include "base/rules.h"
#include "contract/numbers.h"

namespace tilewright {
namespace {

/// An input with more indices than their range has values.
const Argument* input_with_repeated_indices(const Case& one) {
  const auto repeats = [](const Argument& input) {
    return input.distinct && static_cast<double>(element_count(input.shape.value())) >
                                 input.range.value().second - input.range->first + 1;
  };
  const auto found = std::ranges::find_if(one.inputs, repeats);
  return found == one.inputs.end() ? nullptr : &*found;
}

/// An input whose indices exceed a dimension of the tensors that they might index, and end at none.
/// Its bound was tied to a dimension that equalled the right one by chance.
const Argument* input_with_unbounded_indices(const Case& one) {
  const auto exceeds = [&](const Argument& input) {
    if (!input.distinct) return false;
    const auto bound = static_cast<int64_t>(input.range.value().second) + 1;
    Shape dimensions;
    for (size_t tensor = 0; tensor < contract::tensor_count(one); ++tensor) {
      const std::optional<Shape>& shape = contract::tensor_at(one, tensor).shape;
      if (shape && (shape != input.shape || (tensor == 0 && &input != one.inputs.data())))
        dimensions.insert(dimensions.end(), shape->begin(), shape->end());
    }
    return !dimensions.empty() && bound > std::ranges::min(dimensions) &&
           std::ranges::count(dimensions, bound) == 0;
  };
  const auto found = std::ranges::find_if(one.inputs, exceeds);
  return found == one.inputs.end() ? nullptr : &*found;
}

}  // namespace

bool holds_for_any_shape(Kind kind) {
  return kind == Kind::QueueMisuse || kind == Kind::PipeRace || kind == Kind::UnsupportedOnSoc ||
         kind == Kind::RejectedByCompiler;
}

bool selects_more_than_there_are(const Form& form, const Signature& signature, const Case& one) {
  if (form.source != Form::Source::Found || one.inputs.empty()) return false;
  const Shape& first = one.inputs.front().shape.value();
  const auto exceeds = [&](const std::string& name, int64_t value) {
    return (name == "k" || contract::mentions(name, "topk top_k")) && !first.empty() &&
           value > first.back();
  };
  for (size_t i = 0; i < one.attributes.size(); ++i) {
    const auto* value = std::get_if<int64_t>(&one.attributes[i]);
    if (value != nullptr && exceeds(signature.attributes[i].name, *value)) return true;
  }
  return std::ranges::any_of(one.inputs, [&](const Argument& input) {
    return input.list.size() == 1 && exceeds(signature.inputs[input.parameter].name, input.list[0]);
  });
}

void demote_doubtful_errors(const Form& form, const Signature& signature, const Case& one,
                            std::span<Finding> findings) {
  const auto past_unconfirmed = std::ranges::find_if(findings, [&](const Finding& finding) {
    return (finding.kind == Kind::GmOutOfBounds || finding.kind == Kind::GmPaddingAccess) &&
           finding.range && std::ranges::count(form.unconfirmed, finding.range->tensor) > 0;
  });
  const auto too_short = std::ranges::find_if(form.needed, [&](const auto& entry) {
    const std::optional<Shape>& shape = contract::tensor_at(one, entry.first).shape;
    return shape && !std::ranges::equal(*shape, entry.second, std::greater_equal());
  });
  for (Finding& finding : findings) {
    if (finding.severity != Severity::Error) continue;
    const Kind kind = finding.kind;
    const bool on_doubted = finding.range &&
                            std::ranges::count(form.doubted, finding.range->tensor) > 0 &&
                            (kind == Kind::GmOutOfBounds || kind == Kind::UnwrittenOutput);
    const bool shapes_matter = !holds_for_any_shape(kind);
    const bool from_order =
        kind == Kind::CoreRace || kind == Kind::PipeRace || kind == Kind::WrongResult;
    const Argument* indices = from_order ? input_with_repeated_indices(one) : nullptr;
    if (indices == nullptr && form.source == Form::Source::Found && shapes_matter)
      indices = input_with_unbounded_indices(one);
    if (on_doubted || ((form.all_in_doubt || form.sizes_in_doubt) && shapes_matter)) {
      finding.own_hint = phrase<PhraseId::RestsOnAssumedShape>(on_doubted ? finding.range->tensor
                                                                          : form.doubted.front());
    } else if (past_unconfirmed != findings.end() && shapes_matter) {
      finding.own_hint = phrase<PhraseId::RestsOnAssumedShape>(past_unconfirmed->range->tensor);
    } else if (too_short != form.needed.end() && shapes_matter) {
      const auto& side =
          too_short->first < one.inputs.size() ? signature.inputs : signature.outputs;
      finding.own_hint = phrase<PhraseId::ShorterThanAssumedNumbers>(
          side[contract::tensor_at(one, too_short->first).parameter].name);
    } else if (indices != nullptr) {
      finding.own_hint =
          phrase<PhraseId::DependsOnSeededValues>(signature.inputs[indices->parameter].name);
    } else {
      continue;
    }
    finding.severity = Severity::Warning;
  }
}

}  // namespace tilewright
