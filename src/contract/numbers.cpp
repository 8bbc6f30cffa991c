#include "contract/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/text.h"
#include "cases/attribute.h"

namespace tilewright::contract {

size_t tensor_count(const Case& one) { return one.inputs.size() + one.outputs.size(); }

Argument& tensor_at(Case& one, size_t index) {
  return index < one.inputs.size() ? one.inputs[index] : one.outputs[index - one.inputs.size()];
}

const Argument& tensor_at(const Case& one, size_t index) {
  return index < one.inputs.size() ? one.inputs[index] : one.outputs[index - one.inputs.size()];
}

std::span<const Argument> tensors_of(std::span<const Argument> side, int parameter) {
  return {std::ranges::lower_bound(side, parameter, {}, &Argument::parameter),
          std::ranges::upper_bound(side, parameter, {}, &Argument::parameter)};
}

std::vector<Slot> slots_of(const Case& one) {
  std::vector<Slot> slots;
  const auto add = [&](Slot::In in, size_t owner, size_t count) {
    for (size_t position = 0; position < count; ++position) slots.push_back({in, owner, position});
  };
  for (size_t index = 0; index < tensor_count(one); ++index) {
    const Argument& tensor = tensor_at(one, index);
    if (tensor.shape) add(Slot::In::Shape, index, tensor.shape->size());
    add(Slot::In::Values, index, tensor.list.size());
    if (tensor.range && tensor.distinct) add(Slot::In::IndexBound, index, 1);
  }
  for (size_t index = 0; index < one.attributes.size(); ++index) {
    const AttrValue& value = one.attributes[index];
    if (std::holds_alternative<int64_t>(value)) add(Slot::In::Attribute, index, 1);
    if (const auto* list = std::get_if<Shape>(&value))
      add(Slot::In::Attribute, index, list->size());
  }
  return slots;
}

int64_t number_at(const Case& one, Slot slot) {
  if (slot.in == Slot::In::Attribute) {
    const AttrValue& value = one.attributes[slot.owner];
    const auto* list = std::get_if<Shape>(&value);
    return list != nullptr ? (*list)[slot.position] : std::get<int64_t>(value);
  }
  const Argument& tensor = tensor_at(one, slot.owner);
  if (slot.in == Slot::In::IndexBound) return static_cast<int64_t>(tensor.range.value().second) + 1;
  return slot.in == Slot::In::Shape ? tensor.shape.value()[slot.position]
                                    : tensor.list[slot.position];
}

void set_number(Case& one, Slot slot, int64_t number) {
  if (slot.in == Slot::In::Attribute) {
    AttrValue& value = one.attributes[slot.owner];
    auto* list = std::get_if<Shape>(&value);
    (list != nullptr ? (*list)[slot.position] : std::get<int64_t>(value)) = number;
    return;
  }
  Argument& tensor = tensor_at(one, slot.owner);
  if (slot.in == Slot::In::IndexBound) {
    tensor.range = {0, static_cast<double>(std::max<int64_t>(number, 1) - 1)};
  } else {
    (slot.in == Slot::In::Shape ? tensor.shape.value() : tensor.list)[slot.position] = number;
  }
}

Case with_dimension(Case one, int64_t from, int64_t to) {
  for (const Slot slot : slots_of(one)) {
    const bool sizes = slot.in == Slot::In::Shape || slot.in == Slot::In::IndexBound;
    if (sizes && number_at(one, slot) == from) set_number(one, slot, to);
  }
  return one;
}

Case with_shape(Case one, size_t tensor, Shape shape) {
  tensor_at(one, tensor).shape = std::move(shape);
  return one;
}

Case with_indices(Case one, size_t input, int64_t bound) {
  one.inputs[input].list.clear();
  one.inputs[input].fill.reset();
  one.inputs[input].distinct = true;
  set_number(one, {Slot::In::IndexBound, input}, bound);
  return one;
}

Case with_input(Case one, Argument input) {
  const auto place =
      std::ranges::upper_bound(one.inputs, input.parameter, {}, &Argument::parameter);
  one.inputs.insert(place, std::move(input));
  return one;
}

std::vector<int64_t> dimensions_of(const Case& one) {
  std::set<int64_t, std::greater<>> dimensions;
  for (const Slot slot : slots_of(one)) {
    if (slot.in == Slot::In::Shape && number_at(one, slot) > 1)
      dimensions.insert(number_at(one, slot));
  }
  return {dimensions.begin(), dimensions.end()};
}

Case with_small_dimensions(Case one) {
  constexpr int64_t kSmall[] = {128, 48, 80, 32, 24, 16, 8};
  const int64_t* next = std::begin(kSmall);
  for (const int64_t large : dimensions_of(one)) {
    while (next != std::end(kSmall) && std::ranges::count(dimensions_of(one), *next) > 0) ++next;
    if (large <= kSmall[0] || next == std::end(kSmall)) break;
    for (const Slot slot : slots_of(one)) {
      if (number_at(one, slot) == large) set_number(one, slot, *next);
    }
  }
  return one;
}

std::vector<Shape> shapes_holding(const Case& one, int64_t least, int64_t most) {
  constexpr size_t kMostFactors = 8;
  std::vector<Shape> shapes;
  const auto offer = [&](const Shape& shape) {
    double size = 1;
    for (const int64_t dim : shape) size *= static_cast<double>(dim);
    const bool holds = size >= static_cast<double>(least) && size <= static_cast<double>(most);
    if (holds && std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
  };
  offer({1});
  Shape factors;
  for (const Argument& input : one.inputs) {
    offer(input.shape.value());
    for (const int64_t dim : *input.shape) {
      if (dim > 1 && std::ranges::count(factors, dim) == 0) factors.push_back(dim);
    }
  }
  for (const AttrValue& value : one.attributes) {
    const auto* number = std::get_if<int64_t>(&value);
    if (number != nullptr && *number > 1) factors.push_back(*number);
  }
  factors.resize(std::min(factors.size(), kMostFactors));
  const Shape first = one.inputs.empty() ? Shape{} : *one.inputs.front().shape;
  for (unsigned chosen = 1; chosen < 1U << factors.size(); ++chosen) {
    Shape shape;
    for (size_t i = 0; i < factors.size(); ++i) {
      if ((chosen >> i & 1U) != 0) shape.push_back(factors[i]);
    }
    offer(shape);
    // As a reduction leaves it, with the first input's rank.
    Shape kept = first;
    for (int64_t& dim : kept) dim = std::ranges::count(shape, dim) > 0 ? dim : 1;
    offer(kept);
    if (shape.size() < 2) continue;
    std::swap(shape.back(), shape[shape.size() - 2]);
    offer(shape);
  }
  // A square, as of weights or of distances.
  for (const int64_t side : factors) {
    offer({side, side});
    for (auto end = first.begin(); end != first.end() && *end != side;) {
      Shape batch(first.begin(), ++end);
      batch.insert(batch.end(), {side, side});
      offer(batch);
    }
  }
  std::ranges::stable_sort(shapes, std::greater(), element_count);
  return shapes;
}

std::string identity_of(const Case& one) {
  std::string text = std::to_string(one.combination);
  for (size_t index = 0; index < tensor_count(one); ++index) {
    const Argument& tensor = tensor_at(one, index);
    text += fmt::format(";{}:{}:{}:{}:{}", tensor.parameter,
                        tensor.shape ? to_text(*tensor.shape) : "", to_text(tensor.list),
                        tensor.fill.value_or(0.5), tensor.range ? tensor.range->second : -1);
  }
  for (const AttrValue& value : one.attributes) text += ';' + to_text(value);
  return text;
}

bool mentions(std::string_view name, std::string_view words) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(split(words, ' '), [&](std::string_view word) {
    return lower.find(word) != std::string::npos;
  });
}

bool names_an_axis(std::string_view name) {
  return matches_glob(
             "*axis* *axes* dim dims dimension dimensions dim[0-9] *_dim *_dims concatdim splitdim",
             lower_case(name)) &&
         !mentions(name, "keep head hidden embed size num");
}

}  // namespace tilewright::contract
