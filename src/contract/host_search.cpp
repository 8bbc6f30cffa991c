#include "contract/host_search.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "cases/measures.h"
#include "contract/guesses.h"
#include "contract/numbers.h"

namespace tilewright::contract {
namespace {

constexpr int64_t kHighestRankTried = 6;
constexpr int64_t kLongestListTried = 16;
/// Cases that get equally far mostly fail at one check, so few of them are worth following.
constexpr int kMostAtOneCheck = 2;
constexpr size_t kComparisonsInBatch = 4;

/// The cases that are one change away from a refused one.
class Changes {
 public:
  Changes(const Prober& prober, const Probe& refused)
      : prober_(prober),
        signature_(prober.signature()),
        refused_(refused),
        one_(refused.with_output_shapes()),
        slots_(slots_of(one_)) {}

  /// Those that would make these comparisons come out otherwise.
  std::vector<Case> answering(std::span<const HostComparison> comparisons) {
    for (const auto& [value, other, constant] : comparisons) {
      if (value != other) replace(value, other);
      if (value != other && !constant) replace(other, value);
    }
    for (const auto& [value, other, constant] : comparisons) {
      if (other <= INT32_MIN || other >= INT32_MAX) continue;
      if (value <= other) replace(value, other + 1);
      if (value >= other) replace(value, other - 1);
    }
    return take();
  }

  /// For a check whose numbers are not the case's own, such as a remainder.
  std::vector<Case> blind(std::span<const std::string> words) {
    change_types();
    add_optional_inputs();
    for (size_t index = 0; index < one_.attributes.size(); ++index) change_attribute(index, words);
    const std::vector<int64_t> dimensions = dimensions_of(one_);
    for (const Slot slot : slots_) {
      if (slot.in == Slot::In::Shape) continue;
      for (const int64_t number : {1, 0, 2, -1, 64}) set({&slot, 1}, number);
      for (const int64_t number : dimensions) set({&slot, 1}, number);
    }
    for (const int64_t from : dimensions) {
      for (const int64_t to :
           {2 * from, from / 2, int64_t{64}, int64_t{256}, int64_t{4096}, 3 * from})
        cases_.push_back(with_dimension(one_, from, to));
      for (const int64_t to : dimensions) cases_.push_back(with_dimension(one_, from, to));
    }
    for (size_t tensor = 0; tensor < tensor_count(one_); ++tensor) {
      const std::optional<Shape>& shape = tensor_at(one_, tensor).shape;
      if (!shape) continue;
      for (int64_t rank = 0; rank < kHighestRankTried; ++rank) change_rank(tensor, rank);
      for (size_t axis = 0; axis < shape->size(); ++axis) {
        const Slot slot{Slot::In::Shape, tensor, axis};
        for (const int64_t to : {int64_t{1}, 2 * (*shape)[axis], (*shape)[axis] / 2})
          set({&slot, 1}, to);
      }
    }
    return take();
  }

 private:
  /// An output that still has the first input's shape goes on following it.
  std::vector<Case> take() {
    for (Case& one : cases_) {
      for (size_t i = 0; i < one.outputs.size() && !one.inputs.empty(); ++i) {
        std::optional<Shape>& shape = one.outputs[i].shape;
        const bool was_open = i < refused_.one.outputs.size() && !refused_.one.outputs[i].shape;
        if (was_open && (shape == one_.outputs[i].shape || shape == one.inputs.front().shape))
          shape.reset();
      }
    }
    return std::exchange(cases_, {});
  }

  void set(std::span<const Slot> slots, int64_t number) {
    Case& one = cases_.emplace_back(one_);
    for (const Slot slot : slots) set_number(one, slot, number);
  }

  /// Whatever in the case is `from` becomes `to`: a number, a rank, a size or a list's length.
  void replace(int64_t from, int64_t to) {
    replace_numbers(from, to);
    if (to < 0) return;
    std::vector<size_t> of_rank;
    for (size_t tensor = 0; tensor < tensor_count(one_); ++tensor) {
      const std::optional<Shape>& shape = tensor_at(one_, tensor).shape;
      if (shape && std::ssize(*shape) == from && to <= kHighestRankTried) of_rank.push_back(tensor);
      if (shape && element_count(*shape) == from && to > 0) change_size(tensor, to);
    }
    if (of_rank.size() > 1 && to > 0) {
      Case& all = cases_.emplace_back(one_);
      for (const size_t tensor : of_rank) tensor_at(all, tensor).shape = usual_shape(to);
    }
    for (const size_t tensor : of_rank) change_rank(tensor, to);
    for (size_t i = 0; i < one_.attributes.size() && to <= kLongestListTried; ++i) {
      const auto* list = std::get_if<Shape>(&one_.attributes[i]);
      if (list == nullptr || std::ssize(*list) != from) continue;
      Shape resized = list->empty() ? Shape(to, 1) : *list;
      // A list about dimensions is mostly about the last ones.
      if (to < from) resized.erase(resized.begin(), resized.end() - to);
      resized.resize(to, resized.empty() ? 1 : resized.back());
      cases_.emplace_back(one_).attributes[i] = resized;
    }
  }

