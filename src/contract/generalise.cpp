#include "contract/generalise.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cases/attribute.h"
#include "cases/domain.h"
#include "cases/measures.h"
#include "contract/guesses.h"
#include "contract/host_search.h"
#include "contract/letter_limits.h"
#include "contract/numbers.h"
#include "contract/sketch.h"

namespace tilewright::contract {
namespace {

/// A window or a border takes no more than this from a dimension.
constexpr int64_t kWidestBorder = 16;
constexpr int kMostLaunchesOfLetter = 10;

void add_tensor(Settings& settings, const Fixed& fixed, const Signature& signature,
                const Sketch& sketch, size_t index) {
  const Argument& tensor = tensor_at(sketch.one, index);
  const bool output = index >= sketch.one.inputs.size();
  const std::string& name = (output ? signature.outputs : signature.inputs)[tensor.parameter].name;
  const size_t parameter = tensor.parameter + (output ? signature.inputs.size() : 0);
  const bool in_place = output && std::ranges::count(signature.inputs, name, &Parameter::name) > 0;
  if (tensor.shape && !in_place && !fixed.shapes[parameter])
    settings.shapes.push_back({name, sketch.numbers_in(Slot::In::Shape, index)});
  if (output || fixed.values[parameter]) return;
  if (tensor.fill) {
    settings.fills[name] = *tensor.fill;
  } else if (!tensor.list.empty()) {
    settings.fills[name] = sketch.numbers_in(Slot::In::Values, index);
  } else if (tensor.distinct) {
    Dimension last = sketch.numbers_in(Slot::In::IndexBound, index).front();
    last.add({-1, ""});
    settings.ranges[name] = {0.0, last, true};
  } else if (tensor.range) {
    settings.ranges[name] = {tensor.range->first, tensor.range->second};
  }
}

Form form_of(const Prober& prober, Settings settings, const Sketch& sketch, const Probe& witness) {
  const Signature& signature = prober.signature();
  for (size_t index = 0; index < tensor_count(sketch.one); ++index)
    add_tensor(settings, prober.fixed(), signature, sketch, index);
  for (size_t i = 0; i < signature.attributes.size(); ++i) {
    const Attribute& attribute = signature.attributes[i];
    const AttrValue& value = sketch.one.attributes[i];
    const std::vector<Dimension> numbers = sketch.numbers_in(Slot::In::Attribute, i);
    const bool in_letters = !fixed_shape(numbers);
    if (prober.fixed().attributes[i] ||
        (!attribute.required && !in_letters && value == attribute.value))
      continue;
    const std::string text = !in_letters                            ? to_text(value)
                             : std::holds_alternative<Shape>(value) ? '[' + to_text(numbers) + ']'
                                                                    : to_text(numbers);
    settings.attributes[attribute.name] = {text};
  }
  const auto is_guessed = [](const TensorOutcome& tensor) {
    return tensor.shape_source == ShapeSource::FirstInput;
  };
  return {.settings = std::move(settings),
          .source = Form::Source::Found,
          .home = sketch.home,
          .infers = witness.accepted && std::ranges::none_of(witness.outcome.tensors, is_guessed) &&
                    !witness.outcome.host.inference_failed};
}

using Indices = std::vector<size_t>;

class Generaliser {
 public:
  Generaliser(Prober& prober, const Probe& witness)
      : prober_(prober), witness_(witness), sketch_(witness.one) {}

  const Sketch& run() {
    std::vector<int64_t> dimensions = dimensions_of(sketch_.one);
    // Factors come before their products, which then need no letters of their own.
    std::ranges::reverse(dimensions);
    dimensions.push_back(1);
    for (const int64_t value : dimensions) free_dimensions(value);
    for (size_t i = 0; i < sketch_.slots.size(); ++i) free_value(i);
    rename_letters();
    return sketch_;
  }

 private:
  [[nodiscard]] bool is_dimension(size_t i) const { return sketch_.slots[i].in == Slot::In::Shape; }

