// Turns a formula into vector calls on as few tiles as it can.
#include "generate/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace tilewright::generate {
namespace {

constexpr std::string_view kGeneratedNames[] = {"count", "scratch", "plan"};

bool is_numbered(std::string_view name, std::string_view stem) {
  return name.starts_with(stem) && name.size() > stem.size() &&
         name.find_first_not_of("0123456789", stem.size()) == std::string_view::npos;
}

class Scheduler {
 public:
  explicit Scheduler(const Formula& formula)
      : formula_(formula),
        output_(variable_name(formula.output)),
        place_(formula.nodes.size()),
        uses_(formula.nodes.size()),
        need_(formula.nodes.size()),
        free_{output_} {
    for (size_t index = 0; index < formula.nodes.size(); ++index) {
      const Node& node = formula.nodes[index];
      if (node.op == Op::Input) place_[index] = variable_name(node.name);
      if (node.left < 0 || !node.has_input) continue;
      ++uses_[node.left];
      if (node.right >= 0) ++uses_[node.right];
      const int left = need_[node.left];
      const int right = node.right >= 0 ? need_[node.right] : 0;
      need_[index] = left == right ? left + 1 : std::max(left, right);
    }
  }

  Schedule run() {
    const int root = formula_.root();
    compute(root);
    if (place_[root] != output_) emit("Muls", {output_, place_[root], "1.0F"});
    return schedule_;
  }

 private:
  [[nodiscard]] bool is_tensor(int node) const {
    return node >= 0 && formula_.nodes[node].has_input;
  }

  void emit(std::string_view call, const std::vector<std::string>& arguments) {
    schedule_.statements.push_back({fmt::format("{}({}, count);", call, join(arguments, ", "))});
  }

  /// The output is the first choice for the result, and the last for anything else.
  std::string take_free(int user) {
    auto found = std::ranges::find(free_, output_);
    if (user != formula_.root() || found == free_.end()) {
      found = std::ranges::find_if(free_, [&](const std::string& name) { return name != output_; });
    }
    if (found == free_.end() && !keeps_output_free()) found = free_.begin();
    if (found == free_.end()) return fmt::format("temp{}", schedule_.temporaries++);
    std::string name = *found;
    free_.erase(found);
    return name;
  }

  /// A last call that cannot work in place needs the output free.
  [[nodiscard]] bool keeps_output_free() const {
    const Node& root = formula_.nodes[formula_.root()];
    return root.op == Op::Call && root.function->call == Call::Library;
  }

  void release(int node) {
    if (is_tensor(node) && --uses_[node] == 0) free_.insert(free_.begin(), place_[node]);
  }

  /// For a call that may write over an operand.
  std::string destination(int index) {
    release(formula_.nodes[index].right);
    release(formula_.nodes[index].left);
    return take_free(index);
  }

  /// A part without tensors, as a float that the device compiler takes.
  std::string scalar(int index, bool negated = false) {
    const Node& node = formula_.nodes[index];
    if (!node.has_scalar) return float_text(negated ? -node.value : node.value) + "F";
    if (node.op == Op::Negate) return scalar(node.left, !negated);
    auto found = std::ranges::find(schedule_.fields, index, &Field::node);
    if (found == schedule_.fields.end()) {
      const std::string name =
          node.op == Op::Scalar ? variable_name(node.name) : fmt::format("term{}", terms_++);
      found = schedule_.fields.insert(found, {name, index});
    }
    return fmt::format("{}tiling_.{}", negated ? "-" : "", found->name);
  }

  [[nodiscard]] bool is_power_of_two(int index) const {
    const Node& node = formula_.nodes[index];
    int exponent = 0;
    return !node.has_scalar && std::fabs(std::frexp(node.value, &exponent)) == 0.5 &&
           std::abs(exponent) < 100;
  }

