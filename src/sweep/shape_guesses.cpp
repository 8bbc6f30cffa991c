// Tells an operator that is faulty from one that was given the wrong shapes.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "sweep/doubts.h"
#include "sweep/guesses.h"

namespace tilewright::sweep {
namespace {

/// Lengths that nearly any tiling divides well, so that no tail can be mistaken for a shape.
constexpr int64_t kFriendlyLengths[] = {6144, 16384, 49152};
constexpr int64_t kFriendlyRows[][2] = {{48, 256}, {96, 128}, {192, 512}};
constexpr int kHighestRank = 5;

/// How much more room an output gets, to see how far a kernel that overruns it would write.
constexpr int64_t kRoom = 64;

struct Pilot {
  Case one;
  std::vector<int64_t> values;  ///< Of the letters, if it comes from a sweep.
  Outcome outcome;
};

void fly(Executor& executor, std::span<Pilot> pilots) {
  std::vector<Case> cases;
  for (Pilot& pilot : pilots) {
    Case& one = pilot.one;
    const bool fits = data_bytes(executor.signature(), one) <= kMostDataBytes / 8;
    one.depth = fits ? Depth::Data : Depth::Addresses;
    one.work_limit = generous_limit(largest_tensor(one));
    one.print = one.keep_inputs = one.keep_outputs = one.keep_trace = false;
    cases.push_back(one);
  }
  std::vector<Outcome> outcomes = executor.run(cases);
  for (size_t i = 0; i < pilots.size(); ++i) pilots[i].outcome = std::move(outcomes[i]);
}

bool was_launched(const Outcome& outcome) { return outcome.tiling && outcome.instructions > 0; }

const Finding* error_on(const Outcome& outcome, Kind kind, const std::string& tensor) {
  const auto found = std::ranges::find_if(outcome.findings, [&](const Finding& finding) {
    return finding.kind == kind && finding.severity == Severity::Error && finding.range &&
           finding.range->tensor == tensor;
  });
  return found == outcome.findings.end() ? nullptr : &*found;
}

/// Whether the kernel reads some input to its end, and none beyond. One that does not has gone
/// wrong on both sides, which no shape of an output explains.
bool reads_its_inputs(const Outcome& outcome) {
  bool reads = false;
  bool reads_whole = false;
  for (const TensorOutcome& tensor : outcome.tensors) {
    if (tensor.output) continue;
    if (error_on(outcome, Kind::GmOutOfBounds, tensor.name) != nullptr) return false;
    reads |= tensor.read_end > 0;
    reads_whole |= tensor.read_end * 4 > element_count(tensor.tensor.shape) * 3;
  }
  return reads_whole || !reads;
}

/// The elements that the kernel writes of an output, if that is far from its assumed size.
std::optional<int64_t> other_size(Executor& executor, const Pilot& pilot, size_t index) {
  const Outcome& outcome = pilot.outcome;
  const TensorOutcome& output = outcome.tensors[index];
  const int64_t assumed = element_count(output.tensor.shape);
  if (output.shape_source == ShapeSource::Given || !reads_its_inputs(outcome)) return std::nullopt;
  if (const Finding* unwritten = error_on(outcome, Kind::UnwrittenOutput, output.name)) {
    const int64_t written = std::max(output.written_end, unwritten->range->begin);
    // Cores that all write to the start have lost their offsets.
    const bool overlap = std::ranges::any_of(outcome.findings, [](const Finding& finding) {
      return finding.kind == Kind::CoreRace && finding.range && finding.range->end > 64;
    });
    if (written > 0 && written * 2 <= assumed + 1 && !overlap) return written;
  }
  if (error_on(outcome, Kind::GmOutOfBounds, output.name) == nullptr) return std::nullopt;
  Pilot roomy{pilot.one};
  roomy.one.outputs[index - pilot.one.inputs.size()].shape = Shape{assumed * kRoom};
  fly(executor, {&roomy, 1});
  if (!was_launched(roomy.outcome) || !reads_its_inputs(roomy.outcome)) return std::nullopt;
  // It must fill what it writes: a stride that is too long leaves holes.
  const int64_t written = roomy.outcome.tensors[index].written_end;
  const Finding* hole = error_on(roomy.outcome, Kind::UnwrittenOutput, output.name);
  const bool solid = hole == nullptr || hole->range->begin >= written;
  const bool far = written * 2 >= assumed * 3 && written <= assumed * kRoom;
  return solid && far ? std::optional(written) : std::nullopt;
}

/// A product of a number and letters that gives each pilot's size: "1", "m", "2,n".
std::string pattern_for(std::span<const Pilot> pilots, std::span<const int64_t> sizes,
                        std::span<const Letter> letters) {
  for (unsigned chosen = 0; chosen < 1U << std::min<size_t>(letters.size(), 8); ++chosen) {
    std::vector<std::string> parts;
    std::vector<int64_t> products(pilots.size(), 1);
    for (size_t letter = 0; letter < letters.size(); ++letter) {
      if ((chosen >> letter & 1U) == 0) continue;
      parts.emplace_back(1, letters[letter].name);
      for (size_t i = 0; i < pilots.size(); ++i) products[i] *= pilots[i].values[letter];
    }
    const int64_t factor = sizes[0] / std::max<int64_t>(products[0], 1);
    bool fits = true;
    for (size_t i = 0; i < pilots.size(); ++i) fits &= sizes[i] == factor * products[i];
    if (factor > 1 || parts.empty()) parts.insert(parts.begin(), std::to_string(factor));
    if (fits) return join(parts, ",");
  }
  return letters.empty() ? std::to_string(sizes[0]) : "DIMS";
}

/// Throws if every pilot that was launched shows another size for the same output.
void require_outputs_fit(Executor& executor, std::vector<Pilot> pilots,
                         std::span<const Letter> letters) {
  std::erase_if(pilots, [](const Pilot& pilot) { return !was_launched(pilot.outcome); });
  if (pilots.empty()) return;
  const Pilot& first = pilots.front();
  std::vector<std::string> facts;
  std::vector<std::string> flags;
  for (size_t index = first.one.inputs.size(); index < first.outcome.tensors.size(); ++index) {
    std::vector<int64_t> sizes;
    for (const Pilot& pilot : pilots) {
      const std::optional<int64_t> size = other_size(executor, pilot, index);
      if (!size) break;
      sizes.push_back(*size);
    }
    if (sizes.size() < pilots.size()) continue;
    const TensorOutcome& output = first.outcome.tensors[index];
    const bool inferred = output.shape_source == ShapeSource::InferShape;
    facts.push_back(
        fmt::format("the kernel writes {} of {}, whose shape was taken to be {} from {}",
                    count_of(sizes[0], "element"), output.name, to_text(output.tensor.shape),
                    inferred ? "InferShape" : "the first input"));
    flags.push_back(fmt::format("--shape {}={}", output.name, pattern_for(pilots, sizes, letters)));
  }
  if (facts.empty()) return;
  throw NoVerdict(
      fmt::format("{}. Give the right shape, such as {}", join(facts, "; "), join(flags, " ")));
}

/// `one` with another length in place of its first input's last dimension, wherever that occurs.
Case stretched(Case one, int64_t length) {
  const int64_t old = one.inputs.front().shape->back();
  for (auto* arguments : {&one.inputs, &one.outputs}) {
    for (Argument& argument : *arguments) {
      if (!argument.shape || argument.shape->empty() || argument.shape->back() != old) continue;
      argument.shape->back() = length;
      argument.data = nullptr;
    }
  }
  return one;
}

std::vector<Pilot> pilots_of(const Space& space) {
  const std::vector<Domain>& domains = space.domains();
  std::vector<Pilot> pilots;
  for (size_t i = 0; i < std::size(kFriendlyLengths); ++i) {
    std::vector<int64_t> values;
    for (size_t letter = 0; letter < domains.size(); ++letter) {
      const size_t from_end = domains.size() - 1 - letter;
      const int64_t wish = domains.size() == 1 ? kFriendlyLengths[i]
                           : from_end < 2      ? kFriendlyRows[i][1 - from_end]
                                               : 1 + static_cast<int64_t>((i + letter) % 3);
      values.push_back(domains[letter].at_most(wish));
    }
    pilots.push_back({space.make(space.setups().front(), values), values});
  }
  return pilots;
}

/// A pilot with the same elements, in more dimensions.
Pilot with_rank(const Pilot& flat, int rank) {
  Shape shape(rank - 2, 2);
  shape.insert(shape.end(), {flat.values[0] / 128 >> (rank - 2), 128});
  Pilot pilot{flat.one};
  for (Argument& input : pilot.one.inputs) input.shape = shape;
  return pilot;
}

/// Whether it failed as an operator does that looks for a dimension that is not there.
bool fails_as_if_misshapen(const Outcome& outcome) {
  return outcome.status == Status::Refused || outcome.status == Status::OverBudget ||
         std::ranges::any_of(outcome.findings, [](const Finding& finding) {
           return finding.severity == Severity::Error &&
                  (finding.kind == Kind::Crash || finding.kind == Kind::InvalidLaunch ||
                   finding.kind == Kind::UnwrittenOutput || finding.kind == Kind::GmOutOfBounds ||
                   finding.kind == Kind::UbOverflow);
         });
}

/// With no shapes given, every input is a vector. Many operators count on more dimensions.
void require_rank_fits(Executor& executor, const Space& space, std::vector<Pilot> flat,
                       std::vector<Prose>& not_reached) {
  if (space.domains().front().declared || was_left_out(flat.back().outcome)) return;
  std::vector<Pilot> ranked;
  for (int rank = 2; rank <= kHighestRank; ++rank) ranked.push_back(with_rank(flat.front(), rank));
  fly(executor, ranked);
  const auto differs = [&](const Pilot& pilot) {
    return pilot.outcome.tiling && !same_tiling(pilot.outcome, flat.front().outcome);
  };
  const auto sensitive = std::ranges::find_if(ranked, differs);
  if (sensitive == ranked.end()) return;
  const auto clean = std::ranges::find_if(ranked, is_clean, &Pilot::outcome);
  const int rank =
      2 + static_cast<int>((clean == ranked.end() ? sensitive : clean) - ranked.begin());
  const std::string advice = shape_advice(executor.signature(), rank);

  // One that takes a vector for a single row fails only on long ones.
  for (const int64_t length : {64, 1024}) {
    flat.push_back({space.make(space.setups().front(), {&length, 1})});
    fly(executor, {&flat.back(), 1});
  }
  if (std::ranges::all_of(flat, fails_as_if_misshapen, &Pilot::outcome)) {
    const std::string& reason = flat.front().outcome.reason;
    const bool refused = flat.front().outcome.status == Status::Refused && !reason.empty();
    throw NoVerdict(fmt::format(
        "{} does not work on inputs of one dimension{}, and its tiling looks at more. {}",
        executor.signature().name, refused ? " (" + reason + ")" : "", advice));
  }
  not_reached.push_back("inputs of several dimensions, which the tiling treats differently. " +
                        advice);
}

}  // namespace

std::string shape_advice(const Signature& signature, int rank) {
  const std::string_view letters = "a,b,c,m,n";
  const std::string_view dims = letters.substr(letters.size() + 1 - 2 * rank);
  std::vector<std::string> flags;
  for (const Parameter& input : signature.inputs) {
    if (input.presence == Presence::Optional) continue;
    flags.push_back(fmt::format("--shape {}={}", input.name, dims));
  }
  return fmt::format(
      "Give each input's shape in letters or numbers, and limit a letter if need "
      "be, in the form {} --dim n=8..4096:8 (or the same in tilewright.toml)",
      join(flags, " "));
}

void require_output_shapes(Executor& executor, const Case& one, const Outcome& outcome) {
  if (!has_error(outcome) || !was_launched(outcome) || one.inputs.empty()) return;
  std::vector<Pilot> pilots = {{one, {}, outcome}};
  bool suspect = false;
  for (size_t index = one.inputs.size(); index < outcome.tensors.size(); ++index) {
    suspect = suspect || other_size(executor, pilots.front(), index).has_value();
  }
  if (!suspect) return;
  const Shape shape = one.inputs.front().shape.value_or(Shape{});
  if (!shape.empty()) {
    for (const int64_t length : kFriendlyLengths) {
      pilots.push_back({stretched(one, shape.size() == 1 ? length : length / 16)});
    }
    fly(executor, std::span(pilots).subspan(1));
    // A shape that the operator is not made for shows nothing.
    pilots.erase(
        std::remove_if(pilots.begin() + 1, pilots.end(),
                       [](const Pilot& pilot) { return !reads_its_inputs(pilot.outcome); }),
        pilots.end());
  }
  require_outputs_fit(executor, std::move(pilots), {});
}

void require_fitting_shapes(Executor& executor, const Space& space,
                            std::vector<Prose>& not_reached) {
  const CaseMaker& maker = space.maker();
  std::vector<Pilot> pilots = pilots_of(space);
  if (maker.letters().empty()) pilots.resize(1);
  fly(executor, pilots);
  // A narrow --dim may allow no friendly shape, so other shapes have their say as well.
  const bool narrow = largest_tensor(pilots.back().one) < kFriendlyLengths[0];
  if (maker.letters().empty() || narrow) {
    require_output_shapes(executor, pilots.back().one, pilots.back().outcome);
  } else {
    require_outputs_fit(executor, pilots, maker.letters());
  }
  if (!maker.has_shapes() && !maker.letters().empty()) {
    require_rank_fits(executor, space, std::move(pilots), not_reached);
  }
}

bool is_about_size(const Finding& finding) {
  return finding.severity == Severity::Error &&
         (finding.kind == Kind::GmOutOfBounds || finding.kind == Kind::UnwrittenOutput);
}

void note_assumed_shape(const CaseMaker& maker, const Outcome& outcome, Finding& finding) {
  if (!is_about_size(finding) || !finding.range) return;
  const auto tensor =
      std::ranges::find(outcome.tensors, finding.range->tensor, &TensorOutcome::name);
  if (tensor == outcome.tensors.end()) return;
  const bool assumed = tensor->output ? tensor->shape_source == ShapeSource::FirstInput
                                      : !maker.has_shapes() && tensor != outcome.tensors.begin();
  if (!assumed) return;
  finding.details.push_back(fmt::format(
      "{0} was taken to have the first input's shape; if it has another, give --shape {0}=DIMS",
      tensor->name));
}

}  // namespace tilewright::sweep

namespace tilewright {

void doubt_output_shapes(Runner& runner, const Case& one, const Outcome& outcome) {
  sweep::Executor executor(runner);
  sweep::require_output_shapes(executor, one, outcome);
}

}  // namespace tilewright
