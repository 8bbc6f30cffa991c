#include "contract/letter_limits.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright::contract {
namespace {

/// Of the fixed numbers in the call whose names hold one of `words`, the largest that fits each
/// axis of a shape.
Shape needed_dimensions(const Signature& signature, const Sketch& sketch, const Shape& shape,
                        std::string_view words) {
  Shape needed(shape.size(), 1);
  for (size_t i = 0; i < sketch.slots.size(); ++i) {
    const Slot slot = sketch.slots[i];
    const std::optional<int64_t> number = sketch.numbers[i].number();
    if (!number || (slot.in != Slot::In::Attribute && slot.in != Slot::In::Values)) continue;
    const std::string& name = sketch.name_of_list(signature, slot);
    if (!mentions(name, words)) continue;
    // A position lies before the end, and a reflected pad is shorter than its input.
    const int64_t need = *number + (mentions(name, "begin start offset pad") ? 1 : 0);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (need <= shape[axis]) needed[axis] = std::max(needed[axis], need);
    }
  }
  return needed;
}

void note_needed_dimensions(const Signature& signature, const Sketch& sketch, Form& form) {
  const Case& one = sketch.one;
  if (one.inputs.empty()) return;
  form.needed[0] = needed_dimensions(signature, sketch, one.inputs.front().shape.value(),
                                     "begin start end size shape pad offset kernel window");
  // What was padded is the output of the padding's gradient.
  if (!one.outputs.empty() && one.outputs.front().shape) {
    form.needed[one.inputs.size()] =
        needed_dimensions(signature, sketch, *one.outputs.front().shape, "pad");
  }
}

/// An output's shape that only the kernel showed may hold at round sizes alone, as that of a
/// pooling does, unless it is simply some of the first input's dimensions.
void doubt_fitted_outputs(Prober& prober, const Sketch& sketch, const Probe& witness, Form& form) {
  const auto is_simple = [](const Dimension& number) {
    return number.terms().size() == 1 && number.terms().front().factor == 1;
  };
  const bool simple_input = std::ranges::all_of(sketch.numbers_in(Slot::In::Shape, 0), is_simple);
  for (size_t tensor = sketch.one.inputs.size();
       tensor < tensor_count(sketch.one) && !sketch.home.empty(); ++tensor) {
    const std::vector<Dimension> shape = sketch.numbers_in(Slot::In::Shape, tensor);
    if (fixed_shape(shape) || (simple_input && std::ranges::all_of(shape, is_simple))) continue;
    Shape longer = *tensor_at(sketch.one, tensor).shape;
    longer.back() *= 2;
    if (prober.ask(with_shape(sketch.one, tensor, longer)).accepted)
      form.doubted.push_back(witness.outcome.tensors[tensor].name);
  }
}

/// A gradient is told the shape of the forward call's input, which shares at least its batch with
/// the gradient's own inputs. If no letter ties the two, nothing keeps a case's numbers in step.
void doubt_untied_forward_shapes(const Signature& signature, const Sketch& sketch, Form& form) {
  const auto letters_of = [](const std::vector<Dimension>& numbers) {
    std::string letters;
    for (const Dimension& number : numbers) letters += number.letters();
    return letters;
  };
  if (!mentions(signature.name, "grad backward")) return;
  for (const Slot slot : sketch.slots) {
    if (slot.position > 0 || (slot.in != Slot::In::Attribute && slot.in != Slot::In::Values) ||
        !mentions(sketch.name_of_list(signature, slot), "shape size"))
      continue;
    const std::vector<Dimension> list = sketch.numbers_in(slot.in, slot.owner);
    for (size_t input = 0; input < sketch.one.inputs.size() && list.size() > 2; ++input) {
      const std::vector<Dimension> shape = sketch.numbers_in(Slot::In::Shape, input);
      if (shape.size() != list.size() || fixed_shape(shape)) continue;
      if (letters_of(shape).find_first_of(letters_of(list)) != std::string::npos) break;
      form.doubted.push_back(signature.inputs[sketch.one.inputs[input].parameter].name);
      form.all_in_doubt = true;
      return;
    }
  }
}

}  // namespace

void note_limits_of_letters(Prober& prober, const Sketch& sketch, const Probe& witness,
                            Form& form) {
  doubt_fitted_outputs(prober, sketch, witness, form);
  doubt_untied_forward_shapes(prober.signature(), sketch, form);
  note_needed_dimensions(prober.signature(), sketch, form);
}

}  // namespace tilewright::contract
