// Finds the literal cases in C++ tests and examples.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "contract/examples.h"
#include "contract/literals.h"

namespace tilewright::contract {
namespace {

using compile::Tokens;

constexpr size_t kMostCallsOfFile = 256;

class CppReader {
 public:
  CppReader(std::string_view text, const Signature& signature)
      : tokens_(compile::tokenize(text)), signature_(signature) {}

  std::vector<Example> read() {
    for (size_t at = 1; at + 2 < tokens_.size() && examples_.size() < kMostCallsOfFile; ++at) {
      const std::string_view name = tokens_[at].text;
      if (name == "TilingContextPara" && tokens_[at + 1] != "::")
        read_parameters(tokens_[at + 1] == "(" ? at : at + 1);
      if (name == "TilingContextFaker") read_faker(at);
      if (name.starts_with("aclnn") && name.ends_with("GetWorkspaceSize")) read_aclnn_call(at);
      if (name == "AddInputTensorDesc" || name == "AddOutputTensorDesc") read_description(at);
      if (name == "return") described_ = std::nullopt;
    }
    return std::move(examples_);
  }

 private:
  [[nodiscard]] Literal argument(size_t call, size_t index) const {
    const std::vector<Tokens> arguments = compile::arguments_of(tokens_, call);
    return index < arguments.size() ? evaluate(tokens_, arguments[index]) : Literal{};
  }

  Example& begin(size_t at) { return examples_.emplace_back(Example{{"", tokens_[at].line}}); }

  /// Whether the test from here on expects a refusal.
  [[nodiscard]] bool must_fail(size_t at) const {
    for (; at < tokens_.size() && !tokens_[at].text.starts_with("TEST"); ++at) {
      if (tokens_[at] == "GRAPH_FAILED" || tokens_[at] == "EXPECT_FALSE") return true;
    }
    return false;
  }

  /// Pairs of a name and a value, in the order of the declaration.
  void add_attributes(Example& example, const Literal& pairs) const {
    for (size_t i = 0; i < std::min(pairs.items.size(), signature_.attributes.size()); ++i) {
      const bool known =
          std::ranges::count(signature_.attributes, pairs[i][0].word, &Attribute::name) > 0;
      if (const auto text = pairs[i][1].text())
        example.attributes[known ? pairs[i][0].word : signature_.attributes[i].name] = *text;
    }
  }

  /// The parameter of each of `count` tensors. A list takes those that the others leave.
  [[nodiscard]] std::vector<size_t> parameters_of(bool output, size_t count,
                                                  const Literal& instances) const {
    const std::vector<Parameter>& side = output ? signature_.outputs : signature_.inputs;
    const auto lists =
        std::max<int64_t>(std::ranges::count(side, Presence::Dynamic, &Parameter::presence), 1);
    const int64_t length =
        1 + std::max<int64_t>(static_cast<int64_t>(count) - std::ssize(side), 0) / lists;
    const Shape stated = instances.whole_numbers().value_or(Shape{});
    std::vector<size_t> parameters;
    for (size_t i = 0; i < side.size(); ++i) {
      const int64_t own = stated.size() == side.size()            ? stated[i]
                          : side[i].presence == Presence::Dynamic ? length
                                                                  : 1;
      parameters.insert(parameters.end(), std::clamp<int64_t>(own, 0, static_cast<int64_t>(count)),
                        i);
    }
    parameters.resize(count, side.size());
    return parameters;
  }

  /// TilingContextPara(name, inputs, outputs[, attributes][, instances of inputs, of outputs], ...)
  void read_parameters(size_t call) {
    if (argument(call, 0).word != signature_.name || must_fail(call)) return;
    Example& example = begin(call);
    const Literal fourth = argument(call, 3);
    const bool has_attributes = fourth.is == Literal::Is::List &&
                                (fourth.items.empty() || fourth[0].is == Literal::Is::List);
    if (has_attributes) add_attributes(example, fourth);
    for (const bool output : {false, true}) {
      const Literal tensors = argument(call, output ? 2 : 1);
      const size_t instances = (has_attributes ? 4 : 3) + (output ? 1 : 0);
      // The compile info that comes last is a list of numbers too.
      const bool stated =
          compile::arguments_of(tokens_, call).size() > (has_attributes ? 6U : 5U) &&
          tokens_of(call, instances).front() != "&";
      const std::vector<size_t> parameters = parameters_of(
          output, tensors.items.size(), stated ? argument(call, instances) : Literal{});
      for (size_t i = 0; i < parameters.size(); ++i) {
        const Literal& tensor = tensors[i];
        const Literal values = tensor[4].is == Literal::Is::Number
                                   ? Literal{Literal::Is::List, 0, "", {tensor[4]}}
                                   : tensor[4];
        example.add(signature_, output, parameters[i], tensor[0][0].whole_numbers(), tensor[1].word,
                    values.whole_numbers().value_or(Shape{}));
      }
    }
  }

  [[nodiscard]] Tokens tokens_of(size_t call, size_t index) const {
    return compile::arguments_of(tokens_, call)[index];
  }