  void replace_numbers(int64_t from, int64_t to) {
    std::vector<Slot> equal;
    std::map<size_t, std::vector<Slot>> by_axis;
    for (const Slot slot : slots_) {
      if (number_at(one_, slot) != from || (slot.in == Slot::In::Shape && to < 1)) continue;
      equal.push_back(slot);
      if (slot.in == Slot::In::Shape) by_axis[slot.position].push_back(slot);
    }
    // The fewer that change, the more freedom is left. Later tensors follow earlier ones.
    for (size_t i = equal.size(); i-- > 0;) set({&equal[i], 1}, to);
    for (const auto& [axis, slots] : by_axis) set(slots, to);
    if (equal.size() < 2) return;
    cases_.push_back(with_dimension(one_, from, to));
    set(equal, to);
  }

  void change_size(size_t tensor, int64_t size) {
    constexpr size_t kMostShapes = 4;
    std::vector<Shape> shapes = shapes_holding(one_, size, size);
    shapes.resize(std::min(shapes.size(), kMostShapes));
    shapes.push_back({size});
    Shape scaled = *tensor_at(one_, tensor).shape;
    if (scaled.size() > 1) {
      std::ranges::fill(scaled, 1);
      scaled.back() = size;
      shapes.push_back(scaled);
    }
    for (const Shape& shape : shapes) cases_.push_back(with_shape(one_, tensor, shape));
    Case& all = cases_.emplace_back(one_);
    for (Argument& input : all.inputs) {
      if (input.shape == tensor_at(one_, tensor).shape) input.shape = Shape{size};
    }
  }

  void change_rank(size_t tensor, int64_t rank) {
    std::vector<Shape> shapes = {rank == 0 ? Shape{} : usual_shape(rank)};
    for (const Shape& model : {*one_.inputs.front().shape, *tensor_at(one_, tensor).shape}) {
      const int64_t kept = std::min(rank, std::ssize(model));
      if (tensor == 0 && rank > kept) continue;
      Shape last(model.end() - kept, model.end());
      last.insert(last.begin(), rank - kept, 1);
      Shape first(model.begin(), model.begin() + kept);
      first.resize(rank, 1);
      shapes.insert(tensor == 0 ? shapes.end() : shapes.end() - 1, {last, first});
    }
    for (const Shape& shape : shapes) cases_.push_back(with_shape(one_, tensor, shape));
  }

  void change_types() {
    constexpr size_t kMostTypes = 12;
    const std::span<const int> all = prober_.fixed().combinations;
    if (const auto inferred = inferred_combination(signature_, all, one_, refused_.outcome))
      cases_.emplace_back(one_).combination = *inferred;
    for (const int combination : all.first(std::min(all.size(), kMostTypes)))
      cases_.emplace_back(one_).combination = combination;
  }

  void add_optional_inputs() {
    if (one_.inputs.empty()) return;
    Case all = one_;
    for (int parameter = 0; parameter < std::ssize(signature_.inputs); ++parameter) {
      const auto present = std::ranges::find(one_.inputs, parameter, &Argument::parameter);
      if (present != one_.inputs.end()) {
        if (signature_.inputs[parameter].presence == Presence::Dynamic)
          cases_.push_back(with_input(one_, *present));
        continue;
      }
      const Argument input =
          guess_input(signature_, parameter, one_.combination, *one_.inputs.front().shape);
      cases_.push_back(with_input(one_, input));
      all = with_input(std::move(all), input);
    }
    cases_.push_back(std::move(all));
  }

