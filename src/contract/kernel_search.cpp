#include "contract/kernel_search.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/rules.h"
#include "cases/measures.h"
#include "contract/guesses.h"
#include "contract/host_search.h"
#include "contract/numbers.h"

namespace tilewright::contract {
namespace {

constexpr int kMostRepairs = 12;
constexpr int kMostLaunchesOfRepair = 40;
constexpr int kRoundsAfterChange = 3;

/// The cases that may fit better than a launched one, likeliest first.
class Repairs {
 public:
  Repairs(const Signature& signature, const Probe& probe)
      : signature_(signature), probe_(probe), one_(probe.one) {}

  std::vector<Case> all() {
    if (probe_.outcome.status == Status::Ran || probe_.outcome.status == Status::Stopped) {
      lengthen_lists();
      change_indices();
      for (size_t tensor = 1; tensor < probe_.uses.size(); ++tensor) reshape(tensor);
      change_numbers();
      add_inputs_and_flip_flags();
      reshape(0);
      scale_up();
    }
    scale_down();
    return std::move(cases_);
  }

 private:
  /// A kernel may take its list to hold two tensors, say.
  void lengthen_lists() {
    if (std::ranges::count(probe_.outcome.findings, Rule::TensorListIndex, &Finding::rule) == 0)
      return;
    constexpr int kMostAdded = 4;
    Case longer = one_;
    for (int added = 0; added < kMostAdded; ++added) {
      for (int parameter = 0; parameter < std::ssize(signature_.inputs); ++parameter) {
        const std::span<const Argument> list = tensors_of(one_.inputs, parameter);
        if (signature_.inputs[parameter].presence == Presence::Dynamic && !list.empty())
          longer = with_input(std::move(longer), list.back());
      }
      cases_.push_back(longer);
    }
  }

  void change_indices() {
    for (size_t input = 0; input < one_.inputs.size(); ++input) {
      if (!may_hold_indices(signature_, one_, input) ||
          describes_the_call(signature_, one_, input) || probe_.uses[input] == Use::Untouched)
        continue;
      for (const int64_t bound : dimensions_of(one_))
        cases_.push_back(with_indices(one_, input, bound));
      cases_.push_back(with_indices(one_, input, 1));
    }
  }

  /// Cores that all write to the start have lost their offsets, and holes come from a wrong stride.
  [[nodiscard]] bool is_written_soundly(size_t output) const {
    return std::ranges::none_of(probe_.outcome.findings, [&](const Finding& finding) {
      if (!finding.range || finding.range->tensor != probe_.outcome.tensors[output].name)
        return false;
      if (is_overlap_of_cores(finding)) return finding.range->end > 64;
      return finding.kind == Kind::UnwrittenOutput && finding.range->begin < probe_.extents[output];
    });
  }

  [[nodiscard]] bool may_have_any_size(size_t output) const {
    return probe_.may_have_any_size(output) && probe_.uses.front() == Use::Whole;
  }

  [[nodiscard]] bool may_be_reshaped(size_t tensor) const {
    if (probe_.uses[tensor] != Use::Part && probe_.uses[tensor] != Use::Overrun) return false;
    if (tensor < one_.inputs.size()) return !describes_the_call(signature_, one_, tensor);
    const int64_t size = element_count(probe_.outcome.tensors[tensor].tensor.shape);
    const int64_t extent = probe_.extents[tensor];
    if (probe_.is_inferred(tensor) || !is_written_soundly(tensor)) return false;
    if (extent < size)
      return (extent * 2 <= size || may_have_any_size(tensor)) && probe_.uses.front() != Use::Part;
    return !probe_.stores_junk;
  }

