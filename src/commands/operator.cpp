// What the commands on an operator's folder share.
#include "commands/operator.h"

#include <algorithm>
#include <utility>

#include "base/soc.h"
#include "commands/run_kernel.h"

namespace tilewright::commands {

Settings settings_of(const Request& request) {
  const std::optional<HostProgram> program = find_program_in(request, "run");
  Settings settings = program ? run_kernel_settings(request, *program)
                              : read_settings(request.text("DIR").value_or("."), request.flags);
  if (const Prose note = spelling_note(settings.soc); !note.empty()) request.on_note(note);
  return settings;
}

int default_workers() {
  constexpr int kMostWorkers = 16;  // More gain little, and each holds memory.
  return std::min(available_cpus(), kMostWorkers);
}

std::shared_ptr<Runner> runner_of(const Request& request, const Settings& settings, int workers) {
  return request.runner ? request.runner : std::make_shared<Runner>(settings.project, workers);
}

CaseMaker case_maker_of(const Request& request, Settings settings, const Signature& signature) {
  if (!request.tensors) return {std::move(settings), signature};
  std::vector<Named<Tensor>> tensors = request.tensors();
  // The file may give an optional input a shape or values, but here it is absent unless passed.
  for (const Parameter& input : signature.inputs) {
    if (std::ranges::count(tensors, input.name, &Named<Tensor>::name) > 0) continue;
    const auto names_it = [&](const auto& shape) { return shape.name == input.name; };
    std::erase_if(settings.shapes, names_it);
    std::erase_if(settings.declared_shapes, names_it);
    settings.ranges.erase(input.name);
    settings.fills.erase(input.name);
  }
  return {std::move(settings), signature, std::move(tensors)};
}

void note_compiler(const Request& request, const Runner& runner) {
  if (const Prose note = runner.compilers().note; !note.empty()) request.on_note(note);
}

Outcome run_with_least_data(Runner& runner, Case& one) {
  one.depth = Depth::Addresses;
  Outcome outcome = runner.run(one);
  if (outcome.status != Status::NeedsData) return outcome;
  one.depth = Depth::Data;
  return runner.run(one);
}

}  // namespace tilewright::commands
