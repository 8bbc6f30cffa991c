// Turns settings into cases of one operator.
#include "cases/case_maker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "cases/attribute.h"
#include "cases/shapes.h"
#include "cases/type_combinations.h"
#include "cases/verdict.h"
#include "io/tensor_file.h"

namespace tilewright {
namespace {

constexpr size_t kMostAttributeSets = 4096;
constexpr int kMostSweptLetters = 16;  // Each adds its own lines to a sweep.

template <class T>
std::vector<std::string> names_of(const std::vector<T>& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const T& item : list) names.push_back(item.name);
  return names;
}

void require_name(const Prose& what, const std::string& name,
                  const std::vector<std::string>& known) {
  if (!name.empty() && std::ranges::count(known, name) == 0) {
    throw BadInput(unknown_name(what, name, known));
  }
}

template <class T>
std::optional<T> lookup(const std::map<std::string, T>& map, const std::string& name) {
  const auto found = map.find(name);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

/// "float16 or float32".
Prose types_text(const Parameter& parameter, std::span<const int> combinations) {
  std::vector<Prose> names;
  for (const int combination : combinations) {
    const Prose name = verbatim(name_of(parameter.dtypes[combination]));
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return join(names, tr(" or ", " 或 "));
}

bool uses_bfloat16(const Signature& signature, int combination) {
  const auto uses = [&](const Parameter& p) { return p.dtypes[combination] == DType::BFloat16; };
  return std::ranges::any_of(signature.inputs, uses) ||
         std::ranges::any_of(signature.outputs, uses);
}

}  // namespace

/// The work of the constructor.
class CaseMaker::Builder {
 public:
  Builder(CaseMaker& maker, std::vector<Named<Tensor>> tensors)
      : maker_(maker),
        settings_(maker.settings_),
        signature_(maker.signature_),
        tensors_(std::move(tensors)),
        paths_(tensors_.size()) {}

  void build() {
    check_names();
    for (const auto& [name, path] : settings_.input_files) {
      tensors_.push_back({name, read_tensor(path)});
      paths_.push_back(path);
    }
    choose_platform();
    choose_combinations();
    shapes_ = decide_shapes(settings_, signature_, tensors_);
    maker_.has_shapes_ = shapes_.stated;
    make_slots();
    for (const Attribute& attribute : signature_.attributes) add_attribute(attribute);
    check_dims();
  }

 private:
  void check_names() const {
    const std::vector<std::string> inputs = names_of(signature_.inputs);
    std::vector<std::string> all = inputs;
    for (const Parameter& output : signature_.outputs) all.push_back(output.name);
    for (const auto& entry : tensors_) require_name(tr("input", "输入"), entry.name, inputs);
    for (const auto& entry : settings_.input_files)
      require_name(tr("input", "输入"), entry.name, inputs);
    for (const auto& entry : settings_.ranges)
      require_name(tr("input", "输入"), entry.first, inputs);
    for (const auto& entry : settings_.fills) require_name(tr("tensor", "张量"), entry.first, all);
    for (const auto& entry : settings_.dtypes) require_name(tr("tensor", "张量"), entry.name, all);
    for (const auto& entry : settings_.shapes) require_name(tr("tensor", "张量"), entry.name, all);
    for (const auto& entry : settings_.declared_shapes) {
      require_name(tr("tensor in tilewright.toml,", "张量（见 tilewright.toml）"), entry.name, all);
    }
    for (const auto& entry : settings_.attributes) {
      require_name(tr("attribute", "属性"), entry.first, names_of(signature_.attributes));
    }
  }

  void choose_platform() {
    const Soc* soc =
        settings_.soc.empty() ? default_soc(signature_.families) : &find_soc(settings_.soc);
    if (soc == nullptr) {
      throw NoVerdict(Reason::NotModelled,
                      tr("{} declares only chips that are not modelled ({}); give --soc to run it "
                         "as on another",
                         "{} 声明的芯片都尚未建模（{}）；可用 --soc 按其他芯片运行",
                         signature_.name, join(signature_.families, ", ")));
    }
    if (!soc->runs()) {
      throw NoVerdict(Reason::NotModelled,
                      tr("{} is modelled for planning only", "{} 的模型仅用于切分规划", soc->name));
    }
    maker_.platform_ = {std::string(soc->name), settings_.cores, settings_.ub_bytes};
  }

  [[nodiscard]] const Parameter& parameter_named(const std::string& name) const {
    const auto input = std::ranges::find(signature_.inputs, name, &Parameter::name);
    if (input != signature_.inputs.end()) return *input;
    return *std::ranges::find(signature_.outputs, name, &Parameter::name);
  }

  [[noreturn]] void refuse_dtypes() const {
    std::vector<Prose> wanted;
    for (const auto& [name, type] : settings_.dtypes) {
      wanted.push_back(
          verbatim(fmt::format("{}{}{}", name, name.empty() ? "" : "=", name_of(type))));
    }
    std::vector<Prose> declared;
    for (const auto* side : {&signature_.inputs, &signature_.outputs}) {
      for (const Parameter& parameter : *side) {
        declared.push_back(tr("{} is {}", "{} 为 {}", parameter.name,
                              types_text(parameter, matching_combinations(signature_, {}))));
      }
    }
    throw BadInput(tr("{} does not declare the type {}: {}", "{} 没有声明数据类型 {}：{}",
                      signature_.name, join(wanted, tr(" with ", " 与 ")),
                      join(declared, tr("; ", "；"))));
  }

  /// The types of given tensors come before the settings file's default, but not before a flag.
  void choose_combinations() {
    const bool asked = settings_.flags.contains("--dtype");
    const std::vector<int> preferred = matching_combinations(signature_, settings_.dtypes);
    if (preferred.empty()) refuse_dtypes();
    std::vector<int> combinations = asked ? preferred : matching_combinations(signature_, {});
    for (size_t i = 0; i < tensors_.size(); ++i) {
      const DType type = tensors_[i].value.dtype;
      if (type == DType::None) continue;
      const Parameter& input = parameter_named(tensors_[i].name);
      const Prose allowed = types_text(input, combinations);
      const bool narrowed = allowed != types_text(input, matching_combinations(signature_, {}));
      std::erase_if(combinations,
                    [&](int combination) { return input.dtypes[combination] != type; });
      if (!combinations.empty()) continue;
      throw BadInput(tr("input '{}'{} has the type {}, but must be {}{}",
                        "输入“{}”{}的数据类型是 {}，但必须是 {}{}", input.name,
                        in_brackets(verbatim(paths_[i])), name_of(type), allowed,
                        !narrowed ? Prose()
                        : asked   ? tr(" to go with --dtype", "，才能与 --dtype 一致")
                                : tr(" to go with the other inputs", "，才能与其他输入一致")));
    }
    maker_.combinations_ = combinations;
    std::erase_if(combinations,
                  [&](int combination) { return std::ranges::count(preferred, combination) == 0; });
    if (!combinations.empty()) maker_.combinations_ = combinations;
  }

  void interpret(size_t index, const Parameter& input, const ShapePattern& pattern) {
    const std::optional<Shape> shape = fixed_shape(pattern);
    const std::string& path = paths_[index];
    if (!shape) {
      throw BadInput(tr("'{}' is raw data, so give its shape with --shape {}=DIMS",
                        "“{}”是裸数据，请用 --shape {}=DIMS 给出其形状", path, input.name));
    }
    const DType type = input.dtypes[maker_.combinations_.front()];
    const Prose allowed = types_text(input, maker_.combinations_);
    if (allowed != verbatim(name_of(type))) {
      throw BadInput(tr("'{}' is raw data, so say with --dtype {}=TYPE whether it is {}",
                        "“{}”是裸数据，请用 --dtype {}=TYPE 指明它是 {}", path, input.name,
                        allowed));
    }
    interpret_raw(tensors_[index].value, type, *shape, path);
  }

  /// Hands the next unused tensor of this input to the slot, if there is one.
  void attach_data(Slot& slot, const Parameter& input) {
    const auto found = std::ranges::find(tensors_, input.name, &Named<Tensor>::name);
    if (found == tensors_.end()) return;
    if (found->value.dtype == DType::None)
      interpret(found - tensors_.begin(), input, *slot.pattern);
    slot.argument.data = std::make_shared<std::vector<std::byte>>(std::move(found->value.data));
    found->name.clear();
  }

  void make_slots() {
    for (const auto& [index, pattern] : shapes_.inputs) {
      const Parameter& input = signature_.inputs[index];
      Slot& slot = maker_.inputs_.emplace_back(Slot{{index}, pattern});
      slot.fill = lookup(settings_.fills, input.name);
      slot.range = lookup(settings_.ranges, input.name);
      attach_data(slot, input);
      add_letters(*pattern);
    }
    for (const auto& [index, pattern] : shapes_.outputs) {
      Slot& slot = maker_.outputs_.emplace_back(Slot{{index}, pattern});
      const std::string& name = signature_.outputs[index].name;
      slot.fill = lookup(settings_.fills, name);
      if (slot.fill && !std::holds_alternative<double>(*slot.fill)) {
        if (std::ranges::count(signature_.inputs, name, &Parameter::name) == 0)
          throw BadInput(tr("the output '{}' can start from one number only",
                            "输出“{}”的初始值只能是一个数", name));
        slot.fill.reset();
      }
      if (pattern) add_letters(*pattern);
    }
    for (Slot& slot : maker_.inputs_) add_letters_of_values(slot);
  }

  void add_letters_of_values(Slot& slot) {
    const auto add = [&](Dimension* number) {
      if (number == nullptr) return;
      *number = number->with(shapes_.values);
      add_letters({*number});
    };
    if (auto* list = slot.fill ? std::get_if<std::vector<Dimension>>(&*slot.fill) : nullptr) {
      for (Dimension& number : *list) add(&number);
    }
    if (!slot.range) return;
    add(std::get_if<Dimension>(&slot.range->low));
    add(std::get_if<Dimension>(&slot.range->high));
  }

  [[nodiscard]] bool uses(char letter) const {
    return std::ranges::count(maker_.letters_, letter, &Letter::name) > 0;
  }

  void add_letters(const ShapePattern& pattern) {
    for (const Dimension& dimension : pattern) {
      for (const char letter : dimension.letters()) {
        if (uses(letter)) continue;
        Letter& added = maker_.letters_.emplace_back(Letter{letter});
        if (settings_.dims.contains(letter)) added.range = settings_.dims.at(letter).back();
      }
    }
    const auto is_swept = [](const Letter& one) {
      return !one.range || one.range->first != one.range->last;
    };
    if (std::ranges::count_if(maker_.letters_, is_swept) <= kMostSweptLetters) return;
    throw BadInput(
        tr("the shapes have more than {} letters that vary; give some one value with --dim",
           "形状中可变的字母超过了 {} 个；请用 --dim 为其中一些指定单个取值", kMostSweptLetters));
  }

  /// The pattern that a whole number or a list of them is given as, if the shapes have its letters.
  [[nodiscard]] std::optional<ShapePattern> in_letters(const Attribute& attribute,
                                                       std::string_view text) const {
    const bool scalar = std::holds_alternative<int64_t>(attribute.value);
    if (!scalar && !std::holds_alternative<Shape>(attribute.value)) return std::nullopt;
    const auto known = [&](char c) { return uses(c) || shapes_.values.contains(c); };
    const auto unknown = [&](char c) { return is_letter(c) && !known(c); };
    if (std::ranges::none_of(text, known) || std::ranges::any_of(text, unknown))
      return std::nullopt;
    ShapePattern pattern = parse_numbers(text);
    if (scalar && pattern.size() != 1) return std::nullopt;
    substitute(pattern, shapes_.values);
    return pattern;
  }

  void add_attribute(const Attribute& attribute) {
    std::vector<Choice>& choices = maker_.attributes_.emplace_back();
    const auto texts = lookup(settings_.attributes, attribute.name);
    const bool scalar = attribute.value.index() < AttrValue(std::string()).index();
    for (const std::string& text : texts.value_or(std::vector<std::string>{})) {
      // A list for a single number or truth value is a sweep.
      const bool swept = scalar && text.starts_with('[');
      for (const std::string_view item :
           swept ? list_items(text) : std::vector{std::string_view(text)}) {
        const std::optional<ShapePattern> pattern = in_letters(attribute, item);
        choices.push_back({pattern ? attribute.value : parse_attribute(attribute, item), pattern});
      }
    }
    if (choices.empty() && attribute.required) {
      throw BadInput(tr("{} needs its attribute '{}' ({}): give --attr {}=VALUE",
                        "{} 需要属性“{}”（{}）：请指定 --attr {}=VALUE", signature_.name,
                        attribute.name, type_text(attribute.value), attribute.name));
    }
    if (choices.empty()) choices.push_back({attribute.value});
    if (maker_.attribute_sets() > kMostAttributeSets) {
      throw BadInput(tr("the swept attributes make more than {} combinations",
                        "要遍历的属性组合超过了 {} 种", kMostAttributeSets));
    }
  }

  void check_dims() const {
    for (const std::string& text :
         lookup(settings_.flags, "--dim").value_or(std::vector<std::string>{})) {
      if (uses(trim(text).front())) continue;
      throw BadInput(tr("--dim {} is for a letter that no shape has; use it, as in --shape {}",
                        "--dim {} 的字母没有出现在任何形状中；请使用它，例如 --shape {}", text,
                        trim(text).front()));
    }
  }

  CaseMaker& maker_;
  const Settings& settings_;
  const Signature& signature_;
  std::vector<Named<Tensor>> tensors_;
  std::vector<std::string> paths_;  ///< Of each of `tensors_`, if it came from a file.
  Shapes shapes_;
};

CaseMaker::CaseMaker(Settings settings, Signature signature, std::vector<Named<Tensor>> tensors)
    : settings_(std::move(settings)), signature_(std::move(signature)) {
  Builder(*this, std::move(tensors)).build();
}

size_t CaseMaker::attribute_sets() const {
  size_t sets = 1;
  for (const auto& choices : attributes_) sets *= choices.size();
  return sets;
}

int64_t CaseMaker::evaluate(const Dimension& dimension, std::span<const int64_t> values) const {
  int64_t sum = 0;
  bool overflows = false;
  for (const Term& term : dimension.terms()) {
    int64_t product = term.factor;
    for (const char letter : term.letters) {
      const auto index = std::ranges::find(letters_, letter, &Letter::name) - letters_.begin();
      overflows |= __builtin_mul_overflow(product, values[index], &product);
    }
    overflows |= __builtin_add_overflow(sum, product, &sum);
  }
  if (!overflows) return sum;
  throw BadInput(
      tr("the dimension {} overflows 64 bits", "维度 {} 超出了 64 位的范围", to_text(dimension)));
}

Shape CaseMaker::evaluate(const ShapePattern& pattern, std::span<const int64_t> values) const {
  Shape shape;
  shape.reserve(pattern.size());
  for (const Dimension& dimension : pattern) shape.push_back(evaluate(dimension, values));
  return shape;
}

bool CaseMaker::allows(std::span<const int64_t> values) const {
  const auto is_size = [&](const Dimension& dimension) {
    return dimension.terms().size() < 2 || evaluate(dimension, values) > 0;
  };
  const auto is_shape = [&](const Slot& slot) {
    return !slot.pattern || std::ranges::all_of(*slot.pattern, is_size);
  };
  return std::ranges::all_of(inputs_, is_shape) && std::ranges::all_of(outputs_, is_shape);
}

Argument CaseMaker::argument_of(const Slot& slot, std::span<const int64_t> values) const {
  Argument argument = slot.argument;
  if (slot.pattern) {
    argument.shape = evaluate(*slot.pattern, values);
    for (int64_t& dim : *argument.shape) dim = std::max<int64_t>(dim, 0);
  }
  if (slot.fill && std::holds_alternative<double>(*slot.fill)) {
    argument.fill = std::get<double>(*slot.fill);
  } else if (slot.fill) {
    argument.list = evaluate(std::get<std::vector<Dimension>>(*slot.fill), values);
  }
  if (!slot.range) return argument;
  const auto end = [&](const Bound& bound) {
    const auto* in_letters = std::get_if<Dimension>(&bound);
    return in_letters != nullptr ? static_cast<double>(evaluate(*in_letters, values))
                                 : std::get<double>(bound);
  };
  const double low = end(slot.range->low);
  argument.range = {low, std::max(low, end(slot.range->high))};
  argument.distinct = slot.range->distinct;
  return argument;
}

Case CaseMaker::make(const Platform& platform, int combination, std::span<const int64_t> values,
                     size_t attribute_set) const {
  const auto arguments = [&](const std::vector<Slot>& slots, const std::vector<Parameter>& side) {
    std::vector<Argument> list;
    list.reserve(slots.size());
    for (const Slot& slot : slots) {
      const Argument& argument = list.emplace_back(argument_of(slot, values));
      if (argument.shape) byte_count(side[argument.parameter].dtypes[combination], *argument.shape);
    }
    return list;
  };
  Case one{platform, combination, arguments(inputs_, signature_.inputs),
           arguments(outputs_, signature_.outputs)};
  one.values = settings_.values.value_or(Values::Usual);
  for (const std::vector<Choice>& choices : attributes_) {
    const Choice& choice = choices[attribute_set % choices.size()];
    attribute_set /= choices.size();
    AttrValue& value = one.attributes.emplace_back(choice.value);
    if (!choice.pattern) continue;
    const Shape numbers = evaluate(*choice.pattern, values);
    value =
        std::holds_alternative<int64_t>(value) ? AttrValue(numbers.front()) : AttrValue(numbers);
  }
  return one;
}

Case CaseMaker::single() const {
  std::vector<int64_t> values;
  for (const auto& [name, range] : letters_) {
    if (range && range->first == range->last) {
      values.push_back(range->first);
    } else if (has_shapes_ && !settings_.shapes.empty()) {
      throw BadInput(tr(
          "only check sweeps the letter {0}: give numbers with --shape, or one with --dim {0}=64",
          "只有 check 会遍历字母 {0}：请用 --shape 给出数字，或用 --dim {0}=64 指定一个值", name));
    } else {
      throw BadInput(
          tr("the inputs need shapes: give --shape {}, or files with --input NAME=FILE",
             "输入需要形状：请指定 --shape {}，或用 --input NAME=FILE 给出文件",
             !inputs_.empty() && inputs_.front().pattern->size() > 1 ? "8,2048" : "2048"));
    }
  }
  if (!allows(values)) {
    throw BadInput(tr("a sum in the shapes is below 1 at these values of its letters",
                      "按字母的这些取值，形状中有求和的维度小于 1"));
  }
  // The file's swept values are for check, and the first of them stands for all.
  for (const std::string& text :
       lookup(settings_.flags, "--attr").value_or(std::vector<std::string>{})) {
    const std::string name = split_named("--attr NAME=VALUE", text).name;
    const auto& declared = signature_.attributes;
    const auto index = std::ranges::find(declared, name, &Attribute::name) - declared.begin();
    if (attributes_[index].size() > 1) {
      throw BadInput(tr("attribute '{}' has several values, which only check sweeps",
                        "属性“{}”有多个取值，只有 check 会遍历它们", name));
    }
  }
  const Soc& soc = find_soc(platform_.soc);
  const auto usable = std::ranges::find_if(combinations_, [&](int combination) {
    return signature_.declares(soc.family, combination) &&
           (soc.has_bfloat16 || !uses_bfloat16(signature_, combination));
  });
  return make(platform_, usable == combinations_.end() ? combinations_.front() : *usable, values);
}

}  // namespace tilewright
