// Turns a formula into vector calls on as few tiles as it can.
#include "generate/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <set>
#include <utility>

#include "base/text.h"
#include "generate/buffers.h"
#include "generate/names.h"

namespace tilewright::generate {
namespace {

/// Whether int32 arithmetic, which wraps, gives the formula's own value.
bool is_exact_in_integers(const Formula& formula) {
  const std::set ops{Op::Input,   Op::Add,   Op::Subtract, Op::Multiply, Op::Negate, Op::Maximum,
                     Op::Minimum, Op::Where, Op::Sum,      Op::Max,      Op::Min};
  const std::set<std::string_view> calls{"abs", "relu", "square"};
  std::vector<bool> exact;
  for (int index = 0; index <= formula.root; ++index) {
    const Node& node = formula.nodes[index];
    const bool closed =
        node.op == Op::Call ? calls.contains(node.function->name) : ops.contains(node.op);
    exact.push_back(node.is_constant()
                        ? node.value == std::floor(node.value) && std::fabs(node.value) <= INT32_MAX
                        : closed && std::ranges::all_of(formula.operands_of(index),
                                                        [&](int one) { return exact[one]; }));
  }
  return exact.back();
}

/// The same comparison, with its sides changed over.
Op mirrored(Op op) {
  constexpr std::pair<Op, Op> kPairs[] = {{Op::Less, Op::Greater},
                                          {Op::LessEqual, Op::GreaterEqual}};
  for (const auto& [one, other] : kPairs) {
    if (op == one || op == other) return op == one ? other : one;
  }
  return op;
}

enum class Arithmetic : uint8_t { Float32, Int32 };

/// Writes one body, and adds what it needs to the schedule.
class Scheduler {
 public:
  Scheduler(const Formula& formula, const Target& target, Arithmetic arithmetic, Schedule& schedule)
      : formula_(formula),
        target_(target),
        arithmetic_(arithmetic),
        schedule_(schedule),
        buffers_(formula) {}

  /// The formula alone, from the inputs' tiles to the output's.
  Body elementwise() {
    output_ = variable_name(formula_.output);
    buffers_.start_pass({formula_.root});
    buffers_.offer_output(output_);
    compute(formula_.root);
    if (buffers_[formula_.root] != output_)
      emit("Muls", formula_.root, {output_, buffers_[formula_.root], literal(1)});
    return finished();
  }

  Body one_pass() {
    buffers_.start_pass({formula_.root});
    compute_and_store();
    return finished();
  }

  Body in_passes() {
    for (int depth = 1; depth <= node(formula_.root).depth; ++depth) reduce_in_pieces(depth);
    if (formula_.has_reduced_output()) {
      compute(formula_.root);
      say(fmt::format(
          "if (band.is_first_share()) {}_output_.StoreResults({}, results_of({}, band));",
          formula_.output, buffers_[formula_.root], layout_of(formula_.output)));
    } else {
      buffers_.start_pass({formula_.root});
      compute_lines_under(formula_.root);
      for_each_tile([&] { compute_and_store(); });
    }
    return finished();
  }

 private:
  [[nodiscard]] const Node& node(int index) const { return formula_.nodes[index]; }
  [[nodiscard]] bool is_tensor(int index) const { return node(index).extent != Extent::Scalar; }

  Body finished() {
    schedule_.temporaries = std::max(schedule_.temporaries, buffers_.temporaries());
    body_.lines = buffers_.lines();
    return body_;
  }

  // Passes.

  /// What is the same for each tile of a band is worked out before the loop.
  void compute_lines_under(int root) {
    std::set<int> needed{root};
    for (int index = root; index >= 0; --index) {
      if (!needed.contains(index)) continue;
      if (node(index).extent == Extent::Line) compute(index);
      if (node(index).extent != Extent::Element) continue;
      for (const int operand : formula_.operands_of(index)) needed.insert(operand);
    }
  }

  void for_each_tile(const std::function<void()>& work) {
    say("for (const tilewright::RowTile tile : band) {");
    Body loop;
    std::swap(loop.statements, body_.statements);
    work();
    if (body_.uses("count")) loop.statements.push_back({"  const uint32_t count = tile.count();"});
    for (const auto& [code, comment] : body_.statements)
      loop.statements.push_back({"  " + code, comment});
    body_.statements = std::move(loop.statements);
    say("}");
  }

