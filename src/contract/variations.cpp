#include "contract/variations.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/rules.h"
#include "cases/measures.h"
#include "contract/guesses.h"
#include "contract/host_search.h"
#include "contract/kernel_search.h"
#include "contract/numbers.h"

namespace tilewright::contract {
namespace {

constexpr size_t kHighestRankVaried = 4;
constexpr size_t kMostBroadcastInputs = 3;
constexpr int kRoundsOfVariation = 8;
constexpr size_t kMostValuesOfAttribute = 4;

size_t rank_of(const Case& one) { return one.inputs.front().shape->size(); }

/// The same elements in one dimension fewer.
Case with_leading_dimensions_merged(Case one) {
  const size_t rank = rank_of(one);
  for (size_t tensor = 0; tensor < tensor_count(one); ++tensor) {
    std::optional<Shape>& shape = tensor_at(one, tensor).shape;
    if (!shape || shape->size() != rank) continue;
    (*shape)[1] *= shape->front();
    shape->erase(shape->begin());
  }
  return one;
}

class Variations {
 public:
  Variations(Prober& prober, const Probe& witness, std::span<const std::string> words)
      : prober_(prober),
        signature_(prober.signature()),
        witness_(witness),
        richest_(witness),
        words_(words) {}

  std::vector<Probe> run() {
    for (size_t rank = 1; rank <= kHighestRankVaried; ++rank) vary_rank(rank);
    for (size_t i = 0; i < signature_.attributes.size(); ++i) vary_attribute(i);
    vary_optional_inputs();
    vary_lists();
    vary_broadcasts();
    return std::move(found_);
  }

 private:
  bool keep(Probe probe) {
    const auto same = [&](const Probe& other) {
      return identity_of(other.one) == identity_of(probe.one);
    };
    if (same(witness_) || std::ranges::any_of(found_, same)) return false;
    found_.push_back(std::move(probe));
    return true;
  }

  Probe repaired(Case one) {
    const Probe asked = find_accepted(prober_, std::move(one), words_, kRoundsOfVariation);
    return asked.accepted ? bound_indices(prober_, find_fitting(prober_, prober_.launch(asked.one)))
                          : asked;
  }

  [[nodiscard]] bool suits(const Probe& probe) const {
    return probe.fits() ||
           (witness_.outcome.status == Status::Ran && probe.is_no_worse_than(witness_));
  }

  void vary_rank(size_t rank) {
    if (rank == rank_of(witness_.one) || prober_.exhausted()) return;
    if (element_count(*witness_.one.inputs.front().shape) == 1) return;
    Case one = guess_case(signature_, witness_.one, usual_shape(rank));
    for (size_t i = 0; i < one.inputs.size(); ++i) {
      if (element_count(*witness_.one.inputs[i].shape) == 1 && witness_.one.inputs[i].list.empty())
        one.inputs[i] = witness_.one.inputs[i];
    }
    const Probe asked = find_accepted(prober_, std::move(one), words_, kRoundsOfVariation);
    if (!asked.accepted || rank_of(asked.one) != rank) return;
    const Case neighbour = rank > 1 ? with_leading_dimensions_merged(asked.one) : witness_.one;
    if (same_tiling(asked.outcome, prober_.ask(neighbour).outcome) && rank > rank_of(witness_.one))
      return;
    Probe probe = repaired(asked.one);
    if (!probe.launched() || rank_of(probe.one) != rank) return;
    // Rows that never fit may hold a fault, but other ranks are more likely not meant.
    if (!suits(probe) && (rank != 2 || rank_of(witness_.one) != 1)) return;
    if (suits(probe) && rank > rank_of(richest_.one) && rank <= 3) richest_ = probe;
    keep(std::move(probe));
  }

  [[nodiscard]] std::vector<AttrValue> values_to_try(size_t index) {
    const AttrValue& value = richest_.one.attributes[index];
    const std::string& name = signature_.attributes[index].name;
    const bool is_list = std::holds_alternative<Shape>(value);
    std::vector<AttrValue> values;
    if (const auto* flag = std::get_if<bool>(&value)) values.emplace_back(!*flag);
    if (std::holds_alternative<std::string>(value)) values.assign(words_.begin(), words_.end());
    if (!is_list && !std::holds_alternative<int64_t>(value)) return values;
    if (names_an_axis(name)) {
      for (int64_t axis = 0; axis < static_cast<int64_t>(rank_of(richest_.one)); ++axis)
        values.push_back(is_list ? AttrValue(Shape{axis}) : AttrValue(axis));
      // Only an operator that looks for a negative axis takes one.
      if (!is_list && std::ranges::count(constants_compared_with(index), 0) > 0)
        values.emplace_back(int64_t{-1});
    } else if (!is_list) {
      for (const int64_t number : constants_compared_with(index)) values.emplace_back(number);
    }
    return values;
  }

