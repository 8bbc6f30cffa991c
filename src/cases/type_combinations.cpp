// Chooses among the combinations of types that an operator declares.
#include "cases/type_combinations.h"

#include <algorithm>

namespace tilewright {
namespace {

/// The inputs' types, then the outputs'.
std::vector<Named<DType>> types_of(const Signature& signature, int combination) {
  std::vector<Named<DType>> types;
  for (const auto* side : {&signature.inputs, &signature.outputs}) {
    for (const Parameter& parameter : *side) {
      types.push_back({parameter.name, parameter.dtypes.at(combination)});
    }
  }
  return types;
}

/// Whether an unnamed type picks this type combination.
bool picks(const Signature& signature, DType type, int combination) {
  for (int other = 0; other < signature.combinations; ++other) {
    if (dtype_of(signature, other) == type) return dtype_of(signature, combination) == type;
  }
  return std::ranges::count(types_of(signature, combination), type, &Named<DType>::value) > 0;
}

bool matches(const Signature& signature, std::span<const Named<DType>> dtypes, int combination) {
  const std::vector<Named<DType>> types = types_of(signature, combination);
  bool any_unnamed = false;
  bool picked = false;
  for (const Named<DType>& wanted : dtypes) {
    if (wanted.name.empty()) {
      any_unnamed = true;
      picked = picked || picks(signature, wanted.value, combination);
    } else if (std::ranges::count(types, wanted) == 0) {
      return false;
    }
  }
  return picked || !any_unnamed;
}

/// Of two type combinations with the same inputs, the usual one keeps the first input's type.
bool is_preferred(const Signature& signature, int combination, int other) {
  const auto keeps = [&](int one) {
    return !signature.outputs.empty() &&
           signature.outputs.front().dtypes[one] == dtype_of(signature, one);
  };
  return keeps(combination) && !keeps(other) && same_inputs(signature, combination, other);
}

}  // namespace

DType dtype_of(const Signature& signature, int combination) {
  const auto& side = signature.inputs.empty() ? signature.outputs : signature.inputs;
  return side.empty() ? DType::None : side.front().dtypes.at(combination);
}

bool same_inputs(const Signature& signature, int combination, int other) {
  return std::ranges::all_of(signature.inputs, [&](const Parameter& input) {
    return input.dtypes[combination] == input.dtypes[other];
  });
}

std::vector<int> matching_combinations(const Signature& signature,
                                       std::span<const Named<DType>> dtypes) {
  std::vector<int> combinations;
  for (int combination = 0; combination < signature.combinations; ++combination) {
    const auto same = [&](int other) {
      return types_of(signature, other) == types_of(signature, combination);
    };
    if (matches(signature, dtypes, combination) && std::ranges::none_of(combinations, same)) {
      const auto yields = [&](int other) { return is_preferred(signature, combination, other); };
      combinations.insert(std::ranges::find_if(combinations, yields), combination);
    }
  }
  return combinations;
}

std::vector<Named<DType>> dtypes_naming(const Signature& signature, int combination) {
  const std::vector<Named<DType>> wanted = types_of(signature, combination);
  if (wanted.empty()) return {};
  std::vector<Named<DType>> names = {{"", wanted.front().value}};
  for (size_t i = 1; i < wanted.size(); ++i) {
    const int first = matching_combinations(signature, names).front();
    if (types_of(signature, first)[i] != wanted[i]) names.push_back(wanted[i]);
  }
  return names;
}

}  // namespace tilewright
