#include "contract/guesses.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "contract/numbers.h"

namespace tilewright::contract {
namespace {

bool is_index_type(DType type) {
  return type == DType::Int32 || type == DType::Int64 || type == DType::UInt32 ||
         type == DType::UInt64;
}

}  // namespace

Shape usual_shape(size_t rank) {
  if (rank == 1) return {6144};
  if (rank == 2) return {48, 128};
  if (rank == 3) return {6, 16, 64};
  if (rank == 4) return {3, 8, 16, 32};
  Shape shape = {3, 4, 6, 8, 16};
  shape.insert(shape.begin(), rank - shape.size(), 2);
  return shape;
}

std::optional<Shape> list_by_name(std::string_view name, const Shape& shape) {
  const size_t rank = shape.size();
  if (names_an_axis(name)) return Shape{std::max<int64_t>(std::ssize(shape) - 1, 0)};
  if (mentions(name, "perm")) {
    Shape order(rank);
    std::iota(order.begin(), order.end(), 0);
    if (rank > 1) std::swap(order[rank - 1], order[rank - 2]);
    return order;
  }
  if (mentions(name, "pad")) return Shape(2 * rank, 0);
  if (mentions(name, "begin start offset")) return Shape(rank, 0);
  if (mentions(name, "stride step dilation multiples repeats kernel ksize shift"))
    return Shape(rank, 1);
  if (mentions(name, "normalized") && rank > 0) return Shape{shape.back()};
  if (mentions(name, "shape size end")) return shape;
  return std::nullopt;
}

AttrValue guess_attribute(const Attribute& attribute, const Shape& shape) {
  const AttrValue& declared = attribute.value;
  if (std::holds_alternative<int64_t>(declared)) {
    if (names_an_axis(attribute.name)) return std::max<int64_t>(std::ssize(shape) - 1, 0);
    if (std::get<int64_t>(declared) != 0) return declared;
    return int64_t{mentions(attribute.name, "pad mode type diagonal offset") ? 0 : 1};
  }
  if (declared == AttrValue(0.0)) return mentions(attribute.name, "eps") ? 1e-5 : 1.0;
  if (declared == AttrValue(Shape{})) return list_by_name(attribute.name, shape).value_or(Shape{1});
  if (declared == AttrValue(std::vector<double>{})) return std::vector{1.0};
  return declared;
}

Argument guess_input(const Signature& signature, int parameter, int combination,
                     const Shape& shape) {
  const Parameter& input = signature.inputs[parameter];
  const bool whole = is_index_type(input.dtypes[combination]);
  const bool describes =
      whole && (names_an_axis(input.name) || mentions(input.name, "perm pad shape"));
  if (!input.host_reads_value && !describes) return {parameter, shape};
  const Shape list = (whole ? list_by_name(input.name, shape) : std::nullopt).value_or(Shape{1});
  return {.parameter = parameter, .shape = Shape{std::ssize(list)}, .list = list};
}

Case guess_case(const Signature& signature, Case one, const Shape& shape) {
  for (Argument& input : one.inputs)
    input = guess_input(signature, input.parameter, one.combination, shape);
  for (Argument& output : one.outputs) output.shape.reset();
  for (size_t i = 0; i < one.attributes.size(); ++i) {
    const Attribute& attribute = signature.attributes[i];
    if (attribute.required) one.attributes[i] = guess_attribute(attribute, shape);
  }
  return one;
}

bool describes_the_call(const Signature& signature, const Case& one, size_t tensor) {
  return tensor < one.inputs.size() &&
         !guess_input(signature, one.inputs[tensor].parameter, one.combination, {1}).list.empty();
}

bool may_hold_indices(const Signature& signature, const Case& one, size_t input) {
  const Parameter& parameter = signature.inputs[one.inputs[input].parameter];
  return !parameter.host_reads_value && is_index_type(parameter.dtypes[one.combination]);
}

}  // namespace tilewright::contract
