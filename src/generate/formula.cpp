// Parses a formula, and writes its parts as text again.
#include "generate/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "generate/names.h"
#include "io/number.h"

namespace tilewright::generate {
namespace {

constexpr int kDeepestNesting = 32;
constexpr size_t kMostNodes = 256;
constexpr size_t kLongestFormula = 4096;
/// A core has eight events for its input queues, and each buffer takes one.
constexpr size_t kMostInputs = 8;

/// Other spellings of a call, and calls that stand for arithmetic.
constexpr std::string_view kShorthands[] = {"ln", "neg", "reciprocal", "rsqrt"};

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(all_functions(), name, &Function::name);
  return found == all_functions().end() ? nullptr : &*found;
}

bool is_function(std::string_view name) {
  return find_function(name) != nullptr || std::ranges::count(kShorthands, name) > 0;
}

bool fits_float(double value) { return std::fabs(value) <= std::numeric_limits<float>::max(); }

Prose not_finite() {
  return tr("this constant is not a finite float32", "这个常量不是有限的 float32 值");
}

Scalar parse_scalar(const std::string& text) {
  const size_t equals = text.find('=');
  Scalar scalar{std::string(trim(text.substr(0, equals)))};
  Prose objection = objection_to(scalar.name);
  if (is_function(scalar.name)) objection = tr("that is the name of a function", "这是函数的名称");
  if (equals != std::string::npos)
    scalar.initial = parse_real("--scalar NAME=DEFAULT", text.substr(equals + 1));
  if (!fits_float(scalar.initial))
    objection = tr("the default is not a finite float32", "默认值不是有限的 float32 值");
  if (!objection.empty())
    throw BadInput(tr("bad --scalar '{}': {}", "--scalar“{}”有误：{}", text, objection));
  return scalar;
}

class Parser {
 public:
  Parser(std::string_view text, std::span<const std::string> scalars) : text_(text) {
    for (const std::string& scalar : scalars) {
      formula_.scalars.push_back(parse_scalar(scalar));
      const std::string& name = formula_.scalars.back().name;
      if (std::ranges::count(formula_.scalars, name, &Scalar::name) > 1) {
        throw BadInput(tr("--scalar {} is given twice", "--scalar {} 给出了两次", name));
      }
    }
  }

  Formula parse() {
    if (text_.size() > kLongestFormula) {
      refuse(kLongestFormula,
             tr("it is longer than {} characters", "长度超过 {} 个字符", kLongestFormula));
    }
    parse_output();
    const size_t start = skip();
    sum(0);
    if (skip() < text_.size()) {
      refuse(at_, text_[at_] == ')' ? tr("this ')' closes nothing", "这个“)”没有对应的“(”")
                                    : tr("expected + - * or /", "此处应为 + - * 或 /"));
    }
    if (formula_.inputs.empty())
      refuse(start, tr("it needs at least one input tensor", "至少需要一个输入张量"));
    for (const Scalar& scalar : formula_.scalars) {
      if (std::ranges::count(formula_.nodes, scalar.name, &Node::name) == 0) {
        throw BadInput(
            tr("the formula does not use --scalar {}", "公式没有用到 --scalar {}", scalar.name));
      }
    }
    return formula_;
  }

 private:
  /// All before the fault is ASCII, so a byte is a column.
  [[noreturn]] void refuse(size_t at, const Prose& cause) const {
    constexpr size_t kContext = 60;
    const size_t start = at > kContext ? at - kContext : 0;
    size_t end = std::min(text_.size(), at + kContext);
    while (end > at && end < text_.size() && (text_[end] & 0xC0) == 0x80) --end;
    std::string line =
        fmt::format("{}{}{}", start > 0 ? "..." : "", text_.substr(start, end - start),
                    end < text_.size() ? "..." : "");
    std::ranges::replace_if(
        line, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
    const std::string indent(at - start + (start > 0 ? 3 : 0), ' ');
    throw BadInput(
        tr("bad formula: {}\n  {}\n  {}^", "公式有误：{}\n  {}\n  {}^", cause, line, indent));
  }

  size_t skip() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_;
  }

  bool take(char c) {
    if (skip() == text_.size() || text_[at_] != c) return false;
    ++at_;
    return true;
  }