  void reduce_in_pieces(int depth) {
    std::vector<int> reductions;
    for (int index = 0; index <= formula_.root; ++index) {
      if (node(index).is_reduction() && node(index).depth == depth) reductions.push_back(index);
    }
    buffers_.start_pass(reductions);
    for (const int index : reductions) compute_lines_under(node(index).operands[0]);
    for (const int index : reductions) {
      buffers_[index] = buffers_.take_line(row_of(node(index).op).name);
      reducer("Start", index, "band");
    }
    for_each_tile([&] {
      for (const int index : reductions) {
        const int operand = node(index).operands[0];
        compute(operand);
        reducer("Fold", index, buffers_[operand] + ", tile");
        buffers_.release(operand);
      }
    });
    for (const int index : reductions) {
      reducer("Finish", index, "band");
      if (node(index).op == Op::Mean) divide_by_length(index);
      body_.statements.back().comment = to_text(formula_, index);
    }
    say("");
  }

  [[nodiscard]] std::string layout_of(const std::string& tensor) const {
    return target_.broadcast ? "tiling_.strides." + variable_name(tensor) : "tiling_.plan";
  }

  void compute_and_store() {
    compute(formula_.root);
    say(fmt::format("{}_output_.Store({}, slice_of({}, tile), tile);", formula_.output,
                    buffers_[formula_.root], layout_of(formula_.output)));
  }

  // Operands.

  [[nodiscard]] std::string literal(double value) const {
    if (arithmetic_ == Arithmetic::Int32) return std::to_string(static_cast<int64_t>(value));
    return float_text(value) + "F";
  }

  /// A part without tensors, as a number that the device compiler takes.
  std::string scalar(int index, bool negated = false) {
    const Node& part = node(index);
    if (!part.has_scalar) return literal(negated ? -part.value : part.value);
    if (part.op == Op::Negate) return scalar(part.operands[0], !negated);
    std::vector<Field>& fields = schedule_.fields;
    auto found = std::ranges::find(fields, index, &Field::node);
    if (found == fields.end()) {
      const auto terms = std::ranges::count_if(
          fields, [&](const Field& field) { return node(field.node).op != Op::Scalar; });
      found = fields.insert(
          found,
          {part.op == Op::Scalar ? variable_name(part.name) : fmt::format("term{}", terms), index});
    }
    return fmt::format("{}tiling_.{}", negated ? "-" : "", found->name);
  }

  std::string repeated(int index) { return fmt::format("ops_.Repeat({}, tile)", buffers_[index]); }

  /// The operand in a buffer with as many values as `user` has.
  std::string tensor(int operand, int user) {
    if (node(operand).extent == node(user).extent) return buffers_[operand];
    std::string to = buffers_.borrow(user);
    if (is_tensor(operand)) {
      say(fmt::format("tilewright::Expand({}, {}, tile);", to, repeated(operand)));
    } else {
      emit("Duplicate", user, {to, scalar(operand)});
    }
    return to;
  }

  std::string tensor_or_scalar(int operand, int user) {
    return is_tensor(operand) ? tensor(operand, user) : scalar(operand);
  }

  // Statements.

  void say(std::string code) { body_.statements.push_back({std::move(code)}); }

  [[nodiscard]] std::string count_of(int user) const {
    return node(user).extent == Extent::Line ? "lines" : "count";
  }

  void emit(std::string_view call, int user, const std::vector<std::string>& arguments) {
    say(fmt::format("{}({}, {});", call, join(arguments, ", "), count_of(user)));
  }

  void reducer(std::string_view step, int index, const std::string& rest) {
    say(fmt::format("reducer_.{}<Op::{}>({}, {});", step, row_of(node(index).op).kernel,
                    buffers_[index], rest));
  }

  void compute(int index) {
    if (!is_tensor(index) || !buffers_[index].empty()) return;
    const Node& part = node(index);
    if (part.op == Op::Input) {
      buffers_[index] = variable_name(part.name);
      if (!output_.empty()) return;
      return say(fmt::format("{}_input_.Load({}, slice_of({}, tile), tile);", part.name,
                             buffers_[index], layout_of(part.name)));
    }
    for (const int operand : buffers_.operands_by_need(index)) compute(operand);
    if (part.is_reduction()) {
      reduce(index);
    } else if (part.is_library_call()) {
      buffers_[index] = library_call(index);
    } else if (part.op == Op::Where) {
      buffers_[index] = choice(index);
    } else {
      buffers_[index] = part.operands.size() == 1 ? unary(index) : binary(index);
    }
    body_.statements.back().comment = to_text(formula_, index);
  }

