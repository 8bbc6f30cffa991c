// Decides each tensor's shape from files, flags and the operator's settings file.
#include "cases/shapes.h"

#include <algorithm>

#include "base/error.h"

namespace tilewright {
namespace {

constexpr size_t kMostTensors = 4096;  // Each takes gigabytes of address space.

using Pattern = std::optional<ShapePattern>;

/// All that is said of one tensor's shape, strongest first.
struct Claims {
  int parameter = 0;
  Pattern held;      ///< By its data.
  Pattern asked;     ///< By a flag.
  Pattern declared;  ///< By the settings file.

  [[nodiscard]] const Pattern& given() const { return held ? held : asked; }
};

template <class T>
std::vector<const T*> named(std::span<const Named<T>> list, const std::string& name) {
  std::vector<const T*> values;
  for (const Named<T>& entry : list) {
    if (entry.name == name) values.push_back(&entry.value);
  }
  return values;
}

/// The pattern for a parameter's tensor `index`. One pattern serves them all.
Pattern pick(const std::vector<const ShapePattern*>& patterns, size_t index) {
  if (patterns.size() == 1) return *patterns.front();
  return index < patterns.size() ? Pattern(*patterns[index]) : std::nullopt;
}

class Decider {
 public:
  Decider(const Settings& settings, const Signature& signature,
          std::span<const Named<Tensor>> tensors)
      : settings_(settings), signature_(signature), tensors_(tensors) {}

  Shapes decide() {
    gather_inputs();
    gather_outputs();
    if (const size_t count = inputs_.size() + outputs_.size(); count > kMostTensors) {
      throw BadInput(tr("the call has {} tensors, and Tilewright takes at most {}",
                        "这次调用有 {} 个张量，而 Tilewright 最多支持 {} 个", count, kMostTensors));
    }
    spread_unnamed();
    solve_letters();
    for (const Claims& claims : inputs_) result_.inputs.push_back(settle(claims));
    for (const Claims& claims : outputs_) result_.outputs.push_back(settle(claims));
    const auto first = std::ranges::find_if(result_.inputs, [](auto& t) { return !!t.pattern; });
    result_.stated = first != result_.inputs.end();
    const Pattern usual = result_.stated ? first->pattern : ShapePattern{Dimension(1, "n")};
    for (ShapedTensor& input : result_.inputs) {
      if (!input.pattern) input.pattern = usual;
    }
    return result_;
  }

 private:
  /// One entry for each of the parameter's tensors, and at least `least`.
  [[nodiscard]] std::vector<Claims> claims_of(const Parameter& parameter, int index, size_t least,
                                              const std::vector<const Tensor*>& held) const {
    const auto asked = named<ShapePattern>(settings_.shapes, parameter.name);
    const auto declared = named<ShapePattern>(settings_.declared_shapes, parameter.name);
    size_t count = std::max(held.size(), asked.size());
    if (count == 0) count = declared.size();
    if (count > 1 && parameter.presence != Presence::Dynamic) {
      throw BadInput(tr("'{}' is given {} times, but is one tensor",
                        "“{}”给出了 {} 次，但它只是一个张量", parameter.name, count));
    }
    std::vector<Claims> all(std::max(count, least));
    for (size_t i = 0; i < all.size(); ++i) {
      all[i] = {index, std::nullopt, pick(asked, i), pick(declared, i)};
      if (i < held.size() && held[i]->dtype != DType::None)
        all[i].held = pattern_of(held[i]->shape);
    }
    return all;
  }

  void gather_inputs() {
    for (int index = 0; index < std::ssize(signature_.inputs); ++index) {
      const Parameter& input = signature_.inputs[index];
      const bool present = input.presence != Presence::Optional ||
                           settings_.fills.contains(input.name) ||
                           settings_.ranges.contains(input.name);
      const auto all = claims_of(input, index, present ? 1 : 0, named(tensors_, input.name));
      inputs_.insert(inputs_.end(), all.begin(), all.end());
      if (input.presence == Presence::Dynamic && list_size_ == 0) list_size_ = all.size();
    }
  }