  void reshape(size_t tensor) {
    constexpr size_t kMostShapes = 4;
    if (!may_be_reshaped(tensor)) return;
    const TensorOutcome& known = probe_.outcome.tensors[tensor];
    const int64_t extent = probe_.extents[tensor];
    const int64_t block = kBlockBytes * 8 / bits_of(known.tensor.dtype);
    // Less than a block is no copy that was rounded up, and one block is most often one number.
    std::vector<Shape> shapes =
        shapes_holding(one_, extent < block ? extent : extent - block + 1, extent);
    if (extent <= (known.output ? block - 1 : 4 * block) && shapes.empty())
      shapes.push_back({extent});
    if (extent == block && shapes.size() > 1)
      std::rotate(shapes.begin(), shapes.end() - 1, shapes.end());
    shapes.resize(std::min(shapes.size(), kMostShapes));
    if (known.output && known.shape_source != ShapeSource::InferShape) add_scaled(shapes, extent);
    if (may_have_any_size(tensor)) shapes.push_back({extent});
    for (const Shape& shape : shapes) {
      // Tensors that are used alike, such as a scale and a shift, change together.
      Case& alike = cases_.emplace_back(one_);
      for (size_t other = tensor; other < probe_.uses.size(); ++other) {
        if (probe_.extents[other] == extent && may_be_reshaped(other))
          tensor_at(alike, other).shape = shape;
      }
    }
  }

  /// With no InferShape, an output may be a small multiple or a part of the first input.
  void add_scaled(std::vector<Shape>& shapes, int64_t extent) const {
    constexpr int64_t kLargestRatio = 4;
    const Shape& first = *one_.inputs.front().shape;
    const int64_t size = element_count(first);
    for (int64_t ratio = 2; ratio <= kLargestRatio && !first.empty(); ++ratio) {
      Shape shape = first;
      if (extent == size * ratio) shape.back() *= ratio;
      if (extent * ratio == size && shape.back() % ratio == 0) shape.back() /= ratio;
      if (shape != first) shapes.push_back(shape);
    }
  }

  /// An attribute may repeat a dimension or a size.
  void change_numbers() {
    std::vector<int64_t> numbers = dimensions_of(one_);
    numbers.insert(numbers.begin(), element_count(*one_.inputs.front().shape));
    numbers.insert(numbers.end(), {1, 0, 2});
    for (const int64_t number : numbers) {
      for (const Slot slot : slots_of(one_)) {
        const bool guessed =
            slot.in == Slot::In::Attribute && signature_.attributes[slot.owner].required;
        if (guessed || (slot.in == Slot::In::Values && slot.position == 0))
          set_number(cases_.emplace_back(one_), slot, number);
      }
    }
  }

  void add_inputs_and_flip_flags() {
    Case all = one_;
    for (int parameter = 0; parameter < std::ssize(signature_.inputs); ++parameter) {
      if (std::ranges::count(one_.inputs, parameter, &Argument::parameter) > 0) continue;
      all = with_input(std::move(all), guess_input(signature_, parameter, one_.combination,
                                                   *one_.inputs.front().shape));
    }
    cases_.push_back(std::move(all));
    // A flag may be what asks for an output.
    if (probe_.uses.back() != Use::Untouched) return;
    for (size_t i = 0; i < one_.attributes.size(); ++i) {
      if (const auto* flag = std::get_if<bool>(&one_.attributes[i]))
        cases_.emplace_back(one_).attributes[i] = !*flag;
    }
  }

  /// Many kernels take only what divides among their cores, or only one size.
  void scale_up() {
    const int64_t size = element_count(*one_.inputs.front().shape);
    const int64_t extent = probe_.extents.front();
    for (const int64_t from : dimensions_of(one_)) {
      if (extent > 0 && extent * from % size == 0)
        cases_.push_back(with_dimension(one_, from, extent * from / size));
    }
    // Others take only square matrices.
    if (const Shape& first = *one_.inputs.front().shape; first.size() > 1)
      cases_.push_back(with_dimension(one_, first.back(), first[first.size() - 2]));
    for (const int64_t from : dimensions_of(one_)) {
      for (const int64_t to : {int64_t{64}, 8 * from, int64_t{1024}})
        cases_.push_back(with_dimension(one_, from, to));
    }
  }

  void scale_down() {
    const std::vector<int64_t> dimensions = dimensions_of(one_);
    for (const int64_t divisor : {16, 2}) {
      Case all = one_;
      for (size_t i = dimensions.size(); i-- > 0;) {
        if (dimensions[i] >= 16 * divisor)
          all = with_dimension(std::move(all), dimensions[i], dimensions[i] / divisor);
      }
      cases_.push_back(std::move(all));
    }
    for (const int64_t from : dimensions) {
      for (const int64_t to : {2, 32}) {
        if (to < from) cases_.push_back(with_dimension(one_, from, to));
      }
    }
  }

