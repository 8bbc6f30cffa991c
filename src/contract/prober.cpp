#include "contract/prober.h"

#include <algorithm>
#include <utility>

#include "base/round_up.h"
#include "base/rules.h"
#include "cases/measures.h"
#include "cases/type_combinations.h"
#include "contract/guesses.h"
#include "contract/numbers.h"

namespace tilewright::contract {
namespace {

constexpr int64_t kStepsToAsk = 200;
constexpr int64_t kElementsInProbeStep = 32;
/// A hang costs seconds, and a death a new worker. These are shares of the allowance.
constexpr int64_t kMostProbeHangs = 4;
constexpr int64_t kMostProbeDeaths = 100;
constexpr int64_t kShareOfOneLaunch = 16;
constexpr int64_t kShareOfLongLaunch = 4;
/// In calls. Smaller shapes show as much.
constexpr int64_t kLongestUsualLaunch = 1'000'000;

constexpr double kLargestProbe = 0x1p34;
constexpr int64_t kMostProbeData = 32 << 20;
constexpr int64_t kMostProbeMemory = 256 << 20;
constexpr int64_t kLeastRoom = 1 << 16;
constexpr int64_t kMostRoomWithData = 1 << 21;
constexpr int64_t kRoomOnAddresses = int64_t{1} << 32;

bool makes_sense(const Case& one) {
  constexpr size_t kHighestProbeRank = 8;
  for (size_t index = 0; index < tensor_count(one); ++index) {
    const Shape shape = tensor_at(one, index).shape.value_or(Shape{});
    double size = 1;
    for (const int64_t dim : shape) size *= dim < 1 ? kLargestProbe * 2 : static_cast<double>(dim);
    if (size > kLargestProbe || shape.size() > kHighestProbeRank) return false;
  }
  return true;
}

/// A copy of whole blocks may go this far.
int64_t padded_size(const Tensor& tensor) {
  const int64_t block = kBlockBytes * 8 / bits_of(tensor.dtype);
  return round_up(element_count(tensor.shape), block) + block;
}

int64_t extent_of(const TensorOutcome& tensor) {
  return std::max(tensor.read_end, tensor.written_end);
}

bool overruns(const Outcome& outcome, int64_t room, bool only_outputs = false) {
  return std::ranges::any_of(outcome.tensors,
                             [&](const TensorOutcome& tensor) {
                               return (tensor.output || !only_outputs) &&
                                      extent_of(tensor) >
                                          std::max(room, padded_size(tensor.tensor));
                             }) ||
         std::ranges::count(outcome.findings, Rule::GmRawPointer, &Finding::rule) > 0;
}

Use use_of(const Outcome& outcome, const TensorOutcome& tensor) {
  const int64_t size = element_count(tensor.tensor.shape);
  const int64_t extent = extent_of(tensor);
  if (extent > padded_size(tensor.tensor)) return Use::Overrun;
  if (!tensor.output) {
    // A window that moves in strides may leave the last rows out.
    return extent == 0 ? Use::Untouched : extent * 4 <= size * 3 ? Use::Part : Use::Whole;
  }
  for (const Finding& finding : outcome.findings) {
    if (finding.rule != Rule::OutputGap || !finding.range) continue;
    // Outputs that one line stores share a finding.
    const bool gap = finding.range->tensor == tensor.name ? finding.range->begin < size
                                                          : extent > 0 && extent < size;
    if (gap) return extent == 0 ? Use::Untouched : Use::Part;
  }
  return outcome.status != Status::Ran && extent < size ? Use::Part : Use::Whole;
}

/// An input of a few elements, such as a bias, can be too short by half and still end in its
/// padding.
bool is_used_past_its_end(const Outcome& outcome, const TensorOutcome& tensor) {
  const int64_t size = element_count(tensor.tensor.shape);
  if (tensor.output || tensor.tensor.shape == outcome.tensors.front().tensor.shape ||
      extent_of(tensor) < 2 * size)
    return false;
  return std::ranges::any_of(outcome.findings, [&](const Finding& finding) {
    const auto names_it = [&](const FindingArgument& argument) {
      const auto* text = std::get_if<std::string>(&argument.value);
      return text != nullptr && *text == tensor.name;
    };
    return finding.rule == Rule::FromPastTensor && std::ranges::any_of(finding.arguments, names_it);
  });
}

/// `seen` is the probe's outcome, or that of a run with more room.
void judge_uses(Probe& probe, const Outcome& seen) {
  probe.misfit = seen.status == Status::Ran ? 0 : seen.status == Status::Stopped ? 12 : 200;
  probe.misfit += has_error(probe.outcome) ? 1 : 0;
  probe.stores_junk = std::ranges::any_of(seen.findings, [](const Finding& finding) {
    return finding.severity == Severity::Error &&
           (finding.kind == Kind::UbOutOfBounds || finding.kind == Kind::UninitializedOutput);
  });
  for (const TensorOutcome& tensor : seen.tensors) {
    const bool by_pointer =
        std::ranges::any_of(probe.outcome.findings, [&](const Finding& finding) {
          return finding.rule == Rule::GmRawPointer && finding.range &&
                 finding.range->tensor == tensor.name;
        });
    const Use use = probe.uses.emplace_back(
        by_pointer || is_used_past_its_end(probe.outcome, tensor) ? Use::Overrun
                                                                  : use_of(seen, tensor));
    probe.extents.push_back(extent_of(tensor));
    if (use == Use::Overrun) probe.misfit += 6;
    if (use == Use::Part) probe.misfit += tensor.output ? 5 : 3;
    if (use == Use::Untouched) probe.misfit += tensor.output ? 8 : 2;
  }
}

}  // namespace

bool is_overlap_of_cores(const Finding& finding) {
  return finding.kind == Kind::CoreRace && finding.severity == Severity::Error &&
         finding.rule != Rule::SharedCacheLine && finding.rule != Rule::LineSharedWithCopy;
}

bool Probe::fits() const {
  if (!launched() || outcome.status != Status::Ran) return false;
  for (size_t index = 0; index < uses.size(); ++index) {
    const bool unread = uses[index] == Use::Untouched && index < one.inputs.size();
    if (uses[index] != Use::Whole && !unread) return false;
  }
  // An operator with no output works in place, so it must touch an input.
  return std::ranges::count(uses, Use::Whole) > 0;
}

bool Probe::is_no_worse_than(const Probe& other) const {
  if (!launched() || uses.size() != other.uses.size()) return fits();
  if (outcome.status != Status::Ran && outcome.status != other.outcome.status) return false;
  return std::ranges::equal(uses, other.uses,
                            [](Use own, Use others) { return own == Use::Whole || own == others; });
}

bool Probe::has_error(Kind kind) const {
  return std::ranges::any_of(outcome.findings, [&](const Finding& finding) {
    return finding.kind == kind && finding.severity == Severity::Error;
  });
}

bool Probe::is_inferred(size_t tensor) const {
  const TensorOutcome& output = outcome.tensors[tensor];
  return output.shape_source == ShapeSource::InferShape &&
         (one.inputs.empty() || output.tensor.shape != one.inputs.front().shape);
}

bool Probe::may_have_any_size(size_t output) const {
  return outcome.tensors[output].shape_source == ShapeSource::FirstInput &&
         one.inputs.front().shape->size() > 2;
}

Case Probe::with_output_shapes() const {
  Case wide = one;
  for (size_t index = one.inputs.size(); index < outcome.tensors.size(); ++index) {
    std::optional<Shape>& shape = tensor_at(wide, index).shape;
    // Where InferShape failed, it may have something to say of the next case.
    if (!shape && !is_inferred(index) && !outcome.host.inference_failed)
      shape = outcome.tensors[index].tensor.shape;
  }
  return wide;
}

std::optional<int> inferred_combination(const Signature& signature,
                                        std::span<const int> combinations, const Case& one,
                                        const Outcome& outcome) {
  const std::vector<DType>& types = outcome.host.output_types;
  const auto agrees = [&](int combination) {
    for (size_t i = 0; i < types.size(); ++i) {
      const DType declared = signature.outputs[one.outputs[i].parameter].dtypes[combination];
      if (types[i] != DType::None && types[i] != declared) return false;
    }
    return same_inputs(signature, combination, one.combination);
  };
  // The generator's InferDataType copies the first input's type, and many keep it unread.
  const auto is_copy = [&](DType type) {
    return type == DType::None || type == dtype_of(signature, one.combination);
  };
  const auto names_a_type = [](const Attribute& attribute) {
    return mentions(attribute.name, "type");
  };
  if (agrees(one.combination) || (std::ranges::all_of(types, is_copy) &&
                                  std::ranges::none_of(signature.attributes, names_a_type)))
    return std::nullopt;
  const auto other = std::ranges::find_if(combinations, agrees);
  return other == combinations.end() ? std::nullopt : std::optional(*other);
}

bool Prober::allow_long_launches() {
  std::erase_if(launched_,
                [](const auto& entry) { return entry.second.outcome.status == Status::WorkLimit; });
  return !std::exchange(launches_long_, true);
}

Case Prober::conformed(Case one) const {
  const Case& fixed = fixed_.one;
  for (size_t i = 0; i < one.attributes.size(); ++i) {
    if (fixed_.attributes[i]) one.attributes[i] = fixed.attributes[i];
  }
  const auto restore = [&](std::vector<Argument>& own, const std::vector<Argument>& given,
                           size_t first) {
    for (Argument& tensor : own) {
      const auto place = &tensor - &*std::ranges::find(own, tensor.parameter, &Argument::parameter);
      const auto same = tensors_of(given, tensor.parameter);
      if (same.empty()) continue;
      Argument model = same[std::min(place, std::ssize(same) - 1)];
      if (fixed_.shapes[first + tensor.parameter]) tensor.shape = model.shape;
      model.shape = tensor.shape;
      if (fixed_.values[first + tensor.parameter]) tensor = std::move(model);
    }
  };
  restore(one.inputs, fixed.inputs, 0);
  restore(one.outputs, fixed.outputs, signature().inputs.size());
  for (Argument& input : one.inputs) {
    // A change of rank that is made to all tensors must leave a list of pads or sizes a list.
    const bool is_list = !input.list.empty() && !fixed_.shapes[input.parameter] &&
                         list_by_name(signature().inputs[input.parameter].name, {1});
    if (is_list && input.shape->size() > 2) input.shape = Shape{std::ssize(input.list)};
  }
  one.depth = Depth::Tiling;
  one.keep_host_trace = true;
  return one;
}

bool Prober::accepts(const Case& one, const Outcome& outcome) const {
  return outcome.status == Status::Ran &&
         (overlooks_inference_ || !outcome.host.inference_failed) &&
         !inferred_combination(signature(), fixed_.combinations, one, outcome);
}

std::vector<Outcome> Prober::run(std::span<const Case> cases) {
  std::vector<Outcome> outcomes;
  while (outcomes.size() < cases.size() && left_ > 0) {
    const size_t done = outcomes.size();
    for (Outcome& outcome : executor_.run_all(cases.subspan(done))) {
      if (outcome.status == Status::NotRun && outcomes.size() > done) break;
      left_ -= kStepsToAsk + outcome.instructions;
      if (outcome.worker == WorkerFate::Hung) left_ -= allowance_ / kMostProbeHangs;
      if (outcome.worker == WorkerFate::Died) left_ -= allowance_ / kMostProbeDeaths;
      outcomes.push_back(std::move(outcome));
    }
  }
  outcomes.resize(cases.size(), Outcome{.status = Status::NotRun});
  return outcomes;
}

std::vector<Probe> Prober::ask(std::vector<Case> cases) {
  std::vector<Probe> probes(cases.size(), Probe{.outcome = {.status = Status::NotRun}});
  std::vector<Case> sensible;
  std::vector<size_t> places;
  for (size_t i = 0; i < cases.size(); ++i) {
    probes[i].one = conformed(std::move(cases[i]));
    if (!makes_sense(probes[i].one)) continue;
    sensible.push_back(probes[i].one);
    places.push_back(i);
  }
  std::vector<Outcome> outcomes = run(sensible);
  for (size_t i = 0; i < places.size(); ++i) {
    Probe& probe = probes[places[i]];
    probe.outcome = std::move(outcomes[i]);
    probe.accepted = accepts(probe.one, probe.outcome);
  }
  return probes;
}

Probe Prober::ask(Case one) { return std::move(ask(std::vector{std::move(one)}).front()); }

Outcome Prober::run_kernel(Case one, int64_t room) {
  const bool with_data =
      room <= kMostRoomWithData && data_bytes(signature(), one) <= kMostProbeData;
  one.depth = with_data ? Depth::Data : Depth::Addresses;
  one.makes_up_values = true;
  one.room = room;
  one.data_limit = kMostProbeMemory;
  one.work_limit = launches_long_ ? allowance_ / kShareOfLongLaunch
                                  : std::min(allowance_ / kShareOfOneLaunch, kLongestUsualLaunch);
  if (with_data)
    left_ -= std::max(room, largest_tensor(one)) * static_cast<int64_t>(tensor_count(one)) /
             kElementsInProbeStep;
  return std::move(run({&one, 1}).front());
}

Probe Prober::launch(Case one) {
  const std::string identity = identity_of(conformed(one));
  if (const auto known = launched_.find(identity); known != launched_.end()) return known->second;
  Probe probe = ask(std::move(one));
  if (!probe.accepted) return probe;
  Case sized = probe.one;
  for (const TensorOutcome& tensor : probe.outcome.tensors) {
    sized.inferred_elements = std::max(sized.inferred_elements, element_count(tensor.tensor.shape));
  }
  Outcome outcome = run_kernel(sized, 0);
  if (outcome.tensors.size() != tensor_count(sized)) return probe;
  probe.outcome = outcome;
  // A kernel that keeps overrunning is stopped, before it has shown how far it would go.
  for (const int64_t room :
       {std::clamp(16 * largest_tensor(sized), kLeastRoom, kMostRoomWithData), kRoomOnAddresses}) {
    const bool shows_more =
        outcome.status == Status::Stopped ||
        (outcome.status == Status::Ran && room != kRoomOnAddresses && overruns(outcome, 0, true));
    if (!shows_more || !overruns(outcome, 0) || exhausted()) break;
    Outcome roomy = run_kernel(sized, room);
    probe.outruns_room =
        roomy.status != Status::Ran && (is_unfinished(roomy.status) || overruns(roomy, room));
    if (roomy.status == Status::Ran || (roomy.status == Status::Stopped && roomy.tiling))
      outcome = std::move(roomy);
    if (!overruns(outcome, room)) break;
  }
  judge_uses(probe, outcome);
  return launched_[identity] = probe;
}

}  // namespace tilewright::contract
