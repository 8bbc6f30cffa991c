#include "contract/doubt.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "base/rules.h"
#include "cases/domain.h"
#include "cases/measures.h"
#include "contract/demotion.h"
#include "contract/generalise.h"
#include "contract/numbers.h"

namespace tilewright::contract {
namespace {

/// The host side's answer to each dimension of a tensor being doubled in turn.
std::vector<Probe> ask_with_each_doubled(Prober& prober, const Probe& witness, size_t tensor) {
  const Shape shape = witness.outcome.tensors[tensor].tensor.shape;
  std::vector<Case> cases;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    Shape doubled = shape;
    doubled[axis] *= 2;
    cases.push_back(with_shape(witness.one, tensor, doubled));
  }
  return prober.ask(std::move(cases));
}

/// As that of a selection does, whose output is only as long as there are matches.
bool is_written_as_the_data_decides(Prober& prober, const Probe& witness, size_t output) {
  Case one = witness.one;
  for (Argument& input : one.inputs) {
    if (input.list.empty()) input.fill = 0;
  }
  const Probe zeros = prober.launch(std::move(one));
  return zeros.launched() && zeros.outcome.status == witness.outcome.status &&
         zeros.extents[output] != witness.extents[output];
}

/// Whether the host side stands behind this input's shape.
bool is_confirmed_input(Prober& prober, const Probe& witness, size_t input) {
  const auto refuses = [](const Probe& probe) { return !probe.accepted; };
  if (input != 0 && std::ranges::all_of(ask_with_each_doubled(prober, witness, input), refuses))
    return true;
  // The first input, and any that is treated just like it, may have any shape that is read in full.
  const bool as_far =
      witness.extents[input] == witness.extents[0] ||
      (witness.outcome.status != Status::Ran && witness.extents[input] * 2 > witness.extents[0] &&
       witness.extents[0] * 2 > witness.extents[input]);
  if (witness.one.inputs[input].shape != witness.one.inputs[0].shape || !as_far ||
      witness.uses[input] != witness.uses[0])
    return false;
  // One that goes many times as far has sizes of its own, whatever its tiling data says.
  constexpr int64_t kFarOverrun = 8;
  if (witness.outruns_room ||
      witness.extents[0] >
          kFarOverrun * std::max<int64_t>(element_count(*witness.one.inputs[0].shape), 1024)) {
    return std::ranges::all_of(ask_with_each_doubled(prober, witness, input), refuses);
  }
  const bool far = witness.extents[0] * 2 < element_count(*witness.one.inputs[0].shape);
  if (far && witness.outcome.status == Status::Ran && witness.one.inputs[0].shape->size() > 1)
    return false;
  return std::ranges::none_of(ask_with_each_doubled(prober, witness, 0), [&](const Probe& probe) {
    return probe.accepted && same_tiling(probe.outcome, witness.outcome);
  });
}

/// A pooling may have a few more results than inputs. Where raw pointers read, nothing shows
/// whether the input was overrun too, as it would be by a wrong tiling.
bool may_be_raw_pooling(const Probe& probe, size_t tensor) {
  return probe.uses[tensor] == Use::Overrun && probe.uses.front() == Use::Untouched &&
         probe.may_have_any_size(tensor);
}

bool is_confirmed_output(Prober& prober, const Probe& witness, size_t output) {
  const int64_t size = element_count(witness.outcome.tensors[output].tensor.shape);
  const int64_t extent = witness.extents[output];
  if (witness.uses[output] == Use::Untouched) {
    // Of several outputs, some are written only on request.
    return witness.one.outputs.size() == 1 && witness.uses.front() != Use::Untouched;
  }
  if (witness.uses[output] == Use::Part && is_written_as_the_data_decides(prober, witness, output))
    return false;
  if (may_be_raw_pooling(witness, output)) return false;
  if (witness.is_inferred(output) || (extent * 2 > size && extent * 2 < size * 3)) return true;
  // A fault on both sides, in UB or between cores is no matter of shapes.
  return witness.extents.front() == extent || witness.stores_junk ||
         std::ranges::any_of(witness.outcome.findings, is_overlap_of_cores);
}

bool is_confirmed(Prober& prober, const Probe& witness, size_t tensor) {
  return tensor < witness.one.inputs.size() ? is_confirmed_input(prober, witness, tensor)
                                            : is_confirmed_output(prober, witness, tensor);
}

/// Round values for the letters, from the first input's last: for a form of few letters, and of
/// many.
struct DistinctValues {
  std::array<int64_t, 3> of_few;
  std::array<int64_t, 5> of_many;
};
constexpr DistinctValues kFalling{{64, 48, 16}, {32, 16, 8, 3, 2}};
constexpr DistinctValues kRising{{16, 48, 128}, {16, 32, 3, 8, 4}};

Case at_values(const DistinctValues& distinct, const Form& form, const Signature& signature,
               const Case& model) {
  const CaseMaker maker(form.settings, signature);
  const std::span<const int64_t> wishes = maker.letters().size() <= distinct.of_few.size()
                                              ? std::span<const int64_t>(distinct.of_few)
                                              : distinct.of_many;
  std::vector<int64_t> values;
  for (const Letter& letter : maker.letters()) {
    const int64_t wish = wishes[std::min(kLetterNames.find(letter.name), wishes.size() - 1)];
    const DimRange range = letter.range.value_or(DimRange{1, kLargestSize, 1});
    values.push_back(Domain{range.first, range.last, range.step}.at_least(wish));
  }
  return maker.make(model.platform, model.combination, values);
}

/// The sizes, positions and bounds that the search chose, and that are no dimension of a tensor.
std::vector<Slot> made_up_sizes(const Prober& prober, const Case& one) {
  const Signature& signature = prober.signature();
  const auto is_made_up = [&](Slot slot) {
    if (slot.in == Slot::In::Shape || number_at(one, slot) < 2) return false;
    if (slot.in == Slot::In::Attribute) {
      const Attribute& attribute = signature.attributes[slot.owner];
      return !prober.fixed().attributes[slot.owner] && !names_an_axis(attribute.name) &&
             (attribute.required || one.attributes[slot.owner] != attribute.value);
    }
    const int parameter = one.inputs[slot.owner].parameter;
    return !prober.fixed().values[parameter] && !names_an_axis(signature.inputs[parameter].name);
  };
  std::vector<Slot> slots = slots_of(one);
  std::erase_if(slots, std::not_fn(is_made_up));
  return slots;
}

/// The bound of an index can be put right. Any other number that fits may mean anything.
bool has_made_up_size(const Prober& prober, const Case& one) {
  return std::ranges::any_of(made_up_sizes(prober, one),
                             [](Slot slot) { return slot.in != Slot::In::IndexBound; });
}

/// A wrong tiling overruns several tensors together. A number that does not go with the shapes, and
/// that the host side takes on trust, overruns only the one that it describes.
bool is_overrun_alone(const Probe& probe, size_t tensor) {
  const int64_t size = element_count(probe.outcome.tensors[tensor].tensor.shape);
  return probe.uses[tensor] == Use::Overrun && probe.extents[tensor] * 2 > size * 3 &&
         std::ranges::count(probe.uses, Use::Overrun) == 1;
}

bool is_far_from_its_shape(Prober& prober, const Probe& probe, size_t tensor, const Form& form) {
  const TensorOutcome& seen = probe.outcome.tensors[tensor];
  const auto stated =
      std::ranges::find(form.settings.shapes, seen.name, &Named<ShapePattern>::name);
  const bool pinned = stated != form.settings.shapes.end() && fixed_shape(stated->value);
  const int64_t size = element_count(seen.tensor.shape);
  const int64_t extent = probe.extents[tensor];
  const bool overrun = probe.uses[tensor] == Use::Overrun && extent * 2 > size * 3;
  const bool short_of_it = seen.output && probe.uses[tensor] == Use::Part &&
                           probe.outcome.status == Status::Ran && extent * 2 <= size;
  if (!overrun && !short_of_it) return false;
  if (!pinned) return !is_confirmed(prober, probe, tensor);
  const std::vector<Probe> doubled = ask_with_each_doubled(prober, probe, tensor);
  return doubled.empty() || std::ranges::any_of(doubled, &Probe::accepted);
}

std::optional<Probe> refute_at(const DistinctValues& values, Prober& prober, const Probe& witness,
                               Form& form) {
  const Case one = at_values(values, form, prober.signature(), witness.one);
  if (one.inputs.size() != witness.one.inputs.size() ||
      selects_more_than_there_are(form, prober.signature(), one))
    return std::nullopt;
  Probe other = prober.launch(one);
  if (!other.launched() || is_unfinished(other.outcome.status)) return std::nullopt;
  const std::vector<Slot> made_up = made_up_sizes(prober, other.one);
  const bool only_bounds = !has_made_up_size(prober, other.one);
  for (size_t tensor = 0; tensor < other.uses.size(); ++tensor) {
    const std::string& name = other.outcome.tensors[tensor].name;
    if (other.uses[tensor] == witness.uses[tensor] || std::ranges::count(form.doubted, name) > 0)
      continue;
    const bool by_number = !made_up.empty() && is_overrun_alone(other, tensor);
    if (is_far_from_its_shape(prober, other, tensor, form) || (by_number && only_bounds)) {
      form.doubted.push_back(name);
      form.all_in_doubt = true;
    } else if (by_number || may_be_raw_pooling(other, tensor)) {
      form.doubted.push_back(name);
      form.unconfirmed.push_back(name);
    }
  }
  return form.all_in_doubt ? std::optional(std::move(other)) : std::nullopt;
}

}  // namespace