  void compute(int index) {
    const Node& node = formula_.nodes[index];
    if (!place_[index].empty()) return;
    // The operand that needs more tiles goes first, while more are free.
    std::pair order(node.left, node.right);
    if (node.right >= 0 && need_[node.right] > need_[node.left])
      std::swap(order.first, order.second);
    if (is_tensor(order.first)) compute(order.first);
    if (is_tensor(order.second)) compute(order.second);

    if (node.right < 0) {
      place_[index] = unary(index);
    } else if (is_tensor(node.left) && is_tensor(node.right)) {
      constexpr std::string_view kCalls[] = {"Add", "Sub", "Mul", "Div"};
      place_[index] = destination(index);
      emit(kCalls[static_cast<int>(node.op) - static_cast<int>(Op::Add)],
           {place_[index], place_[node.left], place_[node.right]});
    } else {
      place_[index] = node.op == Op::Divide ? quotient(index) : with_scalar(index);
    }
    schedule_.statements.back().comment = to_text(formula_, index);
  }

  std::string unary(int index) {
    const Node& node = formula_.nodes[index];
    const std::string from = place_[node.left];
    if (node.op == Op::Call && node.function->call == Call::Library) {
      std::string to = take_free(index);
      release(node.left);
      const std::string call(node.function->kernel);
      emit(call, {to, from, "scratch"});
      if (std::ranges::count(schedule_.library_calls, call) == 0) {
        schedule_.library_calls.push_back(call);
      }
      return to;
    }
    std::string to = destination(index);
    if (node.op == Op::Negate) {
      emit("Muls", {to, from, "-1.0F"});
    } else if (node.function->call == Call::Square) {
      emit("Mul", {to, from, from});
    } else {
      emit(node.function->kernel, {to, from});
    }
    return to;
  }

  std::string with_scalar(int index) {
    const Node& node = formula_.nodes[index];
    const bool tensor_first = is_tensor(node.left);
    const int other = tensor_first ? node.right : node.left;
    std::string from = place_[tensor_first ? node.left : node.right];
    std::string to = destination(index);
    if (node.op == Op::Subtract && !tensor_first) {
      emit("Muls", {to, from, "-1.0F"});
      from = to;
    }
    emit(node.op == Op::Multiply ? "Muls" : "Adds",
         {to, from, scalar(other, node.op == Op::Subtract && tensor_first)});
    return to;
  }

  /// No call divides by a scalar, and multiplying by a reciprocal is exact only for a power of two.
  std::string quotient(int index) {
    const Node& node = formula_.nodes[index];
    const bool tensor_first = is_tensor(node.left);
    const int tensor = tensor_first ? node.left : node.right;
    if (tensor_first && is_power_of_two(node.right)) {
      std::string to = destination(index);
      emit("Muls", {to, place_[tensor], float_text(1 / formula_.nodes[node.right].value) + "F"});
      return to;
    }
    const std::string filled = take_free(index);
    emit("Duplicate", {filled, scalar(tensor_first ? node.right : node.left)});
    release(tensor);
    free_.insert(free_.begin(), filled);
    std::string to = take_free(index);
    emit("Div",
         {to, tensor_first ? place_[tensor] : filled, tensor_first ? filled : place_[tensor]});
    return to;
  }

  const Formula& formula_;
  std::string output_;
  std::vector<std::string> place_;  ///< The tile that holds each node.
  std::vector<int> uses_;           ///< That are still to come.
  std::vector<int> need_;           ///< The tiles that it takes to compute each node.
  std::vector<std::string> free_;   ///< The most recently freed first.
  int terms_ = 0;
  Schedule schedule_;
};

}  // namespace

std::string variable_name(const std::string& name) {
  const bool clashes = name != lower_case(name) || std::ranges::count(kGeneratedNames, name) > 0 ||
                       is_numbered(name, "temp") || is_numbered(name, "term");
  return clashes ? name + "_" : name;  // No name of the user's ends so.
}

Schedule make_schedule(const Formula& formula) { return Scheduler(formula).run(); }

}  // namespace tilewright::generate
