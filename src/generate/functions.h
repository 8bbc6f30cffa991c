// The operators and functions of a formula.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tilewright::generate {

// clang-format off
enum class Op : uint8_t {
  Constant, Scalar, Input,
  Add, Subtract, Multiply, Divide, Negate,
  Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual,
  Call, Maximum, Minimum, Power, Where,
  Sum, Mean, Max, Min,
};
// clang-format on

enum class Form : uint8_t { Leaf, Arithmetic, Comparison, Function, Reduction };

struct OpRow {
  Op op;
  Form form;
  std::string_view name;  ///< In a formula.
  int operands;
  int precedence;
  /// Its call or CMPMODE. For a reduction, the call that it repeats.
  std::string_view kernel = {};
  std::string_view numpy = {};  ///< These two have "{}" for the operands.
  std::string_view host = {};

  [[nodiscard]] bool is_operator() const {
    return form == Form::Arithmetic || form == Form::Comparison;
  }
};

std::span<const OpRow> all_ops();
const OpRow& row_of(Op op);

enum class Call : uint8_t {
  Basic,    ///< One instruction, which may work in place.
  Library,  ///< Needs scratch space, and a result apart from its operand.
  Square,
};

/// A function of one argument, which Op::Call calls.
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
