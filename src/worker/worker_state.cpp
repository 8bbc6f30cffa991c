#include "worker/worker_state.h"

#include <algorithm>
#include <csignal>
#include <iterator>
#include <map>
#include <new>
#include <utility>

#include "base/chip_traits.h"
#include "base/error.h"
#include "base/rule_table.h"
#include "base/rules.h"
#include "base/seeded_values.h"
#include "hostapi/comparisons.h"
#include "machine/junk.h"
#include "worker/image.h"
#include "worker/kernel_arguments.h"
#include "worker/value_summary.h"

namespace tilewright::worker {
namespace {

using machine::Region;
using machine::Role;

constexpr double kHostTimeoutSeconds = 3;
/// Several times the memory of any chip.
constexpr int64_t kMostWorkspaceBytes = int64_t{1} << 40;
constexpr int64_t kMostBlocks = 65535;
constexpr int64_t kSmallInputBytes = 64 << 10;
constexpr int64_t kMostHostBytes = 256 << 20;
constexpr double kLeastBytesForThreads = 1 << 20;
/// Other values may take other branches, but not so many times the work.
constexpr int64_t kRerunMargin = 8;
constexpr int64_t kLeastRerun = 10'000;
/// In calls and blocks. Most kernels have such variables, so only a short launch is run again.
constexpr int64_t kMostWorkForUnset = 200'000;

void move_to(Finding& finding, const Location& position) {
  finding.file = position.file;
  finding.line = position.line;
}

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

bool same_accesses(const Outcome& one, const Outcome& other) {
  const auto ends = [](const TensorOutcome& tensor) {
    return std::pair(tensor.read_end, tensor.written_end);
  };
  const auto place = [](const Finding& finding) { return std::pair(finding.rule, finding.line); };
  return one.status == other.status && one.instructions == other.instructions &&
         std::ranges::equal(one.tensors, other.tensors, {}, ends, ends) &&
         std::ranges::equal(one.findings, other.findings, {}, place, place);
}

/// One case on its way from the host side to the kernel's end. Each stage says whether to go on.
class Call {
 public:
  Call(WorkerState& state, const Case& request, std::optional<uint64_t> made_up_value = {})
      : state_(state), signature_(state.project.signature()), request_(request) {
    launch_.soc = request.platform.resolve();
    launch_.made_up_value = made_up_value;
  }

  Outcome run() {
    try {
      gather_inputs();
      if (infer_types() && shape_outputs() && has_work() && tile() &&
          request_.depth != Depth::Tiling)
        launch();
    } catch (const CallForOtherChip& call) {
      outcome_.status = Status::NotModelled;
      outcome_.reason = tr("the host side calls {}, whose file is for the 950 and is not compiled",
                           "Host 侧调用了 {}，而它所在的文件属于 950，未参与编译", call.function);
    } catch (const std::bad_alloc&) {
      outcome_.status = Status::TooLarge;
      outcome_.reason = text_of(phrase<PhraseId::TensorsTooLarge>());
    }
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] HostCall host_call() const { return {launch_.soc, request_, inputs_, outputs_}; }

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

  std::span<const std::byte> contents_of_input(size_t index) {
    return state_.contents.of_input(request_.inputs[index], static_cast<int>(index),
                                    inputs_[index].dtype,
                                    values_of_input(signature_, request_, index));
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
        input.data = state_.contents.filled(index, contents_of_input(index), bytes);
        continue;
      }
      std::vector<std::byte>& data = outcome_.tensors[index].tensor.data;
      data.resize(bytes);
      machine::fill_repeating(data.data(), bytes, contents_of_input(index));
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
    locate_crash(*crash, finding);
    const std::optional<size_t> input = input_read_undeclared(*crash, call);
    if (!input) return stop(std::move(finding));
    const bool shared = chip::kSharesMemoryWithHost[launch_.soc.arch];
    Finding named = tilewright::finding<Rule::ReadsUndeclaredValue>(
        shared ? Severity::Warning : Severity::Error, Phrase{who},
        signature_.inputs[inputs_[*input].parameter].name);
    move_to(named, {finding.file, finding.line});
    if (!shared) return stop(std::move(named));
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
    if (crash.signal != SIGSEGV || reinterpret_cast<uintptr_t>(crash.address) >= kSmallInputBytes) {
      return std::nullopt;
    }
    // The last inputs are the likeliest, and the one that ends the crash is surely read.
    for (size_t index = inputs_.size(); index-- > 0 && !state_.must_exit;) {
      HostTensor& input = inputs_[index];
      const int64_t bytes = byte_count(input.dtype, input.shape);
      if (input.data != nullptr || bytes == 0 || bytes > kSmallInputBytes) continue;
      input.data = state_.contents.filled(index, contents_of_input(index), bytes);
      if (!crashes()) return index;
    }
    return std::nullopt;
  }

