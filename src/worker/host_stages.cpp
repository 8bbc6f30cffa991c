// The stages of a call that run the operator's host side.

#include <algorithm>
#include <csignal>
#include <new>
#include <utility>

#include "base/chip_traits.h"
#include "base/error.h"
#include "base/rule_table.h"
#include "base/rules.h"
#include "hostapi/comparisons.h"
#include "machine/junk.h"
#include "worker/call.h"

namespace tilewright::worker {
namespace {

constexpr double kHostTimeoutSeconds = 3;
/// Several times the memory of any chip.
constexpr int64_t kMostWorkspaceBytes = int64_t{1} << 40;
constexpr int64_t kMostBlocks = 65535;
constexpr int64_t kMostHostBytes = 256 << 20;

bool is_countable(DType dtype, const Shape& shape) {
  try {
    return byte_count(dtype, shape) >= 0;
  } catch (const BadInput&) {
    return false;
  }
}

/// Large tensors may simply need more than a chip has, even the square of their size.
bool is_absurd_workspace(int64_t bytes, std::span<const TensorOutcome> tensors) {
  constexpr double kMostBytesOfPair = 1024;
  double elements = 0;
  for (const TensorOutcome& one : tensors)
    elements += static_cast<double>(element_count(one.tensor.shape));
  return bytes == INT64_MAX ||
         (bytes > kMostWorkspaceBytes &&
          static_cast<double>(bytes) > kMostBytesOfPair * elements * elements);
}

bool is_null_pointer(const machine::Crash& crash) {
  return crash.signal == SIGSEGV && reinterpret_cast<uintptr_t>(crash.address) < kSmallInputBytes;
}

/// Whether an input is too large to be given to a host side that has not declared it.
bool is_withheld(const HostTensor& input) {
  return input.data == nullptr && byte_count(input.dtype, input.shape) > kSmallInputBytes;
}

/// Each stage says whether to go on.
class HostStages {
 public:
  explicit HostStages(Call& call) : call_(call) {}

  bool run() {
    gather_inputs();
    return infer_types() && shape_outputs() && has_work() && tile();
  }

 private:
  [[nodiscard]] HostCall host_call() const { return {call_.soc, request_, inputs_, outputs_}; }

  void declare(const Argument& argument, bool output) {
    const Parameter& parameter =
        (output ? signature_.outputs : signature_.inputs).at(argument.parameter);
    auto& tensors = output ? outputs_ : inputs_;
    std::string name = parameter.name;
    if (parameter.presence == Presence::Dynamic) {
      const auto first =
          std::ranges::lower_bound(tensors, argument.parameter, {}, &HostTensor::parameter);
      name += std::to_string(tensors.end() - first);
    }
    const DType dtype = parameter.dtypes.at(request_.combination);
    tensors.push_back({argument.parameter, dtype, argument.shape.value_or(Shape{})});
    outcome_.tensors.push_back(
        {.name = std::move(name), .output = output, .tensor = {dtype, tensors.back().shape}});
  }

  void gather_inputs() {
    outcome_.tensors.reserve(request_.inputs.size() + request_.outputs.size());
    for (const Argument& input : request_.inputs) declare(input, false);
    for (const Argument& output : request_.outputs) declare(output, true);
    for (size_t index = 0; index < inputs_.size(); ++index) {
      HostTensor& input = inputs_[index];
      const bool for_host = signature_.inputs[input.parameter].host_reads_value;
      if (!for_host && !request_.keep_inputs) continue;
      const int64_t bytes = byte_count(input.dtype, input.shape);
      if (bytes > kMostHostBytes && !request_.keep_inputs) throw std::bad_alloc();
      if (!request_.keep_inputs) {
        input.data = state_.contents.filled(index, call_.contents_of_input(index), bytes);
        continue;
      }
      std::vector<std::byte>& data = outcome_.tensors[index].tensor.data;
      data.resize(bytes);
      machine::fill_repeating(data.data(), bytes, call_.contents_of_input(index));
      if (for_host) input.data = data.data();
    }
  }

  /// Calls the operator's host side. False if that crashes.
  bool on_host(PhraseId who, const std::function<void()>& call) {
    if (request_.keep_host_trace) hostapi::start_recording_comparisons();
    const std::optional<machine::Crash> crash = machine::guarded(kHostTimeoutSeconds, call);
    if (request_.keep_host_trace) hostapi::add_comparisons_to(outcome_.host);
    if (!crash) return true;
    Finding finding = crash->to_finding({who});
    move_to(finding, state_.project.tiling_position());
    call_.locate_crash(*crash, finding);
    const std::optional<size_t> input = input_read_undeclared(*crash, call);
    const bool shared = chip::kSharesMemoryWithHost[call_.soc.arch];
    if (!input && shared && is_null_pointer(*crash) && std::ranges::any_of(inputs_, is_withheld)) {
      outcome_.status = Status::TooLarge;
      outcome_.reason = text_of(phrase<PhraseId::HostMayReadLargeInput>(kSmallInputBytes));
      return false;
    }
    if (!input) return call_.stop(std::move(finding));
    Finding named = tilewright::finding<Rule::ReadsUndeclaredValue>(
        shared ? Severity::Warning : Severity::Error, Phrase{who},
        signature_.inputs[inputs_[*input].parameter].name);
    move_to(named, {finding.file, finding.line});
    if (!shared) return call_.stop(std::move(named));
    outcome_.findings.push_back(std::move(named));
    return true;
  }

