#include "worker/run_kernel_subject.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <optional>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/rule_table.h"
#include "base/rules.h"
#include "base/seeded_values.h"
#include "base/text.h"
#include "machine/junk.h"
#include "worker/value_summary.h"

namespace tilewright::worker {
namespace {

using runtime::Allocation;

constexpr double kRunKernelTimeoutSeconds = 3;
/// On addresses alone, inputs up to this size have their data all the same.
constexpr int64_t kMostBytesAlwaysFilled = 64 << 10;
constexpr size_t kMostTilingDataBytes = 4096;
/// A run_kernel that frees nothing would use up the address space.
constexpr size_t kMostLeftAllocations = 128;

abi::Given given_of(const AttrValue& value) {
  if (const auto* real = std::get_if<double>(&value)) return {.real = *real};
  if (const auto* flag = std::get_if<bool>(&value)) return {.integer = *flag ? 1 : 0};
  return {.integer = std::get<int64_t>(value)};
}

}  // namespace

RunKernelSubject::RunKernelSubject(const ProjectOptions& options) : ProgramSubject(options) {
  signature_ = *options.run_kernel;
  runtime_.abandons_host = false;
}

void RunKernelSubject::declare_tensors() {
  for (const bool output : {false, true}) {
    for (const Argument& argument : output ? request_->outputs : request_->inputs) {
      const Parameter& parameter =
          (output ? signature_.outputs : signature_.inputs).at(argument.parameter);
      if (!argument.shape && request_->inputs.empty()) {
        throw NoVerdict(Reason::NeedsShapes,
                        text_of(phrase<PhraseId::OutputShapeUnknown>(parameter.name)));
      }
      const Shape shape = argument.shape ? *argument.shape : outcome_.tensors[0].tensor.shape;
      outcome_.tensors.push_back(
          {.name = parameter.name,
           .output = output,
           .shape_source = argument.shape ? ShapeSource::Given : ShapeSource::FirstInput,
           .tensor = {parameter.dtypes.at(request_->combination), shape}});
    }
  }
}

void RunKernelSubject::allocate_tensors() {
  const Case& request = *request_;
  int64_t filled = 0;
  for (size_t index = 0; index < outcome_.tensors.size(); ++index) {
    TensorOutcome& tensor = outcome_.tensors[index];
    // An output with an input's name is that input, updated in place.
    const auto same = std::ranges::find(tensors_, tensor.name, &Allocation::name);
    if (same != tensors_.end()) {
      tensors_.push_back(*same);
      continue;
    }
    const DType type = tensor.tensor.dtype;
    const int64_t bytes = byte_count(type, tensor.tensor.shape);
    const bool has_data =
        request.depth == Depth::Data || (!tensor.output && bytes <= kMostBytesAlwaysFilled);
    filled += has_data ? bytes : 0;
    if (request.data_limit > 0 && filled > request.data_limit) throw std::bad_alloc();
    Allocation& memory = device_.allocate(runtime::Memory::Device, bytes, "", {}, has_data);
    tensors_.push_back(&memory);
    memory.name = tensor.name;
    memory.dtype = type;

    std::span<const std::byte> start;
    if (!tensor.output) {
      start = contents.of_input(request.inputs[index], static_cast<int>(index), type,
                                values_of_input(signature_, request, index));
    } else {
      const Argument& output = request.outputs[index - request.inputs.size()];
      const auto value = output.fill ? output.fill : signature_.outputs[output.parameter].initial;
      if (value) start = contents.constant(*value, type);
      if (output.data) start = *output.data;
    }
    if (start.empty()) continue;
    memory.written.assign(0, bytes, {});
    memory.open();
    if (has_data) machine::fill_repeating(memory.base, bytes, start);
    memory.close();
    if (!tensor.output && request.keep_inputs) {
      tensor.tensor.data.resize(bytes);
      machine::fill_repeating(tensor.tensor.data.data(), bytes, start);
    }
  }
}

void RunKernelSubject::call_run_kernel(const Loaded& loaded) {
  const auto* function =
      static_cast<const abi::Function*>(dlsym(loaded.library, "tilewright_run_kernel"));
  const auto call = reinterpret_cast<void (*)(const abi::Given*)>(
      dlsym(loaded.library, "tilewright_call_run_kernel"));
  if (function == nullptr || call == nullptr) {
    throw NoVerdict(Reason::CompileError, tr("the program has no run_kernel for this chip",
                                             "针对该芯片编译时，程序中没有 run_kernel"));
  }
  const std::vector<std::string_view> names = split(function->parameters, ' ');
  const size_t groups = (names.size() - signature_.attributes.size()) / 2 - 1;
  std::vector<std::pair<JudgeTensor, JudgeGroup>> infos(groups);
  std::vector<abi::Given> given;
  for (size_t group = 0; group < groups; ++group) {
    const auto found = std::ranges::find(outcome_.tensors, names[2 * group], &TensorOutcome::name);
    auto& [info, list] = infos[group];
    given.emplace_back();
    if (found != outcome_.tensors.end()) {
      const Tensor& tensor = found->tensor;
      info = {tensor.shape.data(), std::ssize(tensor.shape), judge_number_of(tensor.dtype)};
      list = {&info, 1};
      given.back().pointer = tensors_[found - outcome_.tensors.begin()]->base;
    }
    given.push_back({.pointer = &list});
  }
  given.push_back({.integer = device_.soc.cores});
  given.emplace_back();  // The default stream.
  for (const AttrValue& value : request_->attributes) given.push_back(given_of(value));

  line_watch.watch(loaded.main, loaded.built.kernel_files);
  run_host(kRunKernelTimeoutSeconds, [&] { call(given.data()); });
  outcome_.lines = line_watch.take();
  if (const std::optional<int> status = std::exchange(runtime_.exit_status, {})) {
    device_.stop_at(
        finding<Rule::ProcessEnded>(Severity::Error, phrase<PhraseId::ProcessExits>(*status)),
        function->site);
  }
  device_.streams.wait_for_all();
  device_.deliver_copies();
}

void RunKernelSubject::take_results() {
  for (size_t index = 0; index < tensors_.size(); ++index) {
    TensorOutcome& tensor = outcome_.tensors[index];
    const Allocation& memory = *tensors_[index];
    if (memory.freed_at) continue;
    memory.open();
    if (tensor.output && !device_.stopped()) device_.judge(memory, 0, memory.bytes, {});
    if (!memory.has_data) continue;
    outcome_.non_finite = outcome_.non_finite ||
                          (tensor.output && request_->check && holds_non_finite(memory.region()));
    if (!tensor.output && request_->inputs[index].read_back) {
      tensor.updated.assign(memory.base, memory.base + memory.bytes);
    }
    if (tensor.output && request_->keep_outputs) {
      tensor.tensor.data.assign(memory.base, memory.base + memory.bytes);
    }
    if (tensor.output && request_->keep_summaries) {
      tensor.summary = summarise(memory.dtype, memory.base, element_count(tensor.tensor.shape));
    }
  }
}

Outcome RunKernelSubject::run(const Case& request) {
  contents.trim();
  request_ = &request;
  outcome_ = {};
  tiling_ = {};
  device_.checks = request.check;
  const Loaded& loaded = load(request.platform.resolve());
  declare_tensors();
  const auto has_work = [](const TensorOutcome& one) {
    return one.output && element_count(one.tensor.shape) > 0;
  };
  if (std::ranges::none_of(outcome_.tensors, has_work)) {
    outcome_.status = Status::Empty;
  } else if (loaded.library != nullptr) {
    try {
      allocate_tensors();
      call_run_kernel(loaded);
      if (!device_.launches.empty()) outcome_.tiling = std::move(tiling_);
      const auto was_written = [&](const Allocation* one) { return !one->last_writes.empty(); };
      if (!outcome_.tiling && !device_.stopped() && std::ranges::none_of(tensors_, was_written)) {
        device_.stop(Status::Refused,
                     tr("run_kernel launches nothing", "run_kernel 没有启动核函数"));
      }
      if (request.depth != Depth::Tiling) take_results();
    } catch (const std::bad_alloc&) {
      device_.stop(Status::TooLarge, text_of(phrase<PhraseId::TensorsTooLarge>()));
    }
  }
  // run_kernel may take a result back before its next launch, and the tiling has no such data.
  if (request.depth == Depth::Tiling && device_.status == Status::NeedsData)
    device_.stop(Status::Ran);
  for (const Allocation* one : std::set(tensors_.begin(), tensors_.end())) device_.discard(*one);
  tensors_.clear();
  must_exit = must_exit || device_.live_allocations() > kMostLeftAllocations;
  conclude(outcome_);
  return std::move(outcome_);
}

void RunKernelSubject::add_tiling_data(std::span<const std::byte> bytes) {
  if (tiling_.data.size() + bytes.size() > kMostTilingDataBytes) return;
  const size_t start = tiling_.data.size();
  tiling_.data.insert(tiling_.data.end(), bytes.begin(), bytes.end());
  // An address differs from run to run, and says nothing of the tiling.
  for (size_t at = start; at + sizeof(void*) <= tiling_.data.size(); at += sizeof(void*)) {
    const void* pointer = nullptr;
    std::memcpy(&pointer, &tiling_.data[at], sizeof pointer);
    if (device_.find(pointer) != nullptr) std::memset(&tiling_.data[at], 0, sizeof pointer);
  }
  tiling_.data.resize((tiling_.data.size() + 3) / 4 * 4);
}

void RunKernelSubject::copied_to_device(std::span<const std::byte> bytes) {
  add_tiling_data(bytes);
}

void RunKernelSubject::add_debugging_aids(machine::Program& program) {
  if (!request_->follow.empty()) {
    std::vector<history::Target> targets;
    for (const ElementRef& one : request_->follow) {
      targets.push_back({region_of(*tensors_[one.tensor]), one.index});
    }
    recorder.reset(std::move(targets));
    program.observers.push_back(&recorder);
  }
  if (const auto& debug = request_->debug; debug && debug->store) {
    store_watch.watch(region_of(*tensors_[debug->store->tensor]), debug->store->index);
    program.observers.push_back(&store_watch);
  }
}

void RunKernelSubject::launch(const runtime::KernelCall& call) {
  const bool first = device_.launches.size() == 1;
  if (first) tiling_.block_dim = call.blocks;
  // Another kernel, or another instance of one, is another tiling.
  const int64_t identity[] = {call.work.site.line, call.blocks};
  add_tiling_data(std::as_bytes(std::span(identity)));
  for (const abi::Value& argument : call.arguments) {
    if (argument.form == abi::Value::Form::Pointer) continue;
    add_tiling_data({static_cast<const std::byte*>(argument.address), argument.bytes});
  }
  if (first && request_->keep_tiling_fields) tiling_.fields = numbers_of(call);
  if (request_->depth == Depth::Tiling) return;

  machine::Program program;
  if (first) watch_closely(*request_, program);
  add_debugging_aids(program);
  // A core on the shortcut would not show the type of what run_kernel has allocated itself.
  program.shortcut = request_->check && program.observers.empty() && memory_.knows_written_types();
  if (request_->check_values) program.observers.push_back(&coarse_calls);
  run_launch(call, *request_, std::move(program), outcome_);
  if (device_.status == Status::TooLarge) return;
  if (first) take_observations(*request_, tensors_, outcome_);
  // A history does not reach back into an earlier launch.
  outcome_.histories.clear();
  if (first && !request_->follow.empty() && !device_.stopped()) {
    for (const Allocation* one : tensors_) one->open();
    outcome_.histories = recorder.histories(launch_);
  }
  recorder.reset({});
  for (size_t index = 0; request_->check && index < tensors_.size(); ++index) {
    const int slot = region_of(*tensors_[index]);
    const machine::Region& region = launch_.regions[slot];
    TensorOutcome& tensor = outcome_.tensors[index];
    const sanitize::RegionShadow& shadow = checks.shadow()[slot];
    tensor.read_end = std::max(tensor.read_end, region.elements(0, shadow.read_end).end);
    tensor.written_end = std::max(tensor.written_end, region.elements(0, shadow.written_end).end);
  }
  // What an earlier launch left could not be told from an input.
  if (first && request_->check && request_->depth == Depth::Data && !device_.stopped())
    look_at_values(call);
}

void RunKernelSubject::look_at_values(const runtime::KernelCall& call) {
  const auto is_error = [](const Finding& found) { return found.severity == Severity::Error; };
  bool sound = std::ranges::none_of(device_.findings, is_error);
  bool non_finite = false;
  std::vector<int> outputs;
  for (size_t index = request_->inputs.size(); index < tensors_.size(); ++index) {
    const Allocation& memory = *tensors_[index];
    memory.written.each(0, memory.bytes,
                        [&](int64_t /*from*/, int64_t /*to*/, const runtime::Written* by) {
                          sound = sound && by != nullptr && by->taint.clean();
                        });
    outputs.push_back(region_of(memory));
    memory.open();
    non_finite = non_finite || holds_non_finite(launch_.regions[outputs.back()]);
  }
  if (!sound || !request_->check_values || request_->debug || request_->values == Values::Special)
    return;
  const std::vector<CoarseCalls::Call> coarse = coarse_calls.calls();
  if (!non_finite && coarse.empty()) return;
  // Other values may take other branches, but not so many times the work.
  const int64_t work_limit = 8 * outcome_.instructions + 10'000;
  const auto rerun = [&](std::vector<machine::Observer*> observers) {
    const machine::Program again{call.body, std::move(observers), work_limit};
    memory_.rewind();
    const machine::LaunchResult result = machine.run(launch_, again);
    must_exit = must_exit || (result.crash && result.crash->must_exit);
    return result.status;
  };
  ValueChecks value_checks(launch_, std::move(outputs), rerun);
  if (non_finite) value_checks.trace_non_finite(recorder, device_.findings);
  value_checks.try_coarse(coarse, device_.findings);
  rerun({});  // This leaves the launch's own results again.
}

}  // namespace tilewright::worker