  /// Shown by a value that nothing else in the case has.
  std::set<int64_t> constants_compared_with(size_t attribute) {
    constexpr int64_t kMarked = 23;
    constexpr int64_t kLargestMode = 64;
    Case one = richest_.one;
    one.attributes[attribute] = kMarked;
    std::set<int64_t> constants;
    for (const HostComparison& seen : prober_.ask(std::move(one)).outcome.host.comparisons) {
      if (seen.value == kMarked && seen.other_is_constant && seen.other >= 0 &&
          seen.other <= kLargestMode)
        constants.insert(seen.other);
    }
    const std::string& name = signature_.attributes[attribute].name;
    if (mentions(name, "type")) constants.insert({0, 1, 2, 3, 6, 27, 29});  // Of ge::DataType.
    if (names_an_axis(name)) return constants;
    if (mentions(name, "mode reduction")) constants.insert({0, 1});
    // A count of 0 that is compared is being guarded against.
    if (!mentions(name, "type mode reduction")) constants.erase(0);
    return constants;
  }

  void vary_attribute(size_t index) {
    if (prober_.fixed().attributes[index]) return;
    std::vector<Outcome> tilings = {richest_.outcome};
    for (AttrValue& value : values_to_try(index)) {
      if (tilings.size() > kMostValuesOfAttribute || prober_.exhausted()) return;
      Case one = richest_.one;
      one.attributes[index] = value;
      Probe asked = prober_.ask(one);
      if (const auto types =
              inferred_combination(signature_, prober_.fixed().combinations, one, asked.outcome)) {
        one.combination = *types;
        asked = prober_.ask(one);
      } else if (mentions(signature_.attributes[index].name, "type") &&
                 std::holds_alternative<int64_t>(value)) {
        continue;
      }
      // An output whose shape was found for one axis has another for the next.
      if (names_an_axis(signature_.attributes[index].name)) {
        for (Argument& output : one.outputs) output.shape.reset();
        if (!asked.accepted) asked = find_accepted(prober_, one, words_, kRoundsOfVariation);
      }
      const auto same = [&](const Outcome& known) { return same_tiling(known, asked.outcome); };
      if (!asked.accepted || std::ranges::any_of(tilings, same)) continue;
      tilings.push_back(asked.outcome);
      Probe probe = repaired(std::move(one));
      const bool is_flag = std::holds_alternative<bool>(value);
      if (probe.launched() && probe.one.attributes[index] == value && (suits(probe) || is_flag))
        keep(std::move(probe));
    }
  }

  void vary_optional_inputs() {
    Probe all = richest_;
    for (int parameter = 0; parameter < std::ssize(signature_.inputs) && !prober_.exhausted();
         ++parameter) {
      if (signature_.inputs[parameter].presence != Presence::Optional) continue;
      const auto has_it = [&](const Case& one) {
        return std::ranges::count(one.inputs, parameter, &Argument::parameter) > 0;
      };
      if (has_it(prober_.fixed().one)) continue;
      if (has_it(richest_.one)) {
        leave_out(parameter);
        continue;
      }
      const Argument input = guess_input(signature_, parameter, richest_.one.combination,
                                         *richest_.one.inputs.front().shape);
      Probe alone = repaired(with_input(richest_.one, input));
      const bool first = all.one.inputs.size() == richest_.one.inputs.size();
      if (!has_it(all.one)) {
        Probe more = first ? alone : repaired(with_input(all.one, input));
        if (suits(more)) all = std::move(more);
      }
      if (alone.launched() && has_it(alone.one) &&
          (suits(alone) || is_about_its_own_shape(alone, parameter)))
        keep(std::move(alone));
    }
    if (all.one.inputs.size() > richest_.one.inputs.size()) keep(std::move(all));
  }

  /// An input that is overrun under every shape may hold a fault, which is worth a warning.
  [[nodiscard]] static bool is_about_its_own_shape(const Probe& probe, int parameter) {
    return probe.uses[std::ranges::find(probe.one.inputs, parameter, &Argument::parameter) -
                      probe.one.inputs.begin()] == Use::Overrun;
  }

  void leave_out(int parameter) {
    Case one = richest_.one;
    std::erase_if(one.inputs, [&](const Argument& input) { return input.parameter == parameter; });
    if (one.inputs.empty()) return;
    Probe probe = prober_.launch(std::move(one));
    const auto misses_it = [](const Finding& finding) {
      return finding.rule == Rule::GmNullTensor || finding.rule == Rule::NullPointer;
    };
    // Where several are optional, they may have to come together.
    const bool only =
        std::ranges::count(signature_.inputs, Presence::Optional, &Parameter::presence) == 1;
    if (probe.fits() || (only && std::ranges::any_of(probe.outcome.findings, misses_it)))
      keep(std::move(probe));
  }

