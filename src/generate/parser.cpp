// Parses a formula.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "generate/formula.h"
#include "generate/names.h"
#include "io/number.h"

namespace tilewright::generate {
namespace {

constexpr int kDeepestNesting = 32;
constexpr size_t kMostNodes = 256;
constexpr size_t kLongestFormula = 4096;
/// A core has eight events for its input queues, and each buffer takes one.
constexpr size_t kMostInputs = 8;

/// Up to this, a whole exponent becomes multiplications, which every chip has.
constexpr double kLargestMultipliedPower = 16;

/// Other spellings of a call, and calls that stand for arithmetic.
constexpr std::string_view kShorthands[] = {"ln", "neg", "reciprocal", "rsqrt"};

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(all_functions(), name, &Function::name);
  return found == all_functions().end() ? nullptr : &*found;
}

/// `sum`, `where` and the like. Unlike a function's name, theirs may also be an input's.
const OpRow* find_named_op(std::string_view name) {
  const auto found = std::ranges::find(all_ops(), name, &OpRow::name);
  return found == all_ops().end() ? nullptr : &*found;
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
    formula_.root = expression(0);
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

  int add(Node node, size_t at) {
    std::vector<Node>& nodes = formula_.nodes;
    for (const int operand : node.operands) {
      node.extent = std::max(node.extent, nodes[operand].extent);
      node.has_scalar = node.has_scalar || nodes[operand].has_scalar;
      node.depth = std::max(node.depth, nodes[operand].depth);
    }
    if (node.is_reduction()) {
      node.extent = Extent::Line;
      ++node.depth;
    }
    if (!node.operands.empty() && node.is_constant()) node.value = formula_.constant_value(node);
    if (!fits_float(node.value)) refuse(at, not_finite());
    const auto found = std::ranges::find(nodes, node);
    if (found != nodes.end()) return static_cast<int>(found - nodes.begin());
    if (nodes.size() == kMostNodes) {
      refuse(at, tr("it has more than {} terms", "项数超过 {}", kMostNodes));
    }
    nodes.push_back(std::move(node));
    return static_cast<int>(nodes.size()) - 1;
  }

  int constant(double value, size_t at) { return add({.op = Op::Constant, .value = value}, at); }

  /// The longest comparison's sign that comes next, or null.
  const OpRow* take_comparison() {
    const std::string_view rest = text_.substr(skip());
    const OpRow* found = nullptr;
    for (const OpRow& row : all_ops()) {
      if (row.form != Form::Comparison || !rest.starts_with(row.name)) continue;
      if (found == nullptr || row.name.size() > found->name.size()) found = &row;
    }
    if (found != nullptr) at_ += found->name.size();
    return found;
  }

  /// A sum, or a comparison of two.
  int comparison(int depth) {
    const int left = sum(depth);
    const size_t at = skip();
    const OpRow* sign = take_comparison();
    if (sign == nullptr) return left;
    const int compared = add({sign->op, {left, sum(depth)}}, at);
    if (const size_t second = skip(); take_comparison() != nullptr) {
      refuse(second, tr("comparisons do not chain: write (a < b) * (b < c)",
                        "比较不能连写：请写成 (a < b) * (b < c)"));
    }
    return compared;
  }

  [[nodiscard]] bool is_comparison(int node) const {
    return row_of(formula_.nodes[node].op).form == Form::Comparison;
  }

  /// As a number, a comparison is 1 or 0.
  int expression(int depth) {
    const size_t at = skip();
    const int node = comparison(depth);
    return is_comparison(node) ? add({Op::Where, {node, constant(1, at), constant(0, at)}}, at)
                               : node;
  }

  /// As a condition, a number is true unless it is 0.
  int condition(int depth) {
    const size_t at = skip();
    const int node = comparison(depth);
    return is_comparison(node) ? node : add({Op::NotEqual, {node, constant(0, at)}}, at);
  }

  int sum(int depth) {
    int left = product(depth);
    while (take('+') || take('-')) {
      const size_t at = at_ - 1;
      left = add({text_[at] == '+' ? Op::Add : Op::Subtract, {left, product(depth)}}, at);
    }
    return left;
  }

  int product(int depth) {
    int left = factor(depth);
    while (take('*') || take('/')) {
      const size_t at = at_ - 1;
      left = add({text_[at] == '*' ? Op::Multiply : Op::Divide, {left, factor(depth)}}, at);
    }
    return left;
  }

  int factor(int depth) {
    const size_t at = skip();
    if (depth > kDeepestNesting) {
      refuse(at, tr("it is nested more than {} deep", "嵌套超过 {} 层", kDeepestNesting));
    }
    if (take('-')) return add({Op::Negate, {factor(depth + 1)}}, at);
    if (take('+')) return factor(depth + 1);
    const int base = primary(depth);
    const size_t sign = skip();
    if (take('^'))
      refuse(sign, tr("write a power as x ** p or pow(x, p)", "乘方请写成 x ** p 或 pow(x, p)"));
    if (!text_.substr(sign).starts_with("**")) return base;
    at_ += 2;
    return power(base, factor(depth + 1), sign);
  }

  int primary(int depth) {
    const size_t at = skip();
    if (take('(')) {
      const int inner = expression(depth + 1);
      close(at);
      return inner;
    }
    if (text_.substr(at, 1).find_first_of("0123456789.") == 0) return number();
    const std::string name = word();
    if (name.empty()) refuse(at, tr("expected a name, a number or '('", "此处应为名称、数字或“(”"));
    return take('(') ? call(name, at, depth) : variable(name, at);
  }

  void close(size_t opening) {
    if (take(')')) return;
    if (at_ == text_.size()) refuse(opening, tr("this '(' is never closed", "这个“(”没有闭合"));
    refuse(at_, tr("expected + - * / or ')'", "此处应为 + - * / 或“)”"));
  }

  /// What follows the '(' of a call.
  std::vector<int> arguments(const std::string& name, int count, int depth) {
    const size_t opening = at_ - 1;
    Prose rule = tr("{} takes {}", "{} 接受 {}", name, count_of(count, "argument", "个参数"));
    if (name == "sum" || name == "mean" || name == "max" || name == "min")
      rule += tr(", which it reduces over --axis", "，并沿 --axis 对其归约");
    if (name == "max" || name == "min")
      rule += tr("; for two values, write {}imum(a, b)", "；比较两个值请写 {}imum(a, b)", name);
    std::vector<int> nodes{name == "where" ? condition(depth + 1) : expression(depth + 1)};
    while (take(',')) {
      if (std::ssize(nodes) == count) refuse(at_ - 1, rule);
      nodes.push_back(expression(depth + 1));
    }
    close(opening);
    if (std::ssize(nodes) < count) refuse(at_ - 1, rule);
    return nodes;
  }

  /// By squaring.
  int multiplied(int base, int exponent, size_t at) {
    if (exponent == 1) return base;
    const int half = multiplied(base, exponent / 2, at);
    const int square =
        add({.op = Op::Call, .operands = {half}, .function = find_function("square")}, at);
    return exponent % 2 == 0 ? square : add({Op::Multiply, {square, base}}, at);
  }

  int power(int base, int exponent, size_t at) {
    const double value = formula_.nodes[exponent].value;
    const double size = std::fabs(value);
    const bool is_simple =
        size == 0.5 || (size >= 1 && size <= kLargestMultipliedPower && size == std::floor(size));
    if (!formula_.nodes[exponent].is_constant() || !is_simple)
      return add({Op::Power, {base, exponent}}, at);
    const int raised =
        size == 0.5
            ? add({.op = Op::Call, .operands = {base}, .function = find_function("sqrt")}, at)
            : multiplied(base, static_cast<int>(size), at);
    return value > 0 ? raised : add({Op::Divide, {constant(1, at), raised}}, at);
  }

  int named_op(const OpRow& row, size_t at, int depth) {
    const std::vector<int> operands = arguments(std::string(row.name), row.operands, depth);
    if (row.op == Op::Power) return power(operands[0], operands[1], at);
    if (row.form == Form::Reduction) {
      const Extent extent = formula_.nodes[operands[0]].extent;
      if (extent == Extent::Line) return operands[0];  // Its axis has size 1 already.
      if (extent == Extent::Scalar)
        refuse(at, tr("{} needs a tensor to reduce", "{} 需要一个可归约的张量", row.name));
    }
    return add({row.op, operands}, at);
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
    if (const OpRow* row = find_named_op(name)) return named_op(*row, at, depth);
    if (!is_function(name)) {
      std::vector<std::string> known(std::begin(kShorthands), std::end(kShorthands));
      for (const Function& function : all_functions()) known.emplace_back(function.name);
      for (const OpRow& row : all_ops()) {
        if (!row.is_operator() && !row.name.empty()) known.emplace_back(row.name);
      }
      std::ranges::sort(known);
      refuse(at, unknown_name(tr("function", "函数"), name, known));
    }
    int operand = arguments(name, 1, depth)[0];
    if (name == "neg") return add({Op::Negate, {operand}}, at);
    if (name != "reciprocal") {
      const Function* function = find_function(name == "ln"      ? "log"
                                               : name == "rsqrt" ? "sqrt"
                                                                 : name);
      operand = add({.op = Op::Call, .operands = {operand}, .function = function}, at);
    }
    if (name != "reciprocal" && name != "rsqrt") return operand;
    // The device's Reciprocal and Rsqrt are only estimates, so these divide.
    return add({Op::Divide, {constant(1, at), operand}}, at);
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
    return add({.op = Op::Input, .name = name, .extent = Extent::Element}, at);
  }

  std::string_view text_;
  size_t at_ = 0;
  Formula formula_;
};

}  // namespace

Formula parse_formula(std::string_view text, std::span<const std::string> scalars) {
  return Parser(text, scalars).parse();
}

}  // namespace tilewright::generate
