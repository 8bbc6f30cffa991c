// The whole numbers in a case, and the plain ways of changing them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/case.h"

namespace tilewright::contract {

/// Where a case holds a whole number.
struct Slot {
  enum class In : uint8_t {
    Shape,
    Attribute,
    Values,      ///< Argument::list.
    IndexBound,  ///< One more than the end of Argument::range.
  };

  In in = In::Shape;
  size_t owner = 0;  ///< An attribute, or a tensor as Outcome::tensors counts them.
  size_t position = 0;

  bool operator==(const Slot&) const = default;
};

/// Of each output, only a shape that the case states.
std::vector<Slot> slots_of(const Case& one);
int64_t number_at(const Case& one, Slot slot);
void set_number(Case& one, Slot slot, int64_t number);

/// The inputs, then the outputs.
size_t tensor_count(const Case& one);
Argument& tensor_at(Case& one, size_t index);
const Argument& tensor_at(const Case& one, size_t index);

/// Those of `side` that belong to a parameter.
std::span<const Argument> tensors_of(std::span<const Argument> side, int parameter);

/// With `to` in place of each dimension and index bound that is `from`.
Case with_dimension(Case one, int64_t from, int64_t to);
Case with_shape(Case one, size_t tensor, Shape shape);
/// With seeded indices below `bound` in an input.
Case with_indices(Case one, size_t input, int64_t bound);
/// With one more tensor for an input.
Case with_input(Case one, Argument input);

/// With each large dimension made small. Those that were equal stay so, and the others stay apart.
Case with_small_dimensions(Case one);

/// The distinct dimensions above 1, largest first.
std::vector<int64_t> dimensions_of(const Case& one);

/// Shapes of `least` to `most` elements that are made of the case's dimensions, likeliest first.
std::vector<Shape> shapes_holding(const Case& one, int64_t least, int64_t most);

/// The same for two cases that differ only in how they are run.
std::string identity_of(const Case& one);

/// Whether `name` holds one of `words`, which have spaces between them. Ignores case.
bool mentions(std::string_view name, std::string_view words);

bool names_an_axis(std::string_view name);

}  // namespace tilewright::contract