  void locate_crash(const machine::Crash& crash, Finding& finding) {
    state_.must_exit = state_.must_exit || crash.must_exit;
    state_.hung = state_.hung || crash.hung();
    if (const auto position = state_.project.locate(crash.frames)) move_to(finding, *position);
  }

  bool stop(Finding finding) {
    outcome_.status = Status::Stopped;
    outcome_.findings.push_back(std::move(finding));
    return false;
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
      return refuse_launch(
          finding<Rule::WorkspaceTooLarge>(Severity::Error, outcome_.tiling->workspace_bytes));
    }
    const int64_t blocks = outcome_.tiling->block_dim;
    if (blocks >= 1 && blocks <= kMostBlocks) return true;
    Finding found = finding<Rule::BlockDimOutOfRange>(Severity::Error, blocks, kMostBlocks);
    if (blocks == 0) found.own_hint = phrase<PhraseId::UseOneCore>();
    return refuse_launch(std::move(found));
  }

  bool refuse_launch(Finding finding) {
    move_to(finding, state_.project.tiling_position());
    return stop(std::move(finding));
  }

  /// An output with an input's name is that input, updated in place.
  void find_homes() {
    std::map<std::string_view, size_t> named;
    homes_.clear();
    for (const TensorOutcome& self : outcome_.tensors) {
      const size_t first = named.emplace(self.name, homes_.size()).first->second;
      const TensorOutcome& other = outcome_.tensors[first];
      const bool in_place = self.output && !other.output &&
                            other.tensor.dtype == self.tensor.dtype &&
                            other.tensor.shape == self.tensor.shape;
      homes_.push_back(in_place ? first : homes_.size());
    }
  }

  [[nodiscard]] size_t home_of(size_t index) const { return homes_.at(index); }

  Region region_of(size_t index, const Tiling& tiling) {
    const TensorOutcome& tensor = outcome_.tensors[index];
    const int64_t elements = std::max(element_count(tensor.tensor.shape), request_.room);
    Region region{
        .name = tensor.name,
        .role = tensor.output ? Role::Output : Role::Input,
        .dtype = tensor.tensor.dtype,
        .bytes = home_of(index) == index ? byte_count(tensor.tensor.dtype, {elements}) : 0,
        .has_data = !launch_.addresses_only};
    if (!tensor.output) {
      region.has_data = region.has_data || region.bytes <= kSmallInputBytes;
      if (region.has_data) region.contents = contents_of_input(index);
      return region;
    }
    const Argument& output = request_.outputs[index - inputs_.size()];
    std::optional<double> start =
        output.fill ? output.fill : signature_.outputs[output.parameter].initial;
    if (!start && tiling.zeroes_outputs) start = 0;
    if (start) region.contents = state_.contents.constant(*start, region.dtype);
    if (output.data) region.contents = *output.data;
    return region;
  }

  void lay_out(const Tiling& tiling, KernelEntry entry) {
    find_homes();
    launch_.block_dim = static_cast<int>(tiling.block_dim);
    launch_.tiling_key = tiling.key;
    launch_.auto_sync = state_.project.auto_sync(launch_.soc);
    launch_.clears_workspace = tiling.zeroes_outputs;
    launch_.addresses_only = request_.depth == Depth::Addresses;
    launch_.data_limit = request_.data_limit;
    launch_.regions.reserve(outcome_.tensors.size() + 4);
    double bytes = 0;
    for (size_t index = 0; index < outcome_.tensors.size(); ++index) {
      bytes += static_cast<double>(launch_.regions.emplace_back(region_of(index, tiling)).bytes);
    }
    launch_.threads = bytes < kLeastBytesForThreads ? 1 : request_.threads;
    lists_.resize(KernelArguments::list_words(signature_.inputs, inputs_) +
                  KernelArguments::list_words(signature_.outputs, outputs_));
    if (const std::span<std::byte> lists = std::as_writable_bytes(std::span(lists_));
        !lists.empty()) {
      launch_.regions.push_back({.name = "tensor lists",
                                 .role = Role::Constants,
                                 .bytes = std::ssize(lists),
                                 .base = lists.data()});
    }
    const std::span<std::byte> image = image_around(reinterpret_cast<const void*>(entry));
    launch_.regions.push_back({.name = "constants",
                               .role = Role::Constants,
                               .bytes = std::ssize(image),
                               .base = image.data()});
    launch_.regions.push_back(
        {.name = "workspace",
         .role = Role::Workspace,
         .bytes = std::max<int64_t>(0, tiling.workspace_bytes - launch_.soc.system_workspace),
         .has_data = !launch_.addresses_only});
    launch_.regions.push_back({.name = "tiling",
                               .role = Role::TilingData,
                               .bytes = std::ssize(tiling.data),
                               .contents = tiling.data});
    state_.machine.place(launch_);
  }