  std::string word() {
    const size_t start = skip();
    while (at_ < text_.size() && is_name_character(text_[at_])) ++at_;
    return std::string(text_.substr(start, at_ - start));
  }

  [[nodiscard]] bool is_scalar(const std::string& name) const {
    return std::ranges::count(formula_.scalars, name, &Scalar::name) > 0;
  }

  void check_tensor_name(const std::string& name, size_t at) const {
    if (const Prose objection = objection_to(name); !objection.empty()) refuse(at, objection);
    if (is_function(name))
      refuse(at, tr("'{0}' is a function: write {0}(x)", "“{0}”是函数：请写成 {0}(x)", name));
    std::vector<std::string> others = formula_.inputs;
    others.push_back(formula_.output);
    for (const std::string& other : others) {
      // They would share one DTYPE_ macro.
      if (lower_case(other) != lower_case(name)) continue;
      refuse(at, other == name ? tr("the output cannot be an input too", "输出不能同时是输入")
                               : tr("'{}' and '{}' differ only in case", "“{}”和“{}”只有大小写不同",
                                    other, name));
    }
  }

  void parse_output() {
    const size_t start = skip();
    const std::string name = word();
    if (name.empty() || !take('=')) {
      refuse(at_, tr("it starts with the output's name and '=', as in 'y = a + b'",
                     "公式须以输出的名称和“=”开头，如“y = a + b”"));
    }
    check_tensor_name(name, start);
    if (is_scalar(name))
      refuse(start, tr("the output cannot be a --scalar", "输出不能是 --scalar"));
    formula_.output = name;
  }

  [[nodiscard]] double fold(const Node& node) const {
    const double left = formula_.nodes[node.left].value;
    if (node.op == Op::Negate) return -left;
    if (node.op == Op::Call) return node.function->value(left);
    const double right = formula_.nodes[node.right].value;
    if (node.op == Op::Add) return left + right;
    if (node.op == Op::Subtract) return left - right;
    return node.op == Op::Multiply ? left * right : left / right;
  }

  int add(Node node, size_t at) {
    std::vector<Node>& nodes = formula_.nodes;
    for (const int operand : {node.left, node.right}) {
      if (operand < 0) continue;
      node.has_input = node.has_input || nodes[operand].has_input;
      node.has_scalar = node.has_scalar || nodes[operand].has_scalar;
    }
    if (node.left >= 0 && !node.has_input && !node.has_scalar) node.value = fold(node);
    if (!fits_float(node.value)) refuse(at, not_finite());
    const auto found = std::ranges::find(nodes, node);
    if (found != nodes.end()) return static_cast<int>(found - nodes.begin());
    if (nodes.size() == kMostNodes)
      refuse(at, tr("it has more than {} terms", "项数超过 {}", kMostNodes));
    nodes.push_back(node);
    return formula_.root();
  }

  int sum(int depth) {
    int left = product(depth);
    while (take('+') || take('-')) {
      const size_t at = at_ - 1;
      left = add({text_[at] == '+' ? Op::Add : Op::Subtract, left, product(depth)}, at);
    }
    return left;
  }

  int product(int depth) {
    int left = factor(depth);
    while (true) {
      const std::string_view rest = text_.substr(skip());
      if (rest.starts_with("**") || rest.starts_with('^')) {
        refuse(at_, tr("there are no powers: write x * x, square(x) or exp(p * log(x))",
                       "不支持乘方：请写成 x * x、square(x) 或 exp(p * log(x))"));
      }
      if (!take('*') && !take('/')) return left;
      const size_t at = at_ - 1;
      left = add({text_[at] == '*' ? Op::Multiply : Op::Divide, left, factor(depth)}, at);
    }
  }

  int factor(int depth) {
    const size_t at = skip();
    if (depth > kDeepestNesting) {
      refuse(at, tr("it is nested more than {} deep", "嵌套超过 {} 层", kDeepestNesting));
    }
    if (take('-')) return add({Op::Negate, factor(depth + 1)}, at);
    if (take('+')) return factor(depth + 1);
    if (take('(')) return enclosed(depth);
    if (text_.substr(at, 1).find_first_of("0123456789.") == 0) return number();
    const std::string name = word();
    if (name.empty()) refuse(at, tr("expected a name, a number or '('", "此处应为名称、数字或“(”"));
    return take('(') ? call(name, at, depth) : variable(name, at);
  }