  /// A list of outputs is as long as the first list of inputs, unless it has several shapes.
  void gather_outputs() {
    for (int index = 0; index < std::ssize(signature_.outputs); ++index) {
      const Parameter& output = signature_.outputs[index];
      std::vector<Claims> all = claims_of(output, index, 1, {});
      if (output.presence == Presence::Dynamic && all.size() == 1) {
        all = claims_of(output, index, std::max<size_t>(list_size_, 1), {});
      }
      outputs_.insert(outputs_.end(), all.begin(), all.end());
    }
  }

  /// An unnamed shape is the first input's, and that of each input with none of its own. Where
  /// there are no inputs, it is the outputs'.
  void spread_unnamed() {
    const Pattern asked = pick(named<ShapePattern>(settings_.shapes, ""), 0);
    const Pattern declared = pick(named<ShapePattern>(settings_.declared_shapes, ""), 0);
    std::vector<Claims>& side = inputs_.empty() ? outputs_ : inputs_;
    bool used = false;
    for (Claims& claims : side) {
      if (!claims.given() && (!claims.declared || &claims == side.data())) {
        claims.asked = asked;
        used = true;
      }
      if (!claims.declared) claims.declared = declared;
    }
    // Where every input has its own, it can only be a statement about the first.
    if (!used && !side.empty() && !side.front().asked) side.front().asked = asked;
  }

  void solve_letters() {
    for (const Claims& claims : inputs_) {
      if (!claims.held || !claims.asked) continue;
      solve(*claims.asked, *fixed_shape(*claims.held), result_.values);
      ShapePattern asked = *claims.asked;
      substitute(asked, result_.values);
      if (asked != *claims.held) {
        throw BadInput(tr("the data of '{}' has shape {}, but --shape says {}",
                          "“{}”的数据形状为 {}，而 --shape 给出的是 {}",
                          signature_.inputs[claims.parameter].name, to_text(*claims.held),
                          to_text(asked)));
      }
    }
    LetterValues declared_values = result_.values;
    for (const Claims& claims : inputs_) {
      if (!claims.given() || !claims.declared) continue;
      if (const auto shape = fixed_shape(*claims.given())) {
        solve(*claims.declared, *shape, declared_values);
      }
    }
    // A letter that a flag still uses stays open.
    for (const auto& [letter, value] : declared_values) {
      if (!is_asked(letter)) result_.values.emplace(letter, value);
    }
  }

  [[nodiscard]] bool is_asked(char letter) const {
    return std::ranges::any_of(settings_.shapes, [&](const Named<ShapePattern>& shape) {
      return to_text(shape.value).find(letter) != std::string::npos;
    });
  }

  /// Tensors that the file declares alike stay alike when one of them is given another shape.
  [[nodiscard]] ShapedTensor settle(const Claims& claims) const {
    Pattern pattern = claims.given();
    for (const Claims& other : inputs_) {
      if (!pattern && claims.declared && other.declared == claims.declared) pattern = other.given();
    }
    if (!pattern) pattern = claims.declared;
    if (pattern) substitute(*pattern, result_.values);
    return {claims.parameter, pattern};
  }

  const Settings& settings_;
  const Signature& signature_;
  std::span<const Named<Tensor>> tensors_;
  std::vector<Claims> inputs_;
  std::vector<Claims> outputs_;
  size_t list_size_ = 0;
  Shapes result_;
};

}  // namespace

void solve(const ShapePattern& pattern, const Shape& shape, LetterValues& values) {
  if (pattern.size() != shape.size()) return;
  ShapePattern open = pattern;
  for (size_t pass = 0; pass < 2 * shape.size(); ++pass) {
    const size_t axis = pass % shape.size();
    substitute(open, values);
    const std::string letters = open[axis].letters();
    if (letters.size() != 1) continue;
    const int64_t factor = open[axis].terms().front().factor;
    const int64_t rest = shape[axis] - open[axis].with({{letters[0], 0}}).number().value();
    if (rest % factor == 0 && rest / factor >= 0) values.emplace(letters[0], rest / factor);
  }
}

void substitute(ShapePattern& pattern, const LetterValues& values) {
  for (Dimension& dimension : pattern) dimension = dimension.with(values);
}

Shapes decide_shapes(const Settings& settings, const Signature& signature,
                     std::span<const Named<Tensor>> tensors) {
  return Decider(settings, signature, tensors).decide();
}

}  // namespace tilewright
