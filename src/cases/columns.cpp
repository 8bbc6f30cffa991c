// Chooses among the combinations of types that an operator declares.
#include "cases/columns.h"

#include <algorithm>

namespace tilewright {
namespace {

/// The inputs' types, then the outputs'.
std::vector<Named<DType>> types_of(const Signature& signature, int column) {
  std::vector<Named<DType>> types;
  for (const auto* side : {&signature.inputs, &signature.outputs}) {
    for (const Parameter& parameter : *side) {
      types.push_back({parameter.name, parameter.dtypes.at(column)});
    }
  }
  return types;
}

/// Whether an unnamed type picks this column.
bool picks(const Signature& signature, DType type, int column) {
  for (int other = 0; other < signature.columns; ++other) {
    if (dtype_of(signature, other) == type) return dtype_of(signature, column) == type;
  }
  return std::ranges::count(types_of(signature, column), type, &Named<DType>::value) > 0;
}

bool matches(const Signature& signature, std::span<const Named<DType>> dtypes, int column) {
  const std::vector<Named<DType>> types = types_of(signature, column);
  bool any_unnamed = false;
  bool picked = false;
  for (const Named<DType>& wanted : dtypes) {
    if (wanted.name.empty()) {
      any_unnamed = true;
      picked = picked || picks(signature, wanted.value, column);
    } else if (std::ranges::count(types, wanted) == 0) {
      return false;
    }
  }
  return picked || !any_unnamed;
}

/// Of two columns with the same inputs, the usual one keeps the first input's type.
bool is_preferred(const Signature& signature, int column, int other) {
  const auto keeps = [&](int one) {
    return !signature.outputs.empty() &&
           signature.outputs.front().dtypes[one] == dtype_of(signature, one);
  };
  return keeps(column) && !keeps(other) && same_inputs(signature, column, other);
}

}  // namespace

DType dtype_of(const Signature& signature, int column) {
  const auto& side = signature.inputs.empty() ? signature.outputs : signature.inputs;
  return side.empty() ? DType::None : side.front().dtypes.at(column);
}

bool same_inputs(const Signature& signature, int column, int other) {
  return std::ranges::all_of(signature.inputs, [&](const Parameter& input) {
    return input.dtypes[column] == input.dtypes[other];
  });
}

std::vector<int> matching_columns(const Signature& signature,
                                  std::span<const Named<DType>> dtypes) {
  std::vector<int> columns;
  for (int column = 0; column < signature.columns; ++column) {
    const auto same = [&](int other) {
      return types_of(signature, other) == types_of(signature, column);
    };
    if (matches(signature, dtypes, column) && std::ranges::none_of(columns, same)) {
      const auto yields = [&](int other) { return is_preferred(signature, column, other); };
      columns.insert(std::ranges::find_if(columns, yields), column);
    }
  }
  return columns;
}

std::vector<Named<DType>> dtypes_naming(const Signature& signature, int column) {
  const std::vector<Named<DType>> wanted = types_of(signature, column);
  if (wanted.empty()) return {};
  std::vector<Named<DType>> names = {{"", wanted.front().value}};
  for (size_t i = 1; i < wanted.size(); ++i) {
    const int first = matching_columns(signature, names).front();
    if (types_of(signature, first)[i] != wanted[i]) names.push_back(wanted[i]);
  }
  return names;
}

}  // namespace tilewright