  /// An axis, or the length of a list of pads, may equal a dimension only by chance.
  [[nodiscard]] bool is_size(size_t i) const {
    const Signature& signature = prober_.signature();
    const Slot slot = sketch_.slots[i];
    if (slot.in == Slot::In::Attribute)
      return !names_an_axis(signature.attributes[slot.owner].name) &&
             !prober_.fixed().attributes[slot.owner];
    if (!describes_the_call(signature, sketch_.one, slot.owner)) return true;
    const std::string& name = signature.inputs[sketch_.one.inputs[slot.owner].parameter].name;
    return slot.in != Slot::In::Shape && !names_an_axis(name) && !mentions(name, "perm");
  }

  [[nodiscard]] size_t axis_from_end(size_t i) const {
    const Slot slot = sketch_.slots[i];
    return tensor_at(sketch_.one, slot.owner).shape->size() - slot.position;
  }

  /// The witness's list that holds this number. Empty for a dimension or a lone number.
  [[nodiscard]] Shape list_of(size_t i) const {
    const Slot slot = sketch_.slots[i];
    if (slot.in == Slot::In::Values) return sketch_.one.inputs[slot.owner].list;
    const Shape* list = slot.in == Slot::In::Attribute
                            ? std::get_if<Shape>(&sketch_.one.attributes[slot.owner])
                            : nullptr;
    return list != nullptr ? *list : Shape{};
  }

  /// Whether this number is part of a list that is called a shape or a size, and is an input's.
  [[nodiscard]] bool spells_a_shape(size_t i) const {
    const Shape list = list_of(i);
    return list.size() > 1 && std::ranges::count(sketch_.one.inputs, list, &Argument::shape) > 0 &&
           mentions(sketch_.name_of_list(prober_.signature(), sketch_.slots[i]), "shape size");
  }

  [[nodiscard]] Indices slots_that_are(int64_t value, bool dimensions) const {
    Indices found;
    for (size_t i = 0; i < sketch_.slots.size(); ++i) {
      if (is_dimension(i) == dimensions && is_size(i) && sketch_.numbers[i].number() == value)
        found.push_back(i);
    }
    return found;
  }

  /// Whether the first input, whose dimension is 1 on this axis, is repeated along another input's.
  [[nodiscard]] bool is_broadcast(size_t axis_from_end) const {
    const std::vector<TensorOutcome>& tensors = witness_.outcome.tensors;
    const auto length_of = [&](const TensorOutcome& one) {
      const Shape& shape = one.tensor.shape;
      return shape.size() < axis_from_end ? 1 : shape[shape.size() - axis_from_end];
    };
    const int64_t length = length_of(tensors.back());
    return tensors.back().output && length > 1 &&
           std::ranges::count(std::span(tensors).first(sketch_.one.inputs.size()), length,
                              length_of) > 0;
  }

  /// Dimensions of one tensor that are equal may be so by chance.
  void free_dimensions(int64_t value) {
    const Indices equal = slots_that_are(value, true);
    std::map<size_t, Indices> by_axis;
    std::set<size_t> owners;
    for (const size_t i : equal) {
      const size_t owner = sketch_.slots[i].owner;
      owners.insert(owner);
      // A tensor that is all ones is a scalar, and stays one.
      if (element_count(*tensor_at(sketch_.one, owner).shape) > 1)
        by_axis[axis_from_end(i)].push_back(i);
    }
    if ((owners.size() < equal.size() || value == 1) && witness_.outcome.status == Status::Ran) {
      for (const auto& [axis, group] : by_axis) {
        if (value > 1 || (sketch_.slots[group.front()].owner == 0 && !is_broadcast(axis)))
          free(value, group);
      }
    }
    if (const Indices left = slots_that_are(value, true); value > 1 && !left.empty())
      free(value, left);
  }

  /// `sketch` with the letter in each of `others` too: as a factor, or else as a term.
  [[nodiscard]] static Sketch following(Sketch sketch, char letter, const Indices& others,
                                        bool as_factor) {
    const int64_t value = sketch.home.at(letter);
    for (const size_t i : others) {
      Dimension& number = sketch.numbers[i];
      const Term first = number.terms().front();
      const Term old = as_factor ? first : Term{value, ""};
      number.add({-old.factor, old.letters});
      number.add({old.factor / value, old.letters + letter});
    }
    return sketch;
  }