  void reduce(int index) {
    const int operand = node(index).operands[0];
    buffers_[index] = buffers_.take_line(row_of(node(index).op).name);
    reducer("Reduce", index, buffers_[operand] + ", tile");
    buffers_.release(operand);
    if (node(index).op == Op::Mean) divide_by_length(index);
  }

  /// Multiplying by a reciprocal would put the mean of equal values off by a last place.
  void divide_by_length(int index) {
    const std::string length = buffers_.borrow(index);
    emit("Duplicate", index, {length, "tiling_.line_length"});
    emit("Div", index, {buffers_[index], buffers_[index], length});
    buffers_.give_back(index);
  }

  std::string library_call(int index) {
    const Node& part = node(index);
    const std::string call(part.op == Op::Call ? part.function->kernel : row_of(part.op).kernel);
    std::vector<std::string> arguments;
    for (const int operand : part.operands) arguments.push_back(tensor_or_scalar(operand, index));
    std::string to = buffers_.take(index);
    buffers_.release_operands(index);
    arguments.insert(arguments.begin(), to);
    arguments.emplace_back("scratch");
    emit(call, index, arguments);
    if (std::ranges::count(schedule_.library_calls, call) == 0)
      schedule_.library_calls.push_back(call);
    return to;
  }

  /// Sets the mask where `left op right` holds. True if it is set where that fails instead.
  bool compare(Op op, int left, int right, int user) {
    if (!is_tensor(left)) {
      op = mirrored(op);
      std::swap(left, right);
    }
    // The chip's NE is false for a NaN, and int32 has only EQ.
    const bool in_integers = arithmetic_ == Arithmetic::Int32;
    const bool inverts =
        op == Op::NotEqual || (in_integers && (op == Op::Less || op == Op::Greater));
    std::string first = tensor(left, user);
    std::string second = tensor_or_scalar(right, user);
    const bool is_equality = op == Op::Equal || op == Op::NotEqual;
    bool with_tensor = is_tensor(right);
    if (in_integers && (with_tensor || !is_equality)) {
      // a >= b where the greater of the two, less a, is 0.
      const std::string difference = buffers_.borrow(user);
      if (!is_equality) {
        const std::string call = op == Op::GreaterEqual || op == Op::Less ? "Max" : "Min";
        emit(call + (with_tensor ? "" : "s"), user, {difference, first, second});
        second = difference;
      }
      emit("Sub", user, {difference, second, first});
      first = difference;
      second = literal(0);
      with_tensor = false;
    }
    say(fmt::format("{}(mask, {}, {}, CMPMODE::{}, WholeRepeats({}));",
                    with_tensor ? "Compare" : "CompareScalar", first, second,
                    row_of(in_integers || is_equality ? Op::Equal : op).kernel, count_of(user)));
    schedule_.compares = true;
    buffers_.release(right);
    buffers_.release(left);
    buffers_.give_back(user);
    return inverts;
  }

  std::string choice(int index) {
    std::vector<int> operands = formula_.operands_of(index);
    if (compare(node(node(index).operands[0]).op, operands[0], operands[1], index))
      std::swap(operands[2], operands[3]);
    const bool in_integers = arithmetic_ == Arithmetic::Int32;
    const std::string chosen = tensor(operands[2], index);
    const std::string other =
        in_integers ? tensor(operands[3], index) : tensor_or_scalar(operands[3], index);
    buffers_.release(operands[3]);
    buffers_.release(operands[2]);
    buffers_.give_back(index);
    std::string to = buffers_.take(index);
    if (in_integers) {
      emit("SelectIntegers", index, {to, "mask", chosen, other});
    } else {
      emit("Select", index,
           {to, "mask", chosen, other,
            is_tensor(operands[3]) ? "SELMODE::VSEL_TENSOR_TENSOR_MODE"
                                   : "SELMODE::VSEL_TENSOR_SCALAR_MODE"});
    }
    return to;
  }

