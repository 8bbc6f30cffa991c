// An element that --why names lies inside its tensor.
#include "io/element.h"

#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  Outcome outcome;
  for (const auto& [name, shape] :
       {std::pair("x", Shape{4}), {"y", {3, 5, 7}}, {"s", {}}, {"e", {2, 0}}}) {
    outcome.tensors.push_back({.name = name, .output = *name != 'x', .tensor = {.shape = shape}});
  }
  const ElementRef element = parse_element(std::string(input), outcome);
  const Shape& shape = outcome.tensors.at(element.tensor).tensor.shape;
  require(element.index >= 0 && element.index < element_count(shape));
}

}  // namespace tilewright
