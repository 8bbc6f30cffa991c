// What can be asked of a formula.
#include "generate/formula.h"

#include <algorithm>
#include <cmath>

namespace tilewright::generate {

bool Formula::has(Op op) const { return std::ranges::count(nodes, op, &Node::op) > 0; }

std::vector<int> Formula::operands_of(int index) const {
  const std::vector<int>& own = nodes[index].operands;
  if (nodes[index].op != Op::Where) return own;
  return {nodes[own[0]].operands[0], nodes[own[0]].operands[1], own[1], own[2]};
}

double Formula::constant_value(const Node& node) const {
  const double first = nodes[node.operands.front()].value;
  const double last = nodes[node.operands.back()].value;
  switch (node.op) {
    case Op::Add:
      return first + last;
    case Op::Subtract:
      return first - last;
    case Op::Multiply:
      return first * last;
    case Op::Divide:
      return first / last;
    case Op::Negate:
      return -first;
    case Op::Less:
      return first < last ? 1 : 0;
    case Op::LessEqual:
      return first <= last ? 1 : 0;
    case Op::Greater:
      return first > last ? 1 : 0;
    case Op::GreaterEqual:
      return first >= last ? 1 : 0;
    case Op::Equal:
      return first == last ? 1 : 0;
    case Op::NotEqual:
      return first != last ? 1 : 0;
    case Op::Maximum:
      return std::max(first, last);
    case Op::Minimum:
      return std::min(first, last);
    case Op::Power:
      return std::pow(first, last);
    case Op::Where:
      return first != 0 ? nodes[node.operands[1]].value : last;
    default:
      return node.function->value(first);
  }
}

}  // namespace tilewright::generate
