#include "worker/program_subject.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <iterator>
#include <new>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/rule_table.h"
#include "base/rules.h"
#include "base/text.h"
#include "compile/build_files.h"
#include "compile/library.h"
#include "hostapi/host_side.h"
#include "machine/finding_log.h"
#include "worker/image.h"

namespace tilewright::worker {
namespace {

constexpr double kLoadTimeoutSeconds = 30;

void place_at(Finding& finding, const Location& location) {
  finding.file = location.file;
  finding.line = location.line;
}

}  // namespace

ProgramSubject::ProgramSubject(const ProjectOptions& options)
    : builder_(options),
      locator_(builder_.own_files()),
      auto_sync_(
          options.auto_sync.value_or(compile::synchronises_automatically(options.dir, "", ""))) {
  signature_.name = file_name_of(options.sources.front());
  runtime_.client = this;
}

std::vector<uint64_t> ProgramSubject::prepare(std::span<const Variant> variants) {
  for (const Variant& variant : variants) load(find_soc(variant.soc));
  return {};
}

SourceViews ProgramSubject::sources(std::span<const Variant> variants) {
  return {.kernel = builder_.view(variants.empty() ? nullptr : &find_soc(variants[0].soc))};
}

const ProgramSubject::Loaded& ProgramSubject::load(const Soc& soc) {
  device_.soc = soc;
  hostapi::answer_for_platform(soc);
  if (const auto known = loaded_.find(soc.arch); known != loaded_.end()) {
    return *(current_ = &known->second);
  }
  Loaded made{builder_.build(soc)};
  Loaded& loaded = loaded_[soc.arch] = std::move(made);
  current_ = &loaded;
  // Its static constructors are host code like any other.
  std::optional<Failure> failure;
  run_host(kLoadTimeoutSeconds, [&] {
    try {
      loaded.library = compile::load_library(loaded.built.library);
      loaded.main = dlsym(loaded.library, "tilewright_main");
    } catch (const Error& error) {
      failure = error.failure();
    }
  });
  if (!failure) return loaded;
  loaded_.erase(soc.arch);
  throw_failure(*failure);
}

void ProgramSubject::locate(const machine::Crash& crash, Finding& finding) {
  must_exit = must_exit || crash.must_exit;
  hung = hung || crash.hung();
  if (const auto position = locator_.locate(crash.frames)) place_at(finding, *position);
}

bool ProgramSubject::run_host(double timeout_s, const std::function<void()>& code) {
  std::optional<FindingArgument> thrown;
  bool ended = false;
  const std::optional<machine::Crash> crash = runtime_.host.run(timeout_s, [&] {
    try {
      code();
      ended = true;
    } catch (const std::exception& error) {
      thrown = phrase<PhraseId::ExceptionText>(to_utf8(error.what()));
    } catch (...) {
      thrown = "";
    }
  });
  if (!crash && !thrown) {
    must_exit = must_exit || !ended;
    return ended && !device_.stopped();
  }
  Finding found = thrown ? finding<Rule::ProgramThrows>(Severity::Error, *thrown)
                         : device_.fault_at(crash->address)
                               .value_or(crash->to_finding(phrase<PhraseId::ByProgram>()));
  place_at(found, current_->built.main);
  if (crash) locate(*crash, found);
  if (const auto site = std::exchange(runtime_.host_fault, {})) {
    found = machine::placed(std::move(found), *site);
  }
  // A crash inside a call of ours has left its lock taken.
  must_exit = must_exit || runtime_.in_call;
  if (!device_.stopped()) {
    device_.report(std::move(found));
    device_.stop(Status::Stopped);
  }
  return false;
}

void ProgramSubject::run_launch(const runtime::KernelCall& call, const Case& request,
                                machine::Program program, Outcome& outcome) {
  launch_ = {.soc = device_.soc,
             .block_dim = static_cast<int>(call.blocks),
             .tiling_key = call.tiling_key,
             .system_workspace = call.workspace,
             .addresses_only = request.depth == Depth::Addresses};
  launch_.debug = request.debug;
  launch_.auto_sync = auto_sync_;
  program.kernel = call.body;
  if (request.work_limit > 0) {
    program.work_limit = std::max<int64_t>(1, request.work_limit - outcome.instructions);
  }
  program.print = request.print;
  program.print_core = request.print_core;
  if (request.check) program.observers.insert(program.observers.begin(), &checks);

  machine::LaunchResult result;
  try {
    memory_.lend(launch_, program);
    const std::span<std::byte> image = image_around(current_->main);
    launch_.regions.push_back({.name = "constants",
                               .role = machine::Role::Constants,
                               .bytes = std::ssize(image),
                               .base = image.data()});
    machine.place(launch_);
    result = machine.run(launch_, program);
  } catch (const std::bad_alloc&) {
    return device_.stop(Status::TooLarge, text_of(phrase<PhraseId::TensorsTooLarge>()));
  }
  if (result.crash) locate(*result.crash, result.findings.back());
  for (Finding& found : result.findings) {
    if (found.file.empty()) found = machine::placed(std::move(found), call.kernel.site);
    if (found.rule == Rule::AtomicIntoUncleared && request.program) {
      found.own_hint = phrase<PhraseId::ClearWithMemset>();
    }
    // The machine sees some faults by itself. Unchecked, they must not keep the results back.
    if (!request.check && result.status == Status::Ran) {
      found.severity = std::min(found.severity, Severity::Warning);
    }
    device_.report(std::move(found), static_cast<int>(device_.launches.size()));
  }
  if (result.status != Status::Ran) device_.stop(result.status, result.reason);
  device_.launches.back().seconds = result.seconds;
  device_.launches.back().finished = result.status == Status::Ran;
  outcome.kernel_seconds += result.seconds;
  outcome.instructions += result.instructions;
  outcome.most_copies += result.most_copies;
  outcome.fewest_copies += result.fewest_copies;
  memory_.take_back(call.work);
}

void ProgramSubject::watch_closely(const Case& request, machine::Program& program) {
  if (request.keep_trace) program.observers.push_back(&tracer);
  if (request.keep_timing) program.observers.push_back(&time_model);
  time_model.keep_timeline(request.keep_timeline);
}

void ProgramSubject::take_observations(const Case& request,
                                       std::span<const runtime::Allocation* const> tensors,
                                       Outcome& outcome) {
  if (request.keep_timing) outcome.timing = time_model.timing();
  if (!request.keep_trace) return;
  outcome.trace = tracer.take();
  for (TracedCore& core : outcome.trace.cores) {
    for (TracedCopy& copy : core.copies) {
      const auto found = std::ranges::find(tensors, device_.slots()[copy.tensor].get());
      copy.tensor = static_cast<int>(found - tensors.begin());
    }
    std::erase_if(core.copies,
                  [&](const TracedCopy& copy) { return copy.tensor == std::ssize(tensors); });
  }
}

void ProgramSubject::conclude(Outcome& outcome) {
  outcome.findings = std::exchange(device_.findings, {});
  if (device_.checks) {
    std::ranges::copy(current_->built.rejections, std::back_inserter(outcome.findings));
  }
  for (Finding& found : outcome.findings) {
    if (found.file.empty()) place_at(found, current_->built.main);
  }
  if (device_.stopped()) {
    outcome.status = std::exchange(device_.status, Status::Ran);
    outcome.reason = std::move(device_.reason);
  }
  device_.launches.clear();
}

int ProgramSubject::region_of(const runtime::Allocation& allocation) const {
  const auto slots = device_.slots();
  return static_cast<int>(
      std::ranges::find(slots, &allocation, &std::unique_ptr<runtime::Allocation>::get) -
      slots.begin());
}

double number_in(const abi::Value& argument) {
  return load_element(argument.type, static_cast<const std::byte*>(argument.address));
}

std::vector<std::pair<std::string, std::string>> numbers_of(const runtime::KernelCall& call) {
  const std::vector<std::string_view> names = split(call.kernel.parameters, ' ');
  std::vector<std::pair<std::string, std::string>> numbers;
  for (size_t i = 0; i < std::min(names.size(), call.arguments.size()); ++i) {
    const abi::Value& argument = call.arguments[i];
    if (argument.form != abi::Value::Form::Number) continue;
    numbers.emplace_back(names[i], is_floating(argument.type)
                                       ? fmt::format("{:g}", number_in(argument))
                                       : fmt::format("{:.0f}", number_in(argument)));
  }
  return numbers;
}

}  // namespace tilewright::worker
