// The values of variables that a kernel declares without one. They are 0, unless a check asks for
// another value to see whether the result depends on it. compile/unset_variables.h adds the calls.
#pragma once

#include <cstddef>
#include <type_traits>

#include "tilewright_abi/narrow_float.h"
#include "tilewright_abi/types.h"

namespace tilewright::entry {

struct UnsetVariable {
  const char* name;
  Site declared;
  Site first_read;
};

/// A kernel's library exports it as `tilewright_unset`.
struct UnsetTable {
  int* changed;  ///< The variables numbered below this do not start as 0.
  int count;
  const UnsetVariable* variables;
};

inline int changed_variables = 0;

template <class T>
constexpr bool is_number = std::is_arithmetic_v<T> || std::is_same_v<T, abi::NarrowFloat<5>> ||
                           std::is_same_v<T, abi::NarrowFloat<8>> ||
                           (std::is_convertible_v<T, double> && !std::is_class_v<T> &&
                            !std::is_enum_v<T>);

/// It is small, since a large count or size could fault where the device's leftover would not.
template <class T>
constexpr T unset(int number) {
  if constexpr (is_number<T>) {
    return static_cast<T>(number < changed_variables ? 37 : 0);
  } else {
    return T();
  }
}

template <class T>
constexpr void leave_unset(T& variable, int number) {
  if constexpr (std::is_array_v<T>) {
    for (auto& element : variable) leave_unset(element, number);
  } else if constexpr (is_number<T>) {
    variable = unset<T>(number);
  }
}

}  // namespace tilewright::entry
