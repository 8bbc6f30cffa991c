// Whether a formula can magnify the last bits in which two correct programs differ.
#include "generate/sensitivity.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace tilewright::generate {
namespace {

bool calls_one_of(const Node& node, std::initializer_list<std::string_view> names) {
  return node.op == Op::Call && std::ranges::count(names, node.function->name) > 0;
}

/// For each node, whether it is never negative. An attribute is taken to keep its default's sign.
std::vector<bool> never_negative(const Formula& formula) {
  std::vector<bool> known;
  const auto is_known = [&](int operand) -> bool { return known[operand]; };
  for (const Node& node : formula.nodes) {
    if (node.is_constant()) {
      known.push_back(node.value >= 0);
    } else if (node.op == Op::Scalar) {
      known.push_back(std::ranges::find(formula.scalars, node.name, &Scalar::name)->initial >= 0);
    } else {
      const bool keeps_sign = node.is_reduction() || node.op == Op::Add ||
                              node.op == Op::Multiply || node.op == Op::Divide;
      known.push_back(
          calls_one_of(node, {"abs", "sqrt", "exp", "relu", "square", "sigmoid", "cosh"}) ||
          (node.op == Op::Multiply && node.operands[0] == node.operands[1]) ||
          (keeps_sign && std::ranges::all_of(node.operands, is_known)));
    }
  }
  return known;
}

/// Whether the node's relative error is about that of its operands.
bool keeps_errors_small(const Node& node, bool is_never_negative) {
  if (node.op == Op::Add || node.adds_up()) return is_never_negative;
  const auto ops = {Op::Multiply, Op::Divide, Op::Negate, Op::Maximum,
                    Op::Minimum,  Op::Where,  Op::Max,    Op::Min};
  return std::ranges::count(ops, node.op) > 0 ||
         calls_one_of(node, {"abs", "sqrt", "relu", "square", "tanh", "atan", "erf"});
}

/// Whether two correct programs may round the node's own step differently, sums apart.
bool is_inexact(const Node& node) {
  // The host and NumPy work out terms without tensors in different precisions.
  const bool term =
      node.extent == Extent::Scalar && !node.operands.empty() && node.op != Op::Negate;
  return term || node.op == Op::Power || (node.op == Op::Call && !node.function->exact);
}

}  // namespace

Sensitivity sensitivity_of(const Formula& formula, bool rounds_to_integers) {
  const std::vector<bool> positive = never_negative(formula);
  const auto magnifies = [&](const auto& is_source) {
    std::vector<bool> inexact;
    for (int index = 0; index <= formula.root; ++index) {
      const Node& node = formula.nodes[index];
      const bool fed =
          std::ranges::any_of(node.operands, [&](int one) -> bool { return inexact[one]; });
      // Terms of both signs leave a sum few correct bits. `check` allows for that in a result.
      const bool cancels = is_source(node) && node.adds_up() && index != formula.root;
      if ((fed || cancels) && node.extent != Extent::Scalar &&
          !keeps_errors_small(node, positive[index]))
        return true;
      inexact.push_back(fed || is_source(node));
    }
    return rounds_to_integers && inexact.back();
  };
  return {magnifies(is_inexact), magnifies([](const Node& node) { return node.adds_up(); })};
}

}  // namespace tilewright::generate