  int enclosed(int depth) {
    const size_t opening = at_ - 1;
    const int inner = sum(depth + 1);
    if (take(')')) return inner;
    if (at_ == text_.size()) refuse(opening, tr("this '(' is never closed", "这个“(”没有闭合"));
    refuse(at_, text_[at_] == ',' ? tr("a function takes one argument", "函数只接受一个参数")
                                  : tr("expected + - * / or ')'", "此处应为 + - * / 或“)”"));
  }

  int number() {
    const size_t at = at_;
    Node node{Op::Constant};
    const auto [end, error] = std::from_chars(&text_[at], text_.data() + text_.size(), node.value);
    if (error == std::errc::invalid_argument) refuse(at, tr("expected a number", "此处应为数字"));
    if (error != std::errc()) refuse(at, not_finite());
    at_ = end - text_.data();
    return add(node, at);
  }

  int call(const std::string& name, size_t at, int depth) {
    if (!is_function(name)) {
      std::vector<std::string> known(std::begin(kShorthands), std::end(kShorthands));
      for (const Function& function : all_functions()) known.emplace_back(function.name);
      std::ranges::sort(known);
      refuse(at, unknown_name(tr("function", "函数"), name, known));
    }
    int operand = enclosed(depth);
    if (name == "neg") return add({Op::Negate, operand}, at);
    if (name != "reciprocal") {
      const Function* function = find_function(name == "ln"      ? "log"
                                               : name == "rsqrt" ? "sqrt"
                                                                 : name);
      operand = add({.op = Op::Call, .left = operand, .function = function}, at);
    }
    if (name != "reciprocal" && name != "rsqrt") return operand;
    // The device's Reciprocal and Rsqrt are only estimates, so these divide.
    return add({Op::Divide, add({.op = Op::Constant, .value = 1}, at), operand}, at);
  }

  int variable(const std::string& name, size_t at) {
    if (is_scalar(name)) return add({.op = Op::Scalar, .name = name, .has_scalar = true}, at);
    if (std::ranges::count(formula_.inputs, name) == 0) {
      check_tensor_name(name, at);
      if (formula_.inputs.size() == kMostInputs) {
        refuse(at, tr("it has more than {} input tensors", "输入张量超过 {} 个", kMostInputs));
      }
      formula_.inputs.push_back(name);
    }
    return add({.op = Op::Input, .name = name, .has_input = true}, at);
  }

  std::string_view text_;
  size_t at_ = 0;
  Formula formula_;
};

std::string with_point(const std::string& number) {
  return number.find_first_of(".e") == std::string::npos ? number + ".0" : number;
}

int precedence(Op op) {
  if (op == Op::Add || op == Op::Subtract) return 1;
  if (op == Op::Multiply || op == Op::Divide) return 2;
  return op == Op::Negate ? 3 : 4;
}

}  // namespace

Formula parse_formula(std::string_view text, std::span<const std::string> scalars) {
  return Parser(text, scalars).parse();
}

std::string float_text(double value) {
  return with_point(fmt::format("{}", static_cast<float>(value)));
}

std::string double_text(double value) { return with_point(fmt::format("{}", value)); }

std::string to_text(const Formula& formula, int node, const Spelling& spell) {
  const Node& part = formula.nodes[node];
  const int own = precedence(part.op);
  const auto operand = [&](int index, int least) {
    const std::string text = to_text(formula, index, spell);
    return precedence(formula.nodes[index].op) < least ? fmt::format("({})", text) : text;
  };
  if (part.left < 0) return spell(part);
  if (part.op == Op::Call) {
    const std::string name = spell(part);
    const std::string closing(1 + std::ranges::count(name, '('), ')');
    return fmt::format("{}({}{}", name, operand(part.left, 0), closing);
  }
  if (part.op == Op::Negate) return fmt::format("-{}", operand(part.left, own + 1));
  const char sign = "+-*/"[static_cast<int>(part.op) - static_cast<int>(Op::Add)];
  return fmt::format("{} {} {}", operand(part.left, own), sign, operand(part.right, own + 1));
}

std::string to_text(const Formula& formula, int node) {
  return to_text(formula, node, [](const Node& part) {
    if (part.op == Op::Constant) return fmt::format("{}", part.value);
    return part.op == Op::Call ? std::string(part.function->name) : part.name;
  });
}

}  // namespace tilewright::generate
