// An elementwise formula, such as "y = x + value * a / b".
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "generate/functions.h"

namespace tilewright::generate {

enum class Op : uint8_t { Constant, Scalar, Input, Add, Subtract, Multiply, Divide, Negate, Call };

struct Node {
  Op op = Op::Constant;
  int left = -1;  ///< Indexes Formula::nodes. The only operand of Negate and Call.
  int right = -1;
  std::string name;  ///< Of a scalar or an input.
  double value = 0;  ///< Of a constant, or of a part that has only constants.
  const Function* function = nullptr;
  bool has_input = false;
  bool has_scalar = false;

  bool operator==(const Node&) const = default;
};

struct Scalar {
  std::string name;
  double initial = 1;  ///< The attribute's default.
};

struct Formula {
  std::string output;
  std::vector<std::string> inputs;  ///< In order of first use.
  std::vector<Scalar> scalars;
  /// Operands come before their users, equal parts are one node, and the result is the last.
  std::vector<Node> nodes;

  [[nodiscard]] int root() const { return static_cast<int>(nodes.size()) - 1; }
};

/// Each of `scalars` is NAME or NAME=DEFAULT. Throws BadInput, with a caret under the fault.
Formula parse_formula(std::string_view text, std::span<const std::string> scalars);

/// How a language writes a leaf, or the name of a call, which may open parentheses.
using Spelling = std::function<std::string(const Node&)>;

/// The shortest decimal that gives the same float, or double, always with a point or an exponent.
std::string float_text(double value);
std::string double_text(double value);

/// A node as an expression, with only the parentheses that keep its order of evaluation.
std::string to_text(const Formula& formula, int node, const Spelling& spell);

/// In the formula's own language.
std::string to_text(const Formula& formula, int node);

}  // namespace tilewright::generate
