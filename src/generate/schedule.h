// Turns a formula into vector calls on as few tiles as it can.
#pragma once

#include <string>
#include <vector>

#include "generate/formula.h"
#include "generate/target.h"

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

/// The statements of one function of the kernel. Empty if the kernel has no such function.
struct Body {
  std::vector<Statement> statements;
  std::vector<std::string> lines;  ///< Its buffers with a value for each line.

  [[nodiscard]] bool empty() const { return statements.empty(); }
  [[nodiscard]] bool uses(std::string_view name) const;
};

/// The formula in one arithmetic.
struct Bodies {
  Body one_pass;   ///< On one tile. With a reduction, the tile holds whole lines.
  Body in_passes;  ///< On a band whose lines come in pieces: a pass for each depth of reduction.

  [[nodiscard]] bool empty() const { return one_pass.empty() && in_passes.empty(); }
  [[nodiscard]] bool uses(std::string_view name) const {
    return one_pass.uses(name) || in_passes.uses(name);
  }
};

struct Schedule {
  Bodies floats;        ///< In float32.
  Bodies integers;      ///< In int32, for a formula that is exact there.
  int temporaries = 0;  ///< Named temp0, temp1...
  std::vector<Field> fields;
  std::vector<std::string> library_calls;  ///< Those that need the scratch space.
  bool compares = false;

  [[nodiscard]] size_t lines() const;
  [[nodiscard]] bool has_two_types() const { return !floats.empty() && !integers.empty(); }
};

/// Whether the kernel takes its tiles from a RowPlan. If so, its bodies load and store as well.
bool uses_rows(const Formula& formula, const Target& target);

/// Each input that is no longer needed serves as a temporary before any other. So does the output
/// of a kernel that does not use rows.
Schedule make_schedule(const Formula& formula, const Target& target);

}  // namespace tilewright::generate
