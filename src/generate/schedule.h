// Turns a formula into vector calls on as few tiles as it can.
#pragma once

#include <string>
#include <vector>

#include "generate/formula.h"

namespace tilewright::generate {

/// A float of the tiling data: an attribute, or a term that the host works out from attributes.
struct Field {
  std::string name;
  int node = 0;
};

struct Statement {
  std::string code;
  std::string comment;  ///< The part of the formula that it completes, if any.
};

struct Schedule {
  std::vector<Statement> statements;
  int temporaries = 0;  ///< Named temp0, temp1...
  std::vector<Field> fields;
  std::vector<std::string> library_calls;  ///< Those that need the scratch space.
};

/// A tensor's or an attribute's name as a C++ variable, clear of macros and of generated names.
std::string variable_name(const std::string& name);

/// The output and each input that is no longer needed serve as temporaries before any other.
Schedule make_schedule(const Formula& formula);

}  // namespace tilewright::generate