  void change_attribute(size_t index, std::span<const std::string> words) {
    const AttrValue& value = one_.attributes[index];
    const auto offer = [&](AttrValue other) {
      cases_.emplace_back(one_).attributes[index] = std::move(other);
    };
    if (const auto* flag = std::get_if<bool>(&value)) offer(!*flag);
    if (std::holds_alternative<double>(value)) {
      for (const double number : {1.0, 0.5, 1e-5, 0.0, 2.0}) offer(number);
    }
    if (std::holds_alternative<std::string>(value)) std::ranges::for_each(words, offer);
    if (const auto* list = std::get_if<Shape>(&value)) {
      for (const int64_t number : {1, 0, 2})
        offer(Shape(std::max<size_t>(list->size(), 1), number));
      if (!one_.inputs.empty()) offer(*one_.inputs.front().shape);
    }
  }

  const Prober& prober_;
  const Signature& signature_;
  const Probe& refused_;
  Case one_;
  std::vector<Slot> slots_;
  std::vector<Case> cases_;
};

/// A best-first search, by how many checks a case passes.
class HostSearch {
 public:
  HostSearch(Prober& prober, std::span<const std::string> words) : prober_(prober), words_(words) {}

  Probe run(Case start, int rounds) {
    best_ = prober_.ask(std::move(start));
    if (best_.accepted || is_unfinished(best_.outcome.status) || best_.one.inputs.empty())
      return best_;
    seen_.insert(identity_of(best_.one));
    open_.emplace(best_.outcome.host.progress, best_);
    for (; rounds > 0 && !open_.empty() && !best_.accepted && !prober_.exhausted(); --rounds) {
      expand(open_.extract(open_.begin()).mapped());
    }
    return best_;
  }

 private:
  /// Stops at the first batch that gets further than any case has.
  void expand(const Probe& refused) {
    Changes changes(prober_, refused);
    std::span<const HostComparison> rest = refused.outcome.host.comparisons;
    for (size_t batch = kComparisonsInBatch; !rest.empty(); batch *= 2) {
      const size_t count = std::min(batch, rest.size());
      if (gets_further(changes.answering(rest.first(count)))) return;
      rest = rest.subspan(count);
    }
    gets_further(changes.blind(words_));
  }

  bool gets_further(std::vector<Case> cases) {
    if (prober_.exhausted()) return false;
    std::erase_if(cases, [&](const Case& one) { return !seen_.insert(identity_of(one)).second; });
    const int64_t before = best_.outcome.host.progress;
    for (Probe& probe : prober_.ask(std::move(cases))) {
      const int64_t progress = probe.outcome.host.progress;
      if (probe.accepted || progress > best_.outcome.host.progress) best_ = probe;
      if (probe.accepted) return true;
      if (is_unfinished(probe.outcome.status) || ++tried_at_[progress] > kMostAtOneCheck) continue;
      open_.emplace(progress, std::move(probe));
    }
    return best_.outcome.host.progress > before;
  }

  Prober& prober_;
  std::span<const std::string> words_;
  Probe best_;
  std::set<std::string> seen_;
  std::multimap<int64_t, Probe, std::greater<>> open_;
  std::map<int64_t, int> tried_at_;
};

}  // namespace

std::vector<Slot> change_with_followers(Prober& prober, Case& one, Slot slot, int64_t to) {
  const int64_t from = number_at(one, slot);
  std::vector<Slot> others = slots_of(one);
  std::erase_if(others, [&](Slot other) {
    return other == slot || other.in != Slot::In::Shape || number_at(one, other) != from;
  });
  std::vector<Slot> changed = {slot};
  set_number(one, slot, to);
  const auto distance = [](const Probe& probe) {
    return probe.accepted ? INT64_MAX : probe.outcome.host.progress;
  };
  for (int64_t reached = distance(prober.ask(one)); reached != INT64_MAX;) {
    std::vector<Case> cases(others.size(), one);
    for (size_t i = 0; i < others.size(); ++i) set_number(cases[i], others[i], to);
    const std::vector<Probe> asked = prober.ask(std::move(cases));
    const auto best = std::ranges::max_element(asked, {}, distance);
    if (best == asked.end() || distance(*best) <= reached) return {};
    reached = distance(*best);
    const auto follower = others.begin() + (best - asked.begin());
    set_number(one, *follower, to);
    changed.push_back(*follower);
    others.erase(follower);
  }
  return changed;
}

Probe find_accepted(Prober& prober, Case start, std::span<const std::string> words, int rounds) {
  return HostSearch(prober, words).run(std::move(start), rounds);
}

}  // namespace tilewright::contract