std::optional<Probe> refute(Prober& prober, const Probe& witness, Form& form) {
  if (form.source != Form::Source::Found || form.home.empty() || form.all_in_doubt ||
      prober.exhausted())
    return std::nullopt;
  std::optional<Probe> other = refute_at(kFalling, prober, witness, form);
  return other || made_up_sizes(prober, witness.one).empty()
             ? other
             : refute_at(kRising, prober, witness, form);
}

void note_doubts(Prober& prober, const Probe& witness, Form& form) {
  const size_t inputs = witness.one.inputs.size();
  const bool ended = witness.outcome.status == Status::Ran;
  const bool fills_outputs = std::all_of(
      witness.uses.begin() + static_cast<int64_t>(std::min(inputs, witness.uses.size())),
      witness.uses.end(), [](Use use) { return use == Use::Whole; });
  for (size_t tensor = 0; tensor < witness.uses.size() && inputs > 0; ++tensor) {
    const Use use = witness.uses[tensor];
    const bool output = tensor >= inputs;
    // A kernel that was stopped would have gone further, and one that selects reads only a part.
    const bool matters =
        use == Use::Overrun ||
        (ended && use != Use::Whole && (output || (use == Use::Part && !fills_outputs))) ||
        (!ended && tensor == 0);
    const bool unseen =
        is_unfinished(witness.outcome.status) && tensor > 0 && !witness.is_inferred(tensor);
    if (unseen &&
        std::ranges::any_of(ask_with_each_doubled(prober, witness, tensor), &Probe::accepted)) {
      form.doubted.push_back(witness.outcome.tensors[tensor].name);
      continue;
    }
    const bool to_its_end =
        witness.extents[tensor] >= element_count(witness.outcome.tensors[tensor].tensor.shape);
    if (!matters && !output && tensor > 0 && !to_its_end &&
        !is_confirmed_input(prober, witness, tensor))
      form.unconfirmed.push_back(witness.outcome.tensors[tensor].name);
    const bool is_fitted = output && use == Use::Whole && tensor_at(witness.one, tensor).shape &&
                           form.source == Form::Source::Found;
    if (is_fitted && is_written_as_the_data_decides(prober, witness, tensor))
      form.doubted.push_back(witness.outcome.tensors[tensor].name);
    if (!matters || is_confirmed(prober, witness, tensor)) continue;
    form.doubted.push_back(witness.outcome.tensors[tensor].name);
    form.all_in_doubt |= !output || use == Use::Overrun;
  }
  // Where one guess is too large and another too small, the kernel has sizes of its own.
  for (size_t tensor = 1; tensor < std::min(inputs, witness.uses.size()) && !form.all_in_doubt;
       ++tensor) {
    const std::string& name = witness.outcome.tensors[tensor].name;
    if (witness.uses[tensor] != Use::Part || std::ranges::count(form.unconfirmed, name) == 0 ||
        witness.uses.front() != Use::Overrun)
      continue;
    form.doubted.push_back(name);
    form.all_in_doubt = true;
  }
  // With no output borne out, nothing shows that the kernel did its work.
  const auto is_doubted = [&](const TensorOutcome& tensor) {
    return !tensor.output || std::ranges::count(form.doubted, tensor.name) > 0;
  };
  form.all_in_doubt |= ended && !form.doubted.empty() && witness.extents.back() == 0 &&
                       std::ranges::all_of(witness.outcome.tensors, is_doubted);
  for (size_t output = inputs; output < witness.uses.size(); ++output) {
    form.sizes_in_doubt |=
        form.source == Form::Source::Found && witness.uses[output] != Use::Untouched &&
        is_doubted(witness.outcome.tensors[output]) && has_made_up_size(prober, witness.one);
  }

  Case open = witness.one;
  for (Argument& output : open.outputs) output.shape.reset();
  if (identity_of(open) == identity_of(witness.one)) return;
  const Probe inferred = prober.ask(std::move(open));
  for (size_t tensor = inputs; tensor < inferred.outcome.tensors.size() && witness.fits();
       ++tensor) {
    const TensorOutcome& output = inferred.outcome.tensors[tensor];
    const bool copied =
        output.shape_source == ShapeSource::InferShape && !inferred.is_inferred(tensor);
    if (copied && element_count(output.tensor.shape) !=
                      element_count(witness.outcome.tensors[tensor].tensor.shape))
      form.overruled.push_back(output.name);
  }
}

}  // namespace tilewright::contract
