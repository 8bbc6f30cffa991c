// Reads constants out of C++ and Python source, without running either.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/tensor.h"
#include "compile/tokens.h"

namespace tilewright::contract {

struct Literal {
  enum class Is : uint8_t {
    Unknown,
    Number,
    Word,  ///< A string, or a name that nothing defines, without its namespaces.
    List,
    AclTensor,  ///< Its items are its values, its shape and its type.
  };

  Is is = Is::Unknown;
  double number = 0;
  std::string word;
  std::vector<Literal> items;

  /// Item `index`, or an unknown one.
  [[nodiscard]] const Literal& operator[](size_t index) const;
  /// Of a list of whole numbers.
  [[nodiscard]] std::optional<Shape> whole_numbers() const;
  /// As --attr takes it.
  [[nodiscard]] std::optional<std::string> text() const;
};

/// `expression` is a part of `file`, in which its names are looked up, backwards from there.
/// A call of one argument, such as a cast, is that argument, and any other is a list.
Literal evaluate(compile::Tokens file, compile::Tokens expression);

}  // namespace tilewright::contract
