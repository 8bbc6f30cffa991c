// Tells an operator that is faulty from one that was given the wrong shapes.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "cases/assumptions.h"
#include "cases/measures.h"
#include "cases/verdict.h"

namespace tilewright {
namespace {

/// Lengths that nearly any tiling divides well, so that no tail can be mistaken for a shape.
constexpr int64_t kFriendlyLengths[] = {6144, 16384, 49152};

/// How much more room an output gets, to see how far a kernel that overruns it would write.
constexpr int64_t kRoom = 64;

/// A larger probe runs without data.
constexpr int64_t kMostProbeBytes = 32 << 20;

struct Probe {
  Case one;

  Outcome outcome;
};

void run(Executor& executor, std::span<Probe> probes) {
  std::vector<Case> cases;
  for (Probe& probe : probes) {
    Case& one = probe.one;
    const bool fits = data_bytes(executor.signature(), one) <= kMostProbeBytes;
    one.depth = fits ? Depth::Data : Depth::Addresses;
    one.work_limit = generous_limit(largest_tensor(one));
    one.print = one.keep_inputs = one.keep_outputs = one.keep_trace = false;
    cases.push_back(one);
  }
  std::vector<Outcome> outcomes = executor.run_all(cases);
  for (size_t i = 0; i < probes.size(); ++i) probes[i].outcome = std::move(outcomes[i]);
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
std::optional<int64_t> other_size(Executor& executor, const Probe& probe, size_t index) {
  const Outcome& outcome = probe.outcome;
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
  Probe roomy{probe.one};
  roomy.one.outputs[index - probe.one.inputs.size()].shape = Shape{assumed * kRoom};
  run(executor, {&roomy, 1});
  if (!was_launched(roomy.outcome) || !reads_its_inputs(roomy.outcome)) return std::nullopt;
  // A kernel that stores more than it has computed overruns its output, whatever the shape.
  const auto stores_junk = [](const Finding& finding) {
    return finding.severity == Severity::Error &&
           (finding.kind == Kind::UbOutOfBounds || finding.kind == Kind::UninitializedOutput);
  };
  if (std::ranges::any_of(roomy.outcome.findings, stores_junk)) return std::nullopt;
  // It must fill what it writes: a stride that is too long leaves holes.
  const int64_t written = roomy.outcome.tensors[index].written_end;
  const Finding* hole = error_on(roomy.outcome, Kind::UnwrittenOutput, output.name);
  const bool solid = hole == nullptr || hole->range->begin >= written;
  const bool far = written * 2 >= assumed * 3 && written <= assumed * kRoom;
  return solid && far ? std::optional(written) : std::nullopt;
}

/// Throws if every probe that was launched shows another size for the same output.
void require_outputs_fit(Executor& executor, std::vector<Probe> probes) {
  std::erase_if(probes, [](const Probe& probe) { return !was_launched(probe.outcome); });
  if (probes.empty()) return;
  const Probe& first = probes.front();
  std::vector<Prose> facts;
  std::vector<std::string> flags;
  for (size_t index = first.one.inputs.size(); index < first.outcome.tensors.size(); ++index) {
    std::vector<int64_t> sizes;
    for (const Probe& probe : probes) {
      const std::optional<int64_t> size = other_size(executor, probe, index);
      if (!size) break;
      sizes.push_back(*size);
    }
    if (sizes.size() < probes.size()) continue;
    const TensorOutcome& output = first.outcome.tensors[index];
    const bool inferred = output.shape_source == ShapeSource::InferShape;
    facts.push_back(
        tr("the kernel writes {0} of {1}, whose shape was taken to be {2} from {3}",
           "核函数写入了 {1} 的 {0}，而其形状是按{3}取作 {2} 的",
           count_of(sizes[0], "element", "个元素"), output.name, to_text(output.tensor.shape),
           inferred ? tr("InferShape", " InferShape ") : tr("the first input", "第一个输入")));
    flags.push_back(fmt::format("--shape {}={}", output.name, sizes[0]));
  }
  if (facts.empty()) return;
  throw NoVerdict(Reason::NeedsShapes,
                  tr("{}. Give the right shape, such as {}", "{}。请给出正确的形状，例如 {}",
                     join(facts, tr("; ", "；")), join(flags, " ")));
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

}  // namespace

Prose shape_advice(const Signature& signature) {
  std::vector<std::string> flags;
  for (const Parameter& input : signature.inputs) {
    if (input.presence == Presence::Optional) continue;
    flags.push_back(fmt::format("--shape {}=m,n", input.name));
  }
  return tr(
      "Give each input's shape in letters or numbers, and limit a letter if need "
      "be, in the form {} --dim n=8..4096:8 (or the same in tilewright.toml)",
      "请用字母或数字给出每个输入的形状，必要时限定字母的范围，形如 {} --dim n=8..4096:8（也可写在 "
      "tilewright.toml 中）",
      join(flags, " "));
}

void require_output_shapes(Executor& executor, const Case& one, const Outcome& outcome) {
  if (!has_error(outcome) || !was_launched(outcome) || one.inputs.empty()) return;
  std::vector<Probe> probes = {{one, outcome}};
  bool suspect = false;
  for (size_t index = one.inputs.size(); index < outcome.tensors.size(); ++index) {
    suspect = suspect || other_size(executor, probes.front(), index).has_value();
  }
  if (!suspect) return;
  const Shape shape = one.inputs.front().shape.value_or(Shape{});
  if (!shape.empty()) {
    for (const int64_t length : kFriendlyLengths) {
      probes.push_back({stretched(one, shape.size() == 1 ? length : length / 16)});
    }
    run(executor, std::span(probes).subspan(1));
    // A shape that the operator is not made for shows nothing.
    probes.erase(
        std::remove_if(probes.begin() + 1, probes.end(),
                       [](const Probe& probe) { return !reads_its_inputs(probe.outcome); }),
        probes.end());
  }
  require_outputs_fit(executor, std::move(probes));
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
  finding.details.push_back(
      tr("{0} was taken to have the first input's shape; if it has another, give --shape {0}=DIMS",
         "{0} 的形状被假定为与第一个输入相同；若不是，请指定 --shape {0}=DIMS", tensor->name));
}

}  // namespace tilewright
