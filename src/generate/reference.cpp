// Writes a project's NumPy reference.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "generate/parts.h"
#include "generate/sensitivity.h"

namespace tilewright::generate {
namespace {

constexpr std::string_view kTemplate =
    R"py("""The NumPy reference of @Op@, for `tilewright check --reference`."""

@imports@
import numpy as np
@axis@


def reference(@parameters@):
    @steps@


@functions@
)py";

constexpr std::string_view kEvaluateExactly = R"py(def evaluate(function, *arguments):
    """In float32, as the kernel does before it rounds to the output's type."""
    with np.errstate(all="ignore"):
        return function(*(np.asarray(argument, np.float32) for argument in arguments)))py";

constexpr std::string_view kEvaluateWithCare = R"py(def evaluate(function, *arguments):
    """In float32, as the kernel does before it rounds to the output's type.

    Near a pole, a step or a cancellation, the last bit of one part decides the whole result, so
    two correct programs can differ. Such elements are masked, and are not compared.
    """
    exact = [np.asarray(argument, np.float32) for argument in arguments]
    wide = [argument.astype(np.float64) for argument in exact]
    with np.errstate(all="ignore"):
        result = function(*exact)
        others = [function(*wide)]
        @others@
        scale = min(1, 8 * np.max(np.abs(result), initial=0, where=np.isfinite(result)))
        allowed = 3e-5 * np.abs(result) + 3e-6 * scale
        settled = np.full(result.shape, True)
        for other in others:
            both_nan = np.isnan(other) & np.isnan(result)
            settled &= (np.abs(other - result) < allowed) | (other == result) | both_nan
        @by_type@
    return np.ma.masked_array(result, mask=~settled)
)py";

constexpr std::string_view kSum = R"py(def _sum(x, errors):
    """The order of adding decides the last bits. The next of `errors` stands for another order."""
    total = np.sum(x, _AXIS, np.float64, keepdims=True)
    if errors:
        size = np.sum(np.abs(x), _AXIS, keepdims=True).astype(np.float32)
        is_exact = (size < 2**24) & np.all(x == np.trunc(x), _AXIS, keepdims=True)
        total += np.where(is_exact, 0, next(errors) * size)
    return total.astype(x.dtype))py";

constexpr std::string_view kToIntegers = R"py(def _to_integers(values, dtype):
    """Toward zero to an int32, as far as that goes. An int8 keeps the low bits."""
    whole = np.nan_to_num(np.asarray(values, np.float64))
    return np.clip(whole, -(2**31), 2**31 - 1).astype(np.int32).astype(dtype))py";

constexpr std::string_view kPlainSum = R"py(def _sum(x):
    return np.sum(x, _AXIS, np.float64, keepdims=True).astype(x.dtype))py";

/// The Python functions that a node's call needs.
Lines definitions_for(const Node& node, bool moves_sums) {
  const std::string sum(moves_sums ? kSum : kPlainSum);
  const std::string errors = moves_sums ? ", errors" : "";
  switch (node.op) {
    case Op::Call:
      return {std::string(trim(node.function->numpy_definition))};
    case Op::Where:
      return {
          "def _where(condition, a, b):\n"
          "    return np.where(condition, a, b).astype(np.result_type(a, b, np.float32))"};
    case Op::Sum:
      return {sum};
    case Op::Mean:
      return {sum,
              fmt::format("def _mean(x{0}):\n    return _sum(x{0}) / x.dtype.type(x.shape[_AXIS])",
                          errors)};
    case Op::Max:
      return {"def _max(x):\n    return np.max(x, _AXIS, keepdims=True, initial=-np.inf)"};
    case Op::Min:
      return {"def _min(x):\n    return np.min(x, _AXIS, keepdims=True, initial=np.inf)"};
    default:
      return {};
  }
}

std::string evaluate_function(const Description& op, Sensitivity sensitivity) {
  const bool saturates = op.target.has_310b() && op.target.has(DType::Float16);
  const bool rounds_to_integers = op.target.has_integers() && op.schedule.integers.empty();
  if (!sensitivity.to_functions && !sensitivity.to_sums && !rounds_to_integers && !saturates)
    return std::string(kEvaluateExactly);
  Values values;
  values["others"] =
      only_if(sensitivity.to_functions,
              {"for i, argument in enumerate(wide):", "    for factor in (1 - 1e-6, 1 + 1e-6):",
               "        others.append(function(*wide[:i], argument * factor, *wide[i + 1 :]))"}) +
      only_if(sensitivity.to_sums,
              {"for error in (-1e-6, 1e-6):",
               "    others.append(function(*wide, itertools.cycle([error, error / 2, -error])))"});
  values["by_type"] =
      only_if(rounds_to_integers,
              {"if arguments[0].dtype.kind == \"i\":",
               "    settled &= np.isfinite(result)  # No integer is right after a division by 0.",
               "    result = _to_integers(result, arguments[0].dtype)",
               "    settled &= (_to_integers(others, result.dtype) == result).all(axis=0)"}) +
      only_if(
          saturates,
          {"if arguments[0].dtype == np.float16:  # The 310B has no infinity or NaN in float16.",
           "    settled &= np.abs(result) <= 65504"});
  return join(fill_lines(kEvaluateWithCare, values), "\n");
}