  /// The ways in which the other numbers may follow a letter that stands for `group`.
  [[nodiscard]] std::vector<Sketch> readings(char letter, int64_t value,
                                             const Indices& group) const {
    Sketch alone = sketch_;
    alone.home[letter] = value;
    Indices bounds;
    Indices repeats;
    for (const size_t i : slots_that_are(value, false))
      (sketch_.slots[i].in == Slot::In::IndexBound ? bounds : repeats).push_back(i);
    alone = following(following(std::move(alone), letter, group, true), letter, bounds, true);
    std::vector<Sketch> all = {alone};
    // A list of sizes mostly ends as the shape does, so only one of its numbers is this axis.
    Indices on_axis = repeats;
    std::erase_if(on_axis, [&](size_t i) {
      return list_of(i).size() != sketch_.slots[i].position + axis_from_end(group.front()) ||
             (value == 1 && !spells_a_shape(i));
    });
    if (!on_axis.empty()) all.push_back(following(alone, letter, on_axis, true));
    if (value > 1 && repeats != on_axis) all.push_back(following(alone, letter, repeats, true));
    const Sketch with_repeats = all.back();
    // Neither a large number nor a whole shape is repeated by chance.
    if (value > kWidestBorder ||
        std::ranges::any_of(on_axis, [&](size_t i) { return spells_a_shape(i); }))
      std::rotate(all.begin(), all.begin() + 1, all.end());
    if (value == 1) return all;

    // By the number, and by the axis too, as rows and columns often have the same border.
    std::map<std::pair<size_t, int64_t>, Indices> multiples;
    std::map<std::pair<size_t, int64_t>, Indices> near;
    Indices every_multiple;
    for (size_t i = 0; i < alone.slots.size(); ++i) {
      const Dimension& number = alone.numbers[i];
      const int64_t whole = number_at(alone.one, alone.slots[i]);
      const auto is_beside = [&](size_t own) {
        return is_dimension(i) && alone.slots[own].owner == alone.slots[i].owner;
      };
      if (whole <= 1 || whole == value || !is_size(i) || std::ranges::any_of(group, is_beside))
        continue;
      const auto add_to = [&](auto& groups) {
        groups[{SIZE_MAX, whole}].push_back(i);
        if (is_dimension(i) && axis_from_end(i) == axis_from_end(group.front()))
          groups[{0, whole}].push_back(i);
      };
      if (number.terms().size() == 1 && number.terms().front().factor % value == 0) {
        add_to(multiples);
        every_multiple.push_back(i);
      }
      const int64_t rest = number.terms().back().letters.empty() ? number.terms().back().factor : 0;
      const bool is_output = is_dimension(i) && alone.slots[i].owner >= alone.one.inputs.size();
      const bool borders = number.number() && std::abs(rest - value) <= kWidestBorder;
      if (is_dimension(i) && (borders || (is_output && rest >= value))) add_to(near);
    }
    for (const auto& [key, slots] : multiples) all.push_back(following(alone, letter, slots, true));
    if (multiples.size() > 1) all.push_back(following(with_repeats, letter, every_multiple, true));
    for (const auto& [key, slots] : near) all.push_back(following(alone, letter, slots, false));
    return all;
  }

  void free(int64_t value, const Indices& group) {
    if (sketch_.home.size() == kLetterNames.size()) return;
    const char letter = kLetterNames[sketch_.home.size()];
    const std::vector<Sketch> sketches = readings(letter, value, group);
    int launches = 0;
    // A large case is slow to run, so it is halved first.
    const bool large =
        witness_.outcome.instructions > 100'000 || largest_tensor(sketch_.one) > 1'000'000;
    for (const int64_t other :
         {large ? value / 2 : 2 * value, large ? 2 * value : value / 2, 3 * value}) {
      if (other < 1) continue;
      std::vector<Case> cases;
      cases.reserve(sketches.size());
      for (const Sketch& sketch : sketches) cases.push_back(sketch.with(letter, other));
      const std::vector<Probe> asked = prober_.ask(std::move(cases));
      for (size_t i = 0;
           i < asked.size() && launches < kMostLaunchesOfLetter && !prober_.exhausted(); ++i) {
        if (!asked[i].accepted) continue;
        ++launches;
        if (!bears_out(asked[i].one)) continue;
        sketch_ = sketches[i];
        return;
      }
    }
  }