  /// If the host side followed a null pointer: the input whose values it wanted, without having
  /// said ValueDepend. It has then been called again, with those values.
  std::optional<size_t> input_read_undeclared(const machine::Crash& crash,
                                              const std::function<void()>& call) {
    const auto crashes = [&] {
      const std::optional<machine::Crash> again = machine::guarded(kHostTimeoutSeconds, call);
      state_.must_exit = state_.must_exit || (again && again->must_exit);
      return again.has_value();
    };
    if (!is_null_pointer(crash)) return std::nullopt;
    // The last inputs are the likeliest, and the one that ends the crash is surely read.
    for (size_t index = inputs_.size(); index-- > 0 && !state_.must_exit;) {
      HostTensor& input = inputs_[index];
      const int64_t bytes = byte_count(input.dtype, input.shape);
      if (input.data != nullptr || bytes == 0 || bytes > kSmallInputBytes) continue;
      input.data = state_.contents.filled(index, call_.contents_of_input(index), bytes);
      if (!crashes()) return index;
    }
    return std::nullopt;
  }

  bool infer_types() {
    return !request_.keep_host_trace || on_host(PhraseId::ByInferShape, [&] {
      outcome_.host.output_types = state_.project.infer_types(host_call());
    });
  }

  bool shape_outputs() {
    const auto given = [](const Argument& output) { return output.shape.has_value(); };
    if (std::ranges::all_of(request_.outputs, given)) return true;
    InferredShapes answer;
    if (!on_host(PhraseId::ByInferShape,
                 [&] { answer = state_.project.infer_shapes(host_call()); }))
      return false;
    const std::vector<std::optional<Shape>>& inferred = answer.shapes;
    if (answer.failed) inference_failure_ = answer.log;
    outcome_.host.inference_failed = answer.failed;
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (given(request_.outputs[index])) continue;
      TensorOutcome& result = outcome_.tensors[inputs_.size() + index];
      if (!inferred.at(index) && inputs_.empty()) {
        throw NoVerdict(Reason::NeedsShapes,
                        text_of(phrase<PhraseId::OutputShapeUnknown>(result.name)));
      }
      if (inferred[index] && !is_countable(result.tensor.dtype, *inferred[index])) {
        outcome_.status = Status::TooLarge;
        outcome_.reason = text_of(phrase<PhraseId::InferredTooLarge>(result.name));
        return false;
      }
      result.shape_source = inferred[index] ? ShapeSource::InferShape : ShapeSource::FirstInput;
      result.tensor.shape = outputs_[index].shape =
          inferred[index] ? *inferred[index] : inputs_[0].shape;
    }
    return true;
  }

  bool has_work() {
    const auto empty = [](const HostTensor& output) { return element_count(output.shape) == 0; };
    if (outputs_.empty() || !std::ranges::all_of(outputs_, empty)) return true;
    outcome_.status = Status::Empty;
    return false;
  }

  bool tile() {
    TilingResult result;
    if (!on_host(PhraseId::ByTilingFunction, [&] { result = state_.project.tile(host_call()); }))
      return false;
    for (Finding& finding : result.findings) outcome_.findings.push_back(std::move(finding));
    outcome_.tiling = std::move(result.tiling);
    if (std::ranges::count(outcome_.findings, Severity::Error, &Finding::severity) > 0) {
      outcome_.status = Status::Stopped;
      return false;
    }
    if (!outcome_.tiling) {
      outcome_.status = Status::Refused;
      outcome_.reason =
          result.refusal.empty() ? verbatim(inference_failure_.value_or("")) : result.refusal;
      return false;
    }
    if (inference_failure_) {
      move_to(outcome_.findings.emplace_back(finding<Rule::InferShapeFails>(Severity::Warning)),
              state_.project.tiling_position());
    }
    if (is_absurd_workspace(outcome_.tiling->workspace_bytes, outcome_.tensors)) {
      return call_.refuse_launch(
          finding<Rule::WorkspaceTooLarge>(Severity::Error, outcome_.tiling->workspace_bytes));
    }
    const int64_t blocks = outcome_.tiling->block_dim;
    if (blocks >= 1 && blocks <= kMostBlocks) return true;
    Finding found = finding<Rule::BlockDimOutOfRange>(Severity::Error, blocks, kMostBlocks);
    if (blocks == 0) found.own_hint = phrase<PhraseId::UseOneCore>();
    return call_.refuse_launch(std::move(found));
  }

  Call& call_;
  WorkerState& state_ = call_.state;
  const Signature& signature_ = state_.project.signature();
  const Case& request_ = call_.request;
  std::vector<HostTensor>& inputs_ = call_.inputs;
  std::vector<HostTensor>& outputs_ = call_.outputs;
  Outcome& outcome_ = call_.outcome;
  std::optional<std::string> inference_failure_;  ///< What InferShape logged, if it failed.
};

}  // namespace

bool run_host_side(Call& call) { return HostStages(call).run(); }

}  // namespace tilewright::worker
