// The functions that a formula may call.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tilewright::generate {

enum class Call : uint8_t {
  Basic,    ///< One instruction, which may work in place.
  Library,  ///< Needs scratch space, and a result apart from its operand.
  Square,
};

struct Function {
  std::string_view name;
  Call call;
  std::string_view kernel;  ///< Its name in Ascend C.
  std::string_view numpy;
  std::string_view host;  ///< In C++, on a double.
  double (*value)(double);
  bool exact;  ///< Every correct implementation gives the same bits.
  /// For one that the language lacks, the definition that a generated file needs.
  std::string_view numpy_definition = {};
  std::string_view host_definition = {};
};

std::span<const Function> all_functions();

}  // namespace tilewright::generate
