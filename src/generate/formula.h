// A formula, such as "y = x + value * a / b" or "y = x / sum(x)".
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "generate/functions.h"

namespace tilewright::generate {

/// How many values a part of a formula has, in rising order.
enum class Extent : uint8_t {
  Scalar,   ///< One: it has no input tensor.
  Line,     ///< One for each line that is reduced.
  Element,  ///< One for each element.
};

struct Node {
  Op op = Op::Constant;
  /// Indexes of Formula::nodes. The first of Where is a comparison, and no other is.
  std::vector<int> operands;
  std::string name;  ///< Of a scalar or an input.
  double value = 0;  ///< Of a constant, or of a part that has only constants.
  const Function* function = nullptr;
  Extent extent = Extent::Scalar;
  bool has_scalar = false;
  int depth = 0;  ///< The most reductions on a path from it to an input, itself included.

  [[nodiscard]] bool is_constant() const { return extent == Extent::Scalar && !has_scalar; }
  [[nodiscard]] bool is_reduction() const { return row_of(op).form == Form::Reduction; }
  [[nodiscard]] bool adds_up() const { return op == Op::Sum || op == Op::Mean; }
  /// Whether the kernel needs the math library for it.
  [[nodiscard]] bool is_library_call() const {
    return op == Op::Power || (op == Op::Call && function->call == Call::Library);
  }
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
  std::vector<Node> nodes;  ///< Operands come before their users, and equal parts are one node.
  int root = 0;

  [[nodiscard]] bool reduces() const { return nodes[root].depth > 0; }
  /// Whether the reduced axis has size 1 in the output.
  [[nodiscard]] bool has_reduced_output() const { return nodes[root].extent == Extent::Line; }
  [[nodiscard]] bool has(Op op) const;
  /// The values that a node is computed from. A choice takes the two sides of its comparison, then
  /// its own two values.
  [[nodiscard]] std::vector<int> operands_of(int index) const;
  /// Of a node whose operands are all constants.
  [[nodiscard]] double constant_value(const Node& node) const;
};

/// Each of `scalars` is NAME or NAME=DEFAULT. Throws BadInput, with a caret under the fault.
Formula parse_formula(std::string_view text, std::span<const std::string> scalars);

/// How a language writes a node, with "{}" for its operands. Empty leaves an operator as it is.
using Spelling = std::function<std::string(const Node&)>;

/// The shortest decimal that gives the same float, or double, always with a point or an exponent.
std::string float_text(double value);
std::string double_text(double value);

/// A node as an expression, with only the parentheses that keep its order of evaluation.
std::string to_text(const Formula& formula, int node, const Spelling& spell);

/// In the formula's own language.
std::string to_text(const Formula& formula, int node);

}  // namespace tilewright::generate