  /// TilingContextFaker().InputShapes({&x}).NodeInputTd(0, type, ...).NodeAttrs({...}) and so on.
  void read_faker(size_t start) {
    if (must_fail(start)) return;
    std::map<std::string_view, Literal> calls;
    std::map<std::pair<bool, double>, std::string> types;
    for (size_t at = start; at < tokens_.size() && tokens_[at] != ";"; ++at) {
      if (tokens_[at - 1] != ".") continue;
      const bool output = tokens_[at] == "NodeOutputTd";
      if (output || tokens_[at] == "NodeInputTd")
        types[{output, argument(at, 0).number}] = argument(at, 1).word;
      calls[tokens_[at].text] = argument(at, 0);
    }
    Example& example = begin(start);
    add_attributes(example, calls["NodeAttrs"]);
    for (const bool output : {false, true}) {
      const Literal& shapes = calls[output ? "OutputShapes" : "InputShapes"];
      const std::vector<size_t> parameters =
          parameters_of(output, shapes.items.size(), output ? Literal{} : calls["IrInstanceNum"]);
      for (size_t i = 0; i < parameters.size(); ++i) {
        example.add(signature_, output, parameters[i], shapes[i][0].whole_numbers(),
                    types[{output, static_cast<double>(i)}]);
      }
    }
  }

  void add_argument(Example& example, bool output, size_t parameter, const Literal& value) const {
    if (value.is == Literal::Is::AclTensor) {
      example.add(signature_, output, parameter, value[1].whole_numbers(), value[2].word,
                  value[0].whole_numbers().value_or(Shape{}));
    } else if (const auto numbers = value.whole_numbers()) {
      example.add(signature_, output, parameter, Shape{std::ssize(*numbers)}, "int64", *numbers);
    } else {
      for (const Literal& item : value.items) add_argument(example, output, parameter, item);
    }
  }

  /// aclnnNameGetWorkspaceSize(inputs, attributes, outputs, &size, &executor)
  void read_aclnn_call(size_t call) {
    std::vector<Literal> values;
    for (const Tokens tokens : compile::arguments_of(tokens_, call))
      values.push_back(evaluate(tokens_, tokens));
    if (values.size() < 3) return;
    values.resize(values.size() - 2);
    std::vector<size_t> outputs;
    for (size_t i = 0; i < signature_.outputs.size(); ++i) {
      if (std::ranges::count(signature_.inputs, signature_.outputs[i].name, &Parameter::name) == 0)
        outputs.push_back(i);
    }
    Example& example = begin(call);
    const size_t inputs = signature_.inputs.size();
    const bool whole = values.size() == inputs + signature_.attributes.size() + outputs.size();
    example.exact = whole && tokens_[call].text == "aclnn" + signature_.name + "GetWorkspaceSize";
    if (!whole)
      std::erase_if(values,
                    [](const Literal& value) { return value.is != Literal::Is::AclTensor; });
    if (values.size() <= outputs.size()) return;
    const size_t first_output = values.size() - outputs.size();
    for (size_t i = 0; i < values.size(); ++i) {
      if (i >= first_output || i < inputs) {
        add_argument(example, i >= first_output, i >= first_output ? outputs[i - first_output] : i,
                     values[i]);
      } else if (const auto text = values[i].text(); whole && text) {
        example.attributes[signature_.attributes[i - inputs].name] = *text;
      }
    }
  }

  /// description.AddInputTensorDesc(type, rank, shape.data(), format), once for each tensor.
  void read_description(size_t call) {
    if (tokens_[call - 1] != ".") return;
    if (!described_) {
      described_ = {0, 0};
      Example& example = begin(call);
      example.exact = false;
      for (size_t at = call; at + 3 < tokens_.size() && tokens_[at] != "return"; ++at)
        read_member(example, at);
      for (size_t at = call; at > 1 && tokens_[at] != "OperatorDesc"; --at)
        read_member(example, at);
    }
    const bool output = tokens_[call] == "AddOutputTensorDesc";
    examples_.back().add(signature_, output, (output ? described_->second : described_->first)++,
                         argument(call, 2).whole_numbers(), argument(call, 0).word);
  }

  /// description.name = value;
  void read_member(Example& example, size_t at) const {
    if (tokens_[at - 1] != "." || tokens_[at + 1] != "=") return;
    const auto end = std::find(tokens_.begin() + static_cast<int64_t>(at), tokens_.end(), ";");
    const auto text =
        evaluate(tokens_, Tokens(tokens_.begin() + static_cast<int64_t>(at) + 2, end)).text();
    for (const Attribute& attribute : signature_.attributes) {
      std::string plain = lower_case(attribute.name);
      std::string member = lower_case(tokens_[at].text);
      std::erase(plain, '_');
      std::erase(member, '_');
      if (text && plain == member) example.attributes[attribute.name] = *text;
    }
  }

  std::vector<compile::Token> tokens_;
  const Signature& signature_;
  std::vector<Example> examples_;
  std::optional<std::pair<size_t, size_t>> described_;  ///< The inputs and the outputs so far.
};

}  // namespace

std::vector<Example> examples_in_cpp(std::string_view text, const Signature& signature) {
  return CppReader(text, signature).read();
}

}  // namespace tilewright::contract