  /// It must make a difference, too: nothing is known of a dimension that the operator ignores.
  bool bears_out(const Case& one) {
    const Probe probe = prober_.launch(one);
    if (!probe.is_no_worse_than(witness_)) return false;
    for (size_t tensor = 0; tensor < probe.uses.size() && probe.outcome.status == Status::Ran;
         ++tensor) {
      const bool resized = probe.outcome.tensors[tensor].tensor.shape !=
                           witness_.outcome.tensors[tensor].tensor.shape;
      // A few elements more or fewer hide in the last block, unless less than a block is used.
      const bool ignored = resized && probe.uses[tensor] != Use::Untouched &&
                           probe.extents[tensor] == witness_.extents[tensor];
      const int64_t bits =
          probe.extents[tensor] * bits_of(probe.outcome.tensors[tensor].tensor.dtype);
      if (ignored && (probe.extents[tensor] > kBlockBytes || bits < kBlockBytes * 8) &&
          (probe.uses[tensor] != Use::Part || same_tiling(probe.outcome, witness_.outcome)))
        return false;
    }
    return !same_tiling(probe.outcome, witness_.outcome) || probe.extents != witness_.extents;
  }

  /// A value that the host side reads is swept like a dimension, if an output's size follows it.
  void free_value(size_t i) {
    constexpr int64_t kStride = 64;
    const Slot slot = sketch_.slots[i];
    const std::optional<int64_t> value = sketch_.numbers[i].number();
    if (slot.in != Slot::In::Values || value.value_or(0) < 1 || spells_a_shape(i) ||
        sketch_.home.size() == kLetterNames.size() || prober_.exhausted())
      return;
    if (!prober_.signature().inputs[sketch_.one.inputs[slot.owner].parameter].host_reads_value)
      return;
    const char letter = kLetterNames[sketch_.home.size()];
    Sketch sketch = sketch_;
    sketch.home[letter] = *value;
    sketch.numbers[i] = Dimension(1, {letter});
    const Probe probe = prober_.launch(sketch.with(letter, *value * kStride));
    const auto last_size = [](const Probe& one) {
      return element_count(one.outcome.tensors.back().tensor.shape);
    };
    if (probe.is_no_worse_than(witness_) && last_size(probe) >= last_size(witness_) * kStride / 2)
      sketch_ = std::move(sketch);
  }

  void rename_letters() {
    std::string order;
    const auto by_size = [](const Argument& input) { return element_count(input.shape.value()); };
    const auto largest =
        std::ranges::max_element(sketch_.one.inputs, {}, by_size) - sketch_.one.inputs.begin();
    const bool first_serves = sketch_.numbers_in(Slot::In::Shape, 0).size() >=
                              sketch_.numbers_in(Slot::In::Shape, largest).size();
    for (const Dimension& number : sketch_.numbers_in(Slot::In::Shape, first_serves ? 0 : largest))
      order.insert(0, number.letters());
    for (const Dimension& number : sketch_.numbers) order += number.letters();
    std::map<char, char> names;
    LetterValues home;
    for (const char letter : order) {
      if (!names.contains(letter)) names.emplace(letter, kLetterNames[names.size()]);
      home[names.at(letter)] = sketch_.home.at(letter);
    }
    for (Dimension& number : sketch_.numbers) {
      Dimension renamed;
      for (Term term : number.terms()) {
        for (char& letter : term.letters) letter = names.at(letter);
        renamed.add(std::move(term));
      }
      number = renamed;
    }
    sketch_.home = home;
  }