/// The formula, then the functions that it calls.
Lines formula_functions(const Formula& formula, const Lines& arguments, bool moves_sums) {
  Lines definitions;
  const auto spell = [&](const Node& node) -> std::string {
    if (node.op == Op::Constant) return double_text(node.value);
    if (node.operands.empty()) return node.name;
    if (row_of(node.op).is_operator()) return "";
    for (const std::string& text : definitions_for(node, moves_sums)) {
      if (!text.empty() && std::ranges::count(definitions, text) == 0) definitions.push_back(text);
    }
    if (moves_sums && node.adds_up())
      return fmt::format("_{}({{}}, _errors)", row_of(node.op).name);
    const std::string call = node.op == Op::Call ? std::string(node.function->numpy) + "({})"
                                                 : std::string(row_of(node.op).numpy);
    // A float64 of NumPy's would widen all that it touches, where one of Python's does not.
    return node.is_constant() ? "float(" + call + ")" : call;
  };
  const std::string text = to_text(formula, formula.root, spell);
  return Lines{fmt::format("def formula({}):\n    return {}",
                           join(arguments + only_if(moves_sums, {"_errors=None"}), ", "), text)} +
         definitions;
}

std::string integer_function(const Formula& formula) {
  const auto spell = [&](const Node& node) -> std::string {
    if (node.is_constant()) return std::to_string(static_cast<int64_t>(node.value));
    if (node.operands.empty()) return node.name;
    if (node.op == Op::Where) return "np.int32(np.where({}))";
    if (node.op == Op::Sum) return "np.sum({}, _AXIS, np.int32, keepdims=True)";
    if (node.op == Op::Max) return "np.max({}, _AXIS, keepdims=True, initial=-(2**31))";
    if (node.op == Op::Min) return "np.min({}, _AXIS, keepdims=True, initial=2**31 - 1)";
    if (node.op != Op::Call) return std::string(row_of(node.op).numpy);
    return node.function->name == "relu" ? "np.maximum({}, 0)"
                                         : std::string(node.function->numpy) + "({})";
  };
  return fmt::format("def _in_integers({}):\n    return {}", join(formula.inputs, ", "),
                     to_text(formula, formula.root, spell));
}

}  // namespace

std::string reference_source(const Description& op) {
  const Formula& formula = op.formula;
  Values values = op.names();
  Lines arguments = values["parameters"] = formula.inputs;
  for (const auto& [name, initial] : formula.scalars) {
    arguments.push_back(name);
    values["parameters"].push_back(fmt::format("{}={}", name, float_text(initial)));
  }

  const std::string inputs = join(formula.inputs, ", ");
  const bool in_integers = !op.schedule.integers.empty();
  const bool in_floats = op.target.has_floats() || !in_integers;
  const Sensitivity sensitivity = sensitivity_of(formula, op.target.has_integers() && !in_integers);
  const std::string exactly =
      fmt::format("return _in_integers({}).astype({}.dtype)",
                  join(each(formula.inputs, "{0}.astype(np.int32)"), ", "), formula.inputs[0]);
  values["steps"] =
      only_if(op.target.broadcast && formula.reduces(),
              each({inputs}, "{0} = np.broadcast_arrays({0})")) +
      only_if(in_integers && in_floats,
              {fmt::format("if {}.dtype.kind == \"i\":", formula.inputs[0]), "    " + exactly}) +
      Lines{in_floats ? fmt::format("return evaluate(formula, {})", join(arguments, ", "))
                      : exactly};

  const Lines functions =
      (in_integers ? Lines{integer_function(formula)} : Lines{}) +
      only_if(in_floats,
              formula_functions(formula, arguments, sensitivity.to_sums) +
                  only_if(op.target.has_integers() && !in_integers, {std::string(kToIntegers)}) +
                  Lines{evaluate_function(op, sensitivity)});
  const std::string text = join(functions, "\n\n\n");
  values["functions"] = {text};
  const Lines imports = only_if(sensitivity.to_sums && in_floats, {"import itertools"}) +
                        only_if(text.find("math.") != std::string::npos, {"import math"});
  values["imports"] = imports + only_if(!imports.empty(), {""});
  values["axis"] = only_if(formula.reduces(), {"", fmt::format("_AXIS = {}", op.target.axis)});
  return fill(kTemplate, values);
}

}  // namespace tilewright::generate
