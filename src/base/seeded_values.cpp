#include "base/seeded_values.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

constexpr std::string_view kValueNames[] = {"usual", "signed", "wide", "zeros", "rows", "special"};

/// Indices, counts and shifts come later in a signature, or have another type than the result.
bool is_integer_data(const Signature& signature, const Case& one, DType type) {
  if (type == DType::Int8) return true;
  const bool is_signed = type == DType::Int16 || type == DType::Int32 || type == DType::Int64;
  return is_signed && !signature.outputs.empty() &&
         signature.outputs.front().dtypes.at(one.combination) == type;
}

}  // namespace

std::string_view name_of(Values values) { return kValueNames[static_cast<int>(values)]; }

Values parse_values(std::string_view name) {
  const std::vector<std::string> names(std::begin(kValueNames), std::end(kValueNames));
  const auto found = std::ranges::find(names, lower_case(trim(name)));
  if (found != names.end()) return static_cast<Values>(found - names.begin());
  throw BadInput(unknown_name(tr("kind of values", "取值类别"), name, names));
}

Values values_of_input(const Signature& signature, const Case& one, size_t index) {
  if (one.values == Values::Usual) return Values::Usual;
  const Argument& input = one.inputs[index];
  const Parameter& parameter = signature.inputs[input.parameter];
  const bool given = input.data || input.fill || input.range || !input.list.empty();
  if (given || parameter.host_reads_value) return Values::Usual;
  const DType type = parameter.dtypes.at(one.combination);
  if (!is_floating(type)) {
    const bool has_kind = one.values != Values::Rows && one.values != Values::Special;
    return index == 0 && has_kind && is_integer_data(signature, one, type) ? one.values
                                                                           : Values::Usual;
  }
  const Shape& shape = input.shape.value();
  // Beside a larger tensor, one element is a parameter such as an epsilon.
  const auto is_larger = [](const Argument& other) { return element_count(*other.shape) > 1; };
  if (element_count(shape) == 1 && std::ranges::any_of(one.inputs, is_larger)) return Values::Usual;
  const bool has_rows = shape.size() > (index == 0 ? 0 : 1);
  return one.values == Values::Rows && !has_rows ? Values::Signed : one.values;
}

}  // namespace tilewright