  std::string unary(int index) {
    const Node& part = node(index);
    const std::string from = buffers_[part.operands[0]];
    if (arithmetic_ == Arithmetic::Int32 && part.op == Op::Call && part.function->name == "abs") {
      const std::string negated = buffers_.borrow(index);  // Abs takes no int32.
      emit("Muls", index, {negated, from, literal(-1)});
      std::string to = buffers_.take_over_operands(index);
      emit("Max", index, {to, from, negated});
      return to;
    }
    std::string to = buffers_.take_over_operands(index);
    if (part.op == Op::Negate) {
      emit("Muls", index, {to, from, literal(-1)});
    } else if (part.function->call == Call::Square) {
      emit("Mul", index, {to, from, from});
    } else {
      emit(part.function->kernel, index, {to, from});
    }
    return to;
  }

  std::string binary(int index) {
    const Node& part = node(index);
    const int left = part.operands[0];
    const int right = part.operands[1];
    const std::string_view call = row_of(part.op).kernel;
    if (is_tensor(left) && is_tensor(right) && node(left).extent != node(right).extent) {
      const auto operand = [&](int one) {
        return node(one).extent == Extent::Line ? repeated(one) : buffers_[one];
      };
      std::string to = buffers_.take_over_operands(index);
      say(fmt::format("Apply<Op::{}>({}, {}, {}, tile);", call, to, operand(left), operand(right)));
      return to;
    }
    // No call divides by a scalar, and multiplying by a reciprocal is exact only for a power of
    // two.
    const bool takes_scalar = part.op != Op::Divide || is_power_of_two(right);
    if (takes_scalar && is_tensor(left) != is_tensor(right)) return with_scalar(index);
    const std::string first = tensor(left, index);
    const std::string second = tensor(right, index);
    std::string to = buffers_.take_over_operands(index);
    emit(call, index, {to, first, second});
    return to;
  }

  [[nodiscard]] bool is_power_of_two(int index) const {
    int exponent = 0;
    return node(index).is_constant() &&
           std::fabs(std::frexp(node(index).value, &exponent)) == 0.5 && std::abs(exponent) < 100;
  }

  std::string with_scalar(int index) {
    const Node& part = node(index);
    const bool tensor_first = is_tensor(part.operands[0]);
    const int other = part.operands[tensor_first ? 1 : 0];
    std::string from = buffers_[part.operands[tensor_first ? 0 : 1]];
    std::string to = buffers_.take_over_operands(index);
    if (part.op == Op::Divide) {
      emit("Muls", index, {to, from, literal(1 / node(other).value)});
    } else if (part.op != Op::Subtract) {
      emit(fmt::format("{}s", row_of(part.op).kernel), index, {to, from, scalar(other)});
    } else {
      if (!tensor_first) emit("Muls", index, {to, std::exchange(from, to), literal(-1)});
      emit("Adds", index, {to, from, scalar(other, tensor_first)});
    }
    return to;
  }

  const Formula& formula_;
  const Target& target_;
  Arithmetic arithmetic_;
  Schedule& schedule_;
  std::string output_;  ///< Empty unless the output has a tile in the wide type.
  Buffers buffers_;
  Body body_;
};

}  // namespace

bool Body::uses(std::string_view name) const {
  return std::ranges::any_of(statements, [&](const Statement& statement) {
    const std::string& code = statement.code;
    for (size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1)) {
      const bool starts = at == 0 || (!is_name_character(code[at - 1]) && code[at - 1] != '.');
      if (starts && !is_name_character(code[at + name.size()])) return true;
    }
    return false;
  });
}

size_t Schedule::lines() const {
  return std::max({floats.one_pass.lines.size(), floats.in_passes.lines.size(),
                   integers.one_pass.lines.size(), integers.in_passes.lines.size()});
}

bool uses_rows(const Formula& formula, const Target& target) {
  return formula.reduces() || target.broadcast;
}

Schedule make_schedule(const Formula& formula, const Target& target) {
  Schedule schedule;
  const auto bodies_in = [&](Arithmetic arithmetic) {
    const auto scheduler = [&] { return Scheduler(formula, target, arithmetic, schedule); };
    Bodies bodies;
    if (!formula.has_reduced_output())
      bodies.one_pass =
          uses_rows(formula, target) ? scheduler().one_pass() : scheduler().elementwise();
    if (formula.reduces()) bodies.in_passes = scheduler().in_passes();
    return bodies;
  };
  if (target.has_integers() && is_exact_in_integers(formula))
    schedule.integers = bodies_in(Arithmetic::Int32);
  if (target.has_floats() || schedule.integers.empty())
    schedule.floats = bodies_in(Arithmetic::Float32);
  return schedule;
}

}  // namespace tilewright::generate
