// Reads the code that a compiler has made of a unit, before it optimises. By then constants have
// folded, templates have their types, and what nothing calls is gone.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/location.h"
#include "compile/device_code.h"

namespace tilewright::compile {

/// The operations of the user's own files that the device's compiler has a view on.
struct IntermediateCode {
  /// The conversions are those of casts, assignments and arguments. The device's compiler accepts
  /// one that an operator makes of its operand, as in `sum / count`.
  enum class Operation : uint8_t { UnsignedToFloat, FloatToUnsigned, OnDouble, Call };

  struct Statement {
    Operation operation;
    Location at;
    std::string callee;  ///< Its symbol.
  };

  std::vector<Statement> statements;
  std::set<std::pair<std::string, int>> lines;  ///< Those that have any code.
  NameSet own_functions;                        ///< The symbols whose code lies in those files.
};

/// From g++'s -fdump-tree-ssa-lineno-asmname-uid.
IntermediateCode read_gimple(std::string_view dump, const DeviceCode& code);

/// From a module of LLVM's, as text with debug information.
IntermediateCode read_llvm_module(std::string_view dump, const DeviceCode& code);

}  // namespace tilewright::compile