  const Signature& signature_;
  const Probe& probe_;
  const Case& one_;
  std::vector<Case> cases_;
};

/// A kernel that ignores the shapes has sizes of its own, whatever they are.
Probe with_own_sizes(Prober& prober, const Probe& probe) {
  Case one = probe.one;
  for (size_t tensor = 0; tensor < probe.uses.size(); ++tensor) {
    if (probe.extents[tensor] > 0) tensor_at(one, tensor).shape = Shape{probe.extents[tensor]};
  }
  Probe asked = prober.ask(one);
  const bool resized = (probe.uses.front() == Use::Part || probe.uses.front() == Use::Overrun) &&
                       !probe.one.inputs.front().shape->empty();
  if (!resized || !asked.accepted) return asked;
  if (same_tiling(asked.outcome, probe.outcome)) return prober.launch(one);
  // The tiling may pass on sizes that the kernel never uses.
  const Probe larger =
      prober.launch(with_dimension(probe.one, probe.one.inputs.front().shape->back(),
                                   2 * probe.one.inputs.front().shape->back()));
  const bool far = probe.extents.front() > 2 * element_count(*probe.one.inputs.front().shape);
  return far && larger.extents == probe.extents ? prober.launch(one) : asked;
}

/// Whether an input's values choose addresses.
bool steers_addresses(Prober& prober, const Probe& fitting, size_t input) {
  Case one = fitting.one;
  one.inputs[input] = {one.inputs[input].parameter, one.inputs[input].shape};
  one.inputs[input].fill = 2 * static_cast<double>(largest_tensor(one)) + 1000;
  const Probe wild = prober.launch(std::move(one));
  return wild.launched() && (!wild.is_no_worse_than(fitting) ||
                             (has_error(wild.outcome) && !has_error(fitting.outcome)));
}

}  // namespace

Probe find_fitting(Prober& prober, Probe best) {
  for (int repairs = 0; repairs < kMostRepairs && best.launched() && !best.fits(); ++repairs) {
    if (best.one.inputs.empty() || best.outcome.status == Status::NotModelled) break;
    const int before = best.misfit;
    int launches = 0;
    for (Case& one : Repairs(prober.signature(), best).all()) {
      if (prober.exhausted() || launches == kMostLaunchesOfRepair) break;
      const Probe asked = find_accepted(prober, std::move(one), {}, kRoundsAfterChange);
      if (!asked.accepted || identity_of(asked.one) == identity_of(best.one)) continue;
      ++launches;
      Probe probe = prober.launch(asked.one);
      if (probe.misfit + 1 >= before) continue;
      best = std::move(probe);
      break;
    }
    if (best.misfit < before) continue;
    if (best.outcome.status == Status::WorkLimit && prober.allow_long_launches()) {
      best = prober.launch(best.one);
      if (best.outcome.status != Status::WorkLimit) continue;
    }
    if (Probe own = with_own_sizes(prober, best); own.fits()) return own;
    break;
  }
  return best;
}

Probe bound_indices(Prober& prober, Probe fitting) {
  for (size_t input = 0; input < fitting.one.inputs.size() && fitting.launched(); ++input) {
    const Argument& argument = fitting.one.inputs[input];
    if (describes_the_call(prober.signature(), fitting.one, input) || argument.distinct ||
        !may_hold_indices(prober.signature(), fitting.one, input))
      continue;
    if (fitting.uses[input] == Use::Untouched || !steers_addresses(prober, fitting, input))
      continue;
    for (const int64_t bound : dimensions_of(fitting.one)) {
      Probe probe = prober.launch(with_indices(fitting.one, input, bound));
      if (!probe.is_no_worse_than(fitting) || probe.has_error(Kind::UbOutOfBounds) ||
          probe.has_error(Kind::GmOutOfBounds))
        continue;
      fitting = std::move(probe);
      break;
    }
  }
  return fitting;
}

}  // namespace tilewright::contract