  [[nodiscard]] KernelArguments arguments() {
    std::vector<std::byte*> bases(outcome_.tensors.size());
    for (size_t index = 0; index < bases.size(); ++index)
      bases[index] = launch_.regions[home_of(index)].base;
    KernelArguments arguments(lists_);
    arguments.add(signature_.inputs, inputs_, bases);
    arguments.add(signature_.outputs, outputs_, std::span(bases).subspan(inputs_.size()));
    for (const Region& region : std::span(launch_.regions).last(2)) arguments.add(region.base);
    return arguments;
  }

  void launch() {
    const Tiling& tiling = *outcome_.tiling;
    const KernelEntry entry = state_.project.kernel(launch_.soc, request_.combination, tiling.key);
    if (entry == nullptr) {
      refuse_launch(finding<Rule::KeyWithoutKernel>(Severity::Error, tiling.key));
      return;
    }
    lay_out(tiling, entry);
    const KernelArguments pointers = arguments();
    machine::Program program{.kernel = [&] { entry(pointers.data()); },
                             .work_limit = request_.work_limit,
                             .print = request_.print,
                             .print_core = request_.print_core};
    if (request_.check) program.observers.push_back(&state_.checks);
    if (!request_.check && launch_.threads > 1) program.observers.push_back(&state_.race_watch);
    if (request_.keep_trace) program.observers.push_back(&state_.tracer);
    if (request_.keep_timing) program.observers.push_back(&state_.time_model);
    state_.time_model.keep_timeline(request_.keep_timeline);
    add_debugging_aids(program);
    program.shortcut = request_.check && program.observers.size() == 1;
    if (checks_values()) program.observers.push_back(&state_.coarse_calls);

    state_.line_watch.watch(reinterpret_cast<const void*>(entry), state_.project.own_files());
    machine::LaunchResult result = state_.machine.run(launch_, program);
    outcome_.lines = state_.line_watch.take();
    if (result.crash) locate_crash(*result.crash, result.findings.back());
    for (Finding& finding : result.findings) {
      if (finding.file.empty()) move_to(finding, state_.project.kernel_position());
      // The machine sees some faults by itself. Unchecked, they must not keep the results back.
      if (!request_.check && result.status == Status::Ran) {
        finding.severity = std::min(finding.severity, Severity::Warning);
      }
    }
    if (request_.check)
      std::ranges::copy(state_.project.rejections(), std::back_inserter(outcome_.findings));
    result.move_into(outcome_);
    if (request_.keep_trace) outcome_.trace = state_.tracer.take();
    if (request_.keep_timing) outcome_.timing = state_.time_model.timing();
    if (!request_.follow.empty() && outcome_.status == Status::Ran) {
      outcome_.histories = state_.recorder.histories(launch_);
    }
    state_.recorder.reset({});
    read_tensors();
    if (request_.check && !launch_.addresses_only && outcome_.status == Status::Ran) {
      look_at_values(program, entry);
    }
  }

  [[nodiscard]] bool checks_values() const {
    return request_.check_values && request_.check && !launch_.addresses_only && !request_.debug;
  }

