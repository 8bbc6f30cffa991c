// The stage of a call that lays out its tensors, launches its kernel and reads what that left.

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "base/rules.h"
#include "worker/call.h"
#include "worker/image.h"
#include "worker/kernel_arguments.h"
#include "worker/value_summary.h"

namespace tilewright::worker {
namespace {

using machine::Region;
using machine::Role;

constexpr double kLeastBytesForThreads = 1 << 20;
/// Other values may take other branches, but not so many times the work.
constexpr int64_t kRerunMargin = 8;
constexpr int64_t kLeastRerun = 10'000;
/// In calls and blocks. Most kernels have such variables, so only a short launch is run again.
constexpr int64_t kMostWorkForUnset = 200'000;

class LaunchStage {
 public:
  LaunchStage(Call& call, std::optional<uint64_t> made_up_value) : call_(call) {
    launch_.soc = call.soc;
    launch_.made_up_value = made_up_value;
  }

  void run() {
    const Tiling& tiling = *outcome_.tiling;
    const KernelEntry entry = state_.project.kernel(launch_.soc, request_.combination, tiling.key);
    if (entry == nullptr) {
      call_.refuse_launch(finding<Rule::KeyWithoutKernel>(Severity::Error, tiling.key));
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
    if (result.crash) call_.locate_crash(*result.crash, result.findings.back());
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

 private:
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
      if (region.has_data) region.contents = call_.contents_of_input(index);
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

  Call& call_;
  WorkerState& state_ = call_.state;
  const Signature& signature_ = state_.project.signature();
  const Case& request_ = call_.request;
  std::vector<HostTensor>& inputs_ = call_.inputs;
  std::vector<HostTensor>& outputs_ = call_.outputs;
  Outcome& outcome_ = call_.outcome;
  std::vector<uint64_t> lists_;  ///< Of the tensors of dynamic parameters.
  std::vector<size_t> homes_;    ///< The region that holds each tensor.
  machine::Launch launch_;
};

}  // namespace

void launch_kernel(Call& call, std::optional<uint64_t> made_up_value) {
  LaunchStage(call, made_up_value).run();
}

}  // namespace tilewright::worker
