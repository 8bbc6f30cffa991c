// The cases from which a search starts, and the values that it tries, going by names and ranks.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/case.h"

namespace tilewright::contract {

/// Whole blocks, with no two dimensions alike, so that a number tells which it came from.
Shape usual_shape(size_t rank);

/// What a list of this name may hold for a tensor of this shape: zeros for pads, say.
std::optional<Shape> list_by_name(std::string_view name, const Shape& shape);

/// A value for a required attribute.
AttrValue guess_attribute(const Attribute& attribute, const Shape& shape);

/// An input that goes with a first one of this shape.
Argument guess_input(const Signature& signature, int parameter, int combination,
                     const Shape& shape);

/// `one` with its inputs and its required attributes guessed afresh.
Case guess_case(const Signature& signature, Case one, const Shape& shape);

/// Whether this tensor is a short list that says what to do, such as the pads, and is no data.
bool describes_the_call(const Signature& signature, const Case& one, size_t tensor);

/// Whether this input may hold indices.
bool may_hold_indices(const Signature& signature, const Case& one, size_t input);

}  // namespace tilewright::contract
