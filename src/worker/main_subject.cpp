#include "worker/main_subject.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <iostream>
#include <utility>

#include "base/error.h"
#include "base/program.h"
#include "base/rules.h"
#include "base/system_error.h"
#include "worker/output_watch.h"

namespace tilewright::worker {
namespace {

/// Host code may compute a large expected result between two calls of ACL.
constexpr double kMainTimeoutSeconds = 30;

}  // namespace

std::optional<int> MainSubject::call_main(const Loaded& loaded) {
  if (loaded.main == nullptr) return runtime_.exit_status;
  std::vector<char*> words;
  for (std::string& word : request_.program->arguments) words.push_back(word.data());
  words.push_back(nullptr);
  std::optional<int> status;
  run_host(kMainTimeoutSeconds, [&] {
    const auto main = reinterpret_cast<int (*)(int, char**, char**)>(loaded.main);
    status = main(static_cast<int>(words.size()) - 1, words.data(), environ);
    std::cout.flush();
  });
  return status ? status : runtime_.exit_status;
}

Outcome MainSubject::run(const Case& request) {
  request_ = request;
  must_exit = true;
  device_.checks = request.check;
  // The compiler and the cache may have relative paths, so the build comes first.
  const Loaded& loaded = load(request.platform.resolve());
  if (chdir(request.program->folder.c_str()) != 0) {
    throw NoVerdict(Reason::Environment, tr("cannot enter {}: {}", "无法进入 {}：{}",
                                            request.program->folder, system_error_text(errno)));
  }
  std::optional<OutputWatch> output;
  if (!request.debug) output.emplace();
  std::optional<int> status = call_main(loaded);
  const std::string complaint = output ? output->finish() : "";

  if (device_.stopped()) status.reset();
  if (status) {
    constexpr int kStatusBits = 0xFF;
    *status &= kStatusBits;
    std::fflush(nullptr);  // As exit would, for the files that the program left open.
    device_.finish();
    if (*status != 0) {
      device_.report(finding<Rule::ProgramFails>(Severity::Error, *status));
    } else if (!complaint.empty()) {
      device_.report(finding<Rule::ProgramReportsFailure>(Severity::Error, complaint));
    }
  }
  outcome_.program = std::make_shared<ProgramOutcome>(ProgramOutcome{device_.launches, status});
  if (run_kernel_) outcome_.program->run_kernel = run_kernel_->call(device_);
  conclude(outcome_);
  return std::move(outcome_);
}

void MainSubject::launch(const runtime::KernelCall& call) {
  const bool chosen = request_.program && std::ssize(device_.launches) == request_.program->launch;
  machine::Program program;
  if (chosen) watch_closely(request_, program);
  run_launch(call, request_, std::move(program), outcome_);
  if (chosen && device_.status != Status::TooLarge) describe_launch(call);
}

/// Its tensors are the allocations that it touched, each with one dimension.
void MainSubject::describe_launch(const runtime::KernelCall& call) {
  outcome_.tiling = Tiling{.block_dim = call.blocks, .key = call.tiling_key};
  outcome_.tiling->fields = numbers_of(call);
  std::vector<const runtime::Allocation*> tensors;
  for (const auto& slot : device_.slots()) {
    if (!slot || slot->freed_at || !request_.check) continue;
    const machine::Region& region = launch_.regions[region_of(*slot)];
    const sanitize::RegionShadow& shadow = checks.shadow()[region_of(*slot)];
    const bool passed = std::ranges::any_of(call.arguments, [&](const abi::Value& argument) {
      return device_.find(runtime::pointer_in(argument)) == slot.get();
    });
    if (!passed && shadow.read_end == 0 && shadow.written_end == 0) continue;
    tensors.push_back(slot.get());
    outcome_.tensors.push_back({.name = region.name,
                                .output = shadow.written_end > 0 || slot->written.empty(),
                                .tensor = {region.dtype, {region.bytes / size_of(region.dtype)}},
                                .read_end = region.elements(0, shadow.read_end).end,
                                .written_end = region.elements(0, shadow.written_end).end});
  }
  take_observations(request_, tensors, outcome_);
}

void MainSubject::enter_run_kernel(const abi::Function& function,
                                   std::span<const abi::Value> arguments) {
  if (!run_kernel_) run_kernel_.emplace(function, arguments, device_);
}

}  // namespace tilewright::worker
