#include "sanitize/test_bed.h"

#include <fmt/core.h>

#include <utility>

#include "machine/machine.h"
#include "sanitize/checks.h"

namespace tilewright::sanitize {

Outcome TestBed::run(const std::function<void(uint8_t* const* arguments)>& kernel) const {
  Outcome outcome;
  Launch launch{.soc = platform.resolve(),
                .block_dim = block_dim,
                .addresses_only = addresses_only,
                .auto_sync = auto_sync,
                .threads = threads};
  const auto declare = [&](const std::vector<Tensor>& tensors, Role role, char letter) {
    for (const Tensor& tensor : tensors) {
      const std::string name = fmt::format("{}{}", letter, &tensor - tensors.data());
      const bool has_data = !addresses_only || (role == Role::Input && !tensor.data.empty());
      launch.regions.push_back({.name = name,
                                .role = role,
                                .dtype = tensor.dtype,
                                .bytes = byte_count(tensor.dtype, tensor.shape),
                                .contents = tensor.data,
                                .has_data = has_data});
      outcome.tensors.push_back(
          {.name = name, .output = role == Role::Output, .tensor = {tensor.dtype, tensor.shape}});
    }
  };
  declare(inputs, Role::Input, 'x');
  declare(outputs, Role::Output, 'y');
  launch.regions.push_back({.name = "workspace",
                            .role = Role::Workspace,
                            .bytes = workspace_bytes,
                            .has_data = !addresses_only});

  Checks checks;
  RaceWatch race_watch;
  machine::Machine machine;
  machine.place(launch);
  std::vector<uint8_t*> arguments;
  for (const Region& region : launch.regions) {
    arguments.push_back(reinterpret_cast<uint8_t*>(region.base));
  }
  machine::Program program{.kernel = [&] { kernel(arguments.data()); },
                           .observers = observers,
                           .shortcut = shortcut && observers.empty(),
                           .print = true};
  if (check) program.observers.push_back(&checks);
  if (!check && threads > 1) program.observers.push_back(&race_watch);
  machine::LaunchResult result = machine.run(launch, program);
  if (followers != nullptr) *followers = result.followers;
  result.move_into(outcome);

  for (size_t index = inputs.size(); !addresses_only && index < outcome.tensors.size(); ++index) {
    const Region& region = launch.regions[index];
    outcome.tensors[index].tensor.data.assign(region.base, region.base + region.bytes);
  }
  return outcome;
}

}  // namespace tilewright::sanitize