  /// Three tensors in each list, which differ in `axis` unless that is beyond their rank.
  [[nodiscard]] Case with_longer_lists(size_t axis) const {
    Case one = richest_.one;
    const auto lengthen = [&](std::vector<Argument>& side,
                              const std::vector<Parameter>& parameters) {
      for (Argument tensor : std::exchange(side, {})) {
        const bool list = parameters[tensor.parameter].presence == Presence::Dynamic;
        if (list && !tensor.shape) tensor.shape = richest_.one.inputs.front().shape;
        for (int64_t copy = 0; copy < (list ? 3 : 1); ++copy) {
          side.push_back(tensor);
          if (list && axis < tensor.shape->size())
            (*side.back().shape)[axis] += copy * ((*tensor.shape)[axis] < 16 ? 7 : 160);
        }
      }
    };
    lengthen(one.inputs, signature_.inputs);
    lengthen(one.outputs, signature_.outputs);
    return one;
  }

  void vary_lists() {
    if (std::ranges::count(signature_.inputs, Presence::Dynamic, &Parameter::presence) == 0) return;
    for (size_t axis = 0; axis <= rank_of(richest_.one) && !prober_.exhausted(); ++axis) {
      Probe probe = prober_.launch(with_longer_lists(axis));
      if (probe.fits() && keep(std::move(probe))) return;
    }
  }

  /// Whether it was kept. Its outputs keep their shapes, unless InferShape has others.
  bool try_broadcast(const Probe& full, Case one) {
    Probe asked = prober_.ask(one);
    for (size_t tensor = one.inputs.size(); tensor < asked.outcome.tensors.size(); ++tensor) {
      const Shape& wanted = full.outcome.tensors[tensor].tensor.shape;
      if (asked.outcome.tensors[tensor].tensor.shape != wanted)
        tensor_at(one, tensor).shape = wanted;
    }
    if (asked.outcome.host.inference_failed) return false;
    asked = prober_.ask(one);
    if (!asked.accepted || same_tiling(asked.outcome, full.outcome) || prober_.exhausted())
      return false;
    Probe probe = prober_.launch(asked.one);
    // A pattern that the kernel overruns on long rows may still be one that it has code for.
    const int64_t length = full.one.inputs.front().shape->back();
    if (!probe.fits())
      probe = prober_.launch(with_dimension(with_dimension(asked.one, length, 32),
                                            full.one.inputs.front().shape->front(), 2));
    return probe.fits() &&
           std::ranges::count(probe.uses, Use::Untouched) <=
               std::ranges::count(full.uses, Use::Untouched) &&
           keep(std::move(probe));
  }

  void vary_broadcasts() {
    std::vector<size_t> alike;
    for (size_t i = 0; i < richest_.one.inputs.size() && alike.size() < kMostBroadcastInputs; ++i) {
      if (richest_.one.inputs[i].shape == richest_.one.inputs.front().shape) alike.push_back(i);
    }
    if (alike.size() < 2) return;
    for (const size_t rank : {2, 3}) {
      const Shape shape = usual_shape(rank);
      Case one = richest_.one;
      for (size_t tensor = 0; tensor < tensor_count(one); ++tensor) {
        if (tensor_at(one, tensor).shape == richest_.one.inputs.front().shape)
          tensor_at(one, tensor).shape = shape;
      }
      const Probe full = prober_.launch(std::move(one));
      if (!full.fits()) continue;
      const std::vector<Shape> patterns =
          rank == 2 ? std::vector<Shape>{{shape[1]}, {shape[0], 1}, {1}}
                    : std::vector<Shape>{{shape[0], 1, shape[2]}, {1, shape[1], 1}};
      for (size_t i = alike.size(); i-- > 0;) {
        for (const Shape& pattern : patterns) {
          if (try_broadcast(full, with_shape(full.one, alike[i], pattern)) ||
              pattern.size() == rank)
            continue;
          try_broadcast(full, with_shape(full.one, alike[i], {1, pattern[0]}));
        }
      }
      if (rank == 2)
        try_broadcast(full, with_shape(with_shape(full.one, alike[0], {shape[0], 1}), alike[1],
                                       {1, shape[1]}));
      // Parameters of a row, such as a scale and a shift, come together.
      Case rows = full.one;
      for (size_t i = 1; i < alike.size(); ++i) rows.inputs[alike[i]].shape = Shape{shape.back()};
      if (rank == 2) try_broadcast(full, std::move(rows));
    }
  }

  Prober& prober_;
  const Signature& signature_;
  const Probe& witness_;
  Probe richest_;  ///< The fitting case of highest rank, in which an axis or a pattern shows most.
  std::span<const std::string> words_;
  std::vector<Probe> found_;
};

}  // namespace

std::vector<Probe> find_variations(Prober& prober, const Probe& witness,
                                   std::span<const std::string> words) {
  if (witness.one.inputs.empty() || !witness.launched() || rank_of(witness.one) == 0) return {};
  return Variations(prober, witness, words).run();
}

}  // namespace tilewright::contract