  void look_at_values(const machine::Program& program, KernelEntry entry) {
    for (size_t index = inputs_.size(); index < outcome_.tensors.size(); ++index) {
      outcome_.non_finite =
          outcome_.non_finite || holds_non_finite(launch_.regions[home_of(index)]);
    }
    if (!checks_values() || request_.values == Values::Special ||
        std::ranges::count(outcome_.findings, Severity::Error, &Finding::severity) > 0) {
      return;
    }
    const std::vector<CoarseCalls::Call> coarse_calls = state_.coarse_calls.calls();
    int64_t work = outcome_.instructions;
    for (size_t index = 0; index < outcome_.tensors.size(); ++index) {
      work += launch_.regions[index].bytes / kBlockBytes;
    }
    const entry::UnsetTable* unset = work <= kMostWorkForUnset
                                         ? unset_variables_of(reinterpret_cast<const void*>(entry))
                                         : nullptr;
    if (!outcome_.non_finite && coarse_calls.empty() && unset == nullptr) return;
    std::vector<int> outputs;
    for (size_t index = inputs_.size(); index < outcome_.tensors.size(); ++index) {
      outputs.push_back(static_cast<int>(home_of(index)));
    }
    ValueChecks checks(launch_, std::move(outputs), [&](std::vector<machine::Observer*> observers) {
      const machine::Program again{program.kernel, std::move(observers),
                                   kRerunMargin * outcome_.instructions + kLeastRerun};
      launch_.threads = 1;
      const machine::LaunchResult result = state_.machine.run(launch_, again);
      state_.must_exit = state_.must_exit || (result.crash && result.crash->must_exit);
      return result.status;
    });
    if (outcome_.non_finite) checks.trace_non_finite(state_.recorder, outcome_.findings);
    checks.try_coarse(coarse_calls, outcome_.findings);
    if (unset != nullptr) checks.try_unset(*unset, outcome_.findings);
  }

  void add_debugging_aids(machine::Program& program) {
    const auto region_of = [&](const ElementRef& element) {
      return static_cast<int>(home_of(element.tensor));
    };
    if (!request_.follow.empty()) {
      std::vector<history::Target> targets;
      targets.reserve(request_.follow.size());
      for (const ElementRef& one : request_.follow) targets.push_back({region_of(one), one.index});
      state_.recorder.reset(std::move(targets));
      program.observers.push_back(&state_.recorder);
      launch_.threads = 1;
    }
    launch_.debug = request_.debug;
    if (request_.debug && request_.debug->store) {
      state_.store_watch.watch(region_of(*request_.debug->store), request_.debug->store->index);
      program.observers.push_back(&state_.store_watch);
    }
  }

  void read_tensors() {
    for (size_t index = 0; index < outcome_.tensors.size(); ++index) {
      TensorOutcome& tensor = outcome_.tensors[index];
      const int home = static_cast<int>(home_of(index));
      const Region& region = launch_.regions[home];
      if (request_.check) {
        const sanitize::RegionShadow& state = state_.checks.shadow()[home];
        tensor.read_end = region.elements(0, state.read_end).end;
        tensor.written_end = region.elements(0, state.written_end).end;
      }
      if (!tensor.output && request_.inputs[index].read_back && region.has_data) {
        tensor.updated.assign(region.base, region.base + region.bytes);
      }
      if (tensor.output && request_.keep_outputs && region.has_data) {
        tensor.tensor.data.assign(region.base, region.base + region.bytes);
      }
      if (tensor.output && request_.keep_summaries && region.has_data) {
        tensor.summary = summarise(region.dtype, region.base, element_count(tensor.tensor.shape));
      }
    }
  }

  WorkerState& state_;
  const Signature& signature_;
  const Case& request_;
  std::vector<HostTensor> inputs_;
  std::vector<HostTensor> outputs_;
  std::vector<uint64_t> lists_;                   ///< Of the tensors of dynamic parameters.
  std::optional<std::string> inference_failure_;  ///< What InferShape logged, if it failed.
  std::vector<size_t> homes_;                     ///< The region that holds each tensor.
  machine::Launch launch_;
  Outcome outcome_;
};

/// Gives back `without`, which needed its data, if the values decide what the kernel does.
Outcome run_on_made_up_values(WorkerState& state, Case request, Outcome without) {
  request.print = false;
  // In any type, the one is small and positive, and the other negative.
  Outcome one = Call(state, request, 1).run();
  const Outcome other = one.status == Status::NeedsData || state.must_exit
                            ? Outcome{}
                            : Call(state, request, 0xC4C4'C4C4'C4C4'C4C4).run();
  NewLines lines = std::move(without.lines);
  lines.reached.insert(lines.reached.end(), one.lines.reached.begin(), one.lines.reached.end());
  lines.reached.insert(lines.reached.end(), other.lines.reached.begin(), other.lines.reached.end());
  const int64_t instructions = without.instructions + one.instructions + other.instructions;
  Outcome& outcome = same_accesses(one, other) ? one : without;
  outcome.lines = std::move(lines);
  outcome.instructions = instructions;
  return std::move(outcome);
}

}  // namespace

Outcome WorkerState::run(const Case& request) {
  contents.trim();
  Outcome outcome = Call(*this, request).run();
  if (outcome.status != Status::NeedsData || !request.makes_up_values) return outcome;
  return run_on_made_up_values(*this, request, std::move(outcome));
}

}  // namespace tilewright::worker
