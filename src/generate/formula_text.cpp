// Writes the parts of a formula as text again.
#include <fmt/core.h>

#include "base/text.h"
#include "generate/formula.h"

namespace tilewright::generate {
namespace {

std::string with_point(const std::string& number) {
  return number.find_first_of(".e") == std::string::npos ? number + ".0" : number;
}

}  // namespace

std::string float_text(double value) {
  return with_point(fmt::format("{}", static_cast<float>(value)));
}

std::string double_text(double value) { return with_point(fmt::format("{}", value)); }

std::string to_text(const Formula& formula, int node, const Spelling& spell) {
  const Node& part = formula.nodes[node];
  const OpRow& row = row_of(part.op);
  const auto operand = [&](int index, int least) {
    const std::string text = to_text(formula, index, spell);
    return row_of(formula.nodes[index].op).precedence < least ? fmt::format("({})", text) : text;
  };
  std::string spelled = spell(part);
  if (const size_t slot = spelled.find("{}"); slot != std::string::npos) {
    std::vector<std::string> arguments;
    arguments.reserve(part.operands.size());
    for (const int index : part.operands) arguments.push_back(operand(index, 0));
    spelled.replace(slot, 2, join(arguments, ", "));
  }
  if (!spelled.empty()) return spelled;
  const std::string last = operand(part.operands.back(), row.precedence + 1);
  if (part.op == Op::Negate) return "-" + last;
  return fmt::format("{} {} {}", operand(part.operands[0], row.precedence), row.name, last);
}

std::string to_text(const Formula& formula, int node) {
  return to_text(formula, node, [](const Node& part) -> std::string {
    if (part.op == Op::Constant) return fmt::format("{}", part.value);
    if (part.operands.empty()) return part.name;
    if (row_of(part.op).is_operator()) return "";
    return std::string(part.op == Op::Call ? part.function->name : row_of(part.op).name) + "({})";
  });
}

}  // namespace tilewright::generate
