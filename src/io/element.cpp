#include "io/element.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "io/number.h"

namespace tilewright {
namespace {

/// An input may be changed in place. It gives way to an output of the same name.
std::optional<int> tensor_named(const Outcome& outcome, std::string_view name) {
  if (const auto output = output_named(outcome, name)) return output;
  const auto input = std::ranges::find(outcome.tensors, name, &TensorOutcome::name);
  if (input == outcome.tensors.end()) return std::nullopt;
  return static_cast<int>(input - outcome.tensors.begin());
}

/// "3,9" or "3][9", on the axes of `shape`. One index counts through all of it.
int64_t flat_index(const std::string& text, std::string indices, const Shape& shape) {
  for (const std::string_view separator : {"][", "，"}) {
    for (size_t at = 0; (at = indices.find(separator)) != std::string::npos;) {
      indices.replace(at, separator.size(), ",");
    }
  }
  const std::vector<std::string_view> parts = split(indices, ',');
  const Shape lengths = parts.size() == 1 ? Shape{element_count(shape)} : shape;
  const auto outside = [&] {
    return BadInput(tr("--why {} is no element of a tensor of shape {}",
                       "--why {} 不是形状为 {} 的张量中的元素", text, to_text(shape)));
  };
  if (parts.size() != lengths.size()) throw outside();
  int64_t flat = 0;
  for (size_t axis = 0; axis < parts.size(); ++axis) {
    const int64_t index = parse_integer("--why NAME[INDEX]", parts[axis]);
    if (index < -lengths[axis] || index >= lengths[axis]) throw outside();
    flat = flat * lengths[axis] + (index < 0 ? index + lengths[axis] : index);
  }
  return flat;
}

}  // namespace

std::optional<int> output_named(const Outcome& outcome, std::string_view name) {
  for (int i = 0; i < std::ssize(outcome.tensors); ++i) {
    if (outcome.tensors[i].output && outcome.tensors[i].name == name) return i;
  }
  return std::nullopt;
}

ElementRef parse_element(const std::string& text, const Outcome& outcome) {
  const std::string_view whole = trim(text);
  const size_t open = whole.find('[');
  if (open == std::string_view::npos || !whole.ends_with(']')) {
    throw BadInput(tr("--why takes an element of an output, such as 'y[777]' or 'y[3,9]', not '{}'",
                      "--why 须是输出的某个元素，例如 'y[777]' 或 'y[3,9]'，而不是“{}”", text));
  }
  const std::string_view name = trim(whole.substr(0, open));
  const std::optional<int> tensor = tensor_named(outcome, name);
  if (!tensor) {
    std::vector<std::string> known;
    known.reserve(outcome.tensors.size());
    for (const TensorOutcome& one : outcome.tensors) known.push_back(one.name);
    throw BadInput(unknown_name(tr("tensor", "张量"), name, known));
  }
  const std::string indices(whole.substr(open + 1, whole.size() - open - 2));
  return {*tensor, flat_index(text, indices, outcome.tensors[*tensor].tensor.shape)};
}

}  // namespace tilewright