  Prober& prober_;
  const Probe& witness_;
  Sketch sketch_;
};

/// Each letter takes several runs, which an example of a real size would make slow.
Probe quicker(Prober& prober, const Probe& witness) {
  constexpr int64_t kLargestQuickCase = 1 << 16;
  if (largest_tensor(witness.one) <= kLargestQuickCase) return witness;
  Probe small = prober.launch(with_small_dimensions(witness.one));
  return small.fits() ? small : witness;
}

/// A search makes dimensions equal that need not be. The host side's checks tell which must.
Probe with_dimensions_apart(Prober& prober, Probe witness) {
  for (const Slot slot : slots_of(witness.one)) {
    const int64_t value = number_at(witness.one, slot);
    if (slot.in != Slot::In::Shape || slot.owner >= witness.one.inputs.size() || value < 2 ||
        prober.exhausted())
      continue;
    if (witness.outcome.status != Status::Ran ||
        describes_the_call(prober.signature(), witness.one, slot.owner))
      continue;
    const std::vector<int64_t> taken = dimensions_of(witness.one);
    const int64_t step = value % 32 == 0 ? 16 : value % 8 == 0 ? 8 : 1;
    int64_t fresh = value * 3 / 2 / step * step + step;
    while (std::ranges::count(taken, fresh) > 0) fresh += step;
    Case one = witness.one;
    const std::vector<Slot> changed = change_with_followers(prober, one, slot, fresh);
    if (changed.size() < 2 || std::ranges::count(dimensions_of(one), value) == 0) continue;
    // A relation that nothing checks, such as "no larger than", shows on one side only.
    Case smaller = one;
    for (const Slot follower : changed) set_number(smaller, follower, value / 2);
    Probe apart = prober.launch(std::move(one));
    if (!apart.is_no_worse_than(witness)) continue;
    if (const Probe other = prober.launch(std::move(smaller));
        !other.accepted || other.is_no_worse_than(witness))
      witness = std::move(apart);
  }
  return witness;
}

/// The step and the start of the values that the host side takes, unless it takes them all.
std::optional<DimRange> accepted_range(Prober& prober, const Sketch& sketch, char letter) {
  constexpr int64_t kValuesTried = 40;
  const int64_t home = sketch.home.at(letter);
  const auto takes = [&](int64_t value) {
    const Outcome outcome = prober.ask(sketch.with(letter, value)).outcome;
    // A crash is no refusal: the sweep is to find it.
    return outcome.status == Status::Stopped ||
           (outcome.status == Status::Ran && !outcome.host.inference_failed);
  };
  int64_t step = 1;
  while (home % (2 * step) == 0 && !takes(home + step) && !(home > step && takes(home - step)))
    step *= 2;
  int64_t first = step;
  while (first < home && first < kValuesTried * step && !takes(first)) first += step;
  if (first == 1) return std::nullopt;
  return DimRange{first, kLargestSize - (kLargestSize - first) % step, step};
}

/// `value` as a product of the letters at `home`, or else as it is.
Dimension in_letters_of(int64_t value, const LetterValues& home) {
  constexpr size_t kMostLetters = 8;
  const std::vector<std::pair<char, int64_t>> letters(home.begin(), home.end());
  for (const int64_t factor : {1, 2, 3, 4}) {
    for (unsigned chosen = 1; chosen < 1U << std::min(letters.size(), kMostLetters); ++chosen) {
      auto product = static_cast<double>(factor);
      std::string names;
      for (size_t i = 0; i < letters.size(); ++i) {
        if ((chosen >> i & 1U) == 0) continue;
        product *= static_cast<double>(letters[i].second);
        names += letters[i].first;
      }
      if (value > 1 && product == static_cast<double>(value)) return Dimension(factor, names);
    }
  }
  return Dimension(value);
}

}  // namespace

Form generalise(Prober& prober, const Settings& settings, const Probe& found) {
  const Probe witness = with_dimensions_apart(prober, quicker(prober, found));
  const Sketch sketch = Generaliser(prober, witness).run();
  Form form = form_of(prober, settings, sketch, witness);
  note_limits_of_letters(prober, sketch, witness, form);
  for (const auto& [letter, value] : sketch.home) {
    if (prober.exhausted()) break;
    if (const auto range = accepted_range(prober, sketch, letter))
      form.settings.dims[letter] = {*range};
  }
  return form;
}

Form literal_form(const Prober& prober, const Settings& settings, const Probe& probe) {
  return form_of(prober, settings, Sketch(probe.one), probe);
}

Form completed_form(const Prober& prober, const Settings& settings, const Probe& witness,
                    const LetterValues& home) {
  Sketch sketch(witness.one);
  sketch.home = home;
  for (Dimension& number : sketch.numbers) number = in_letters_of(number.number().value(), home);
  Form form = form_of(prober, settings, sketch, witness);
  form.source = Form::Source::Given;
  return form;
}

}  // namespace tilewright::contract
