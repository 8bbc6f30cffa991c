// One case of an operator, on its way from the host side to the kernel's end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/seeded_values.h"
#include "worker/worker_state.h"

namespace tilewright::worker {

/// An input of up to this size has data even in a launch on addresses alone.
constexpr int64_t kSmallInputBytes = 64 << 10;

inline void move_to(Finding& finding, const Location& position) {
  finding.file = position.file;
  finding.line = position.line;
}

struct Call {
  WorkerState& state;
  const Case& request;
  Soc soc = request.platform.resolve();
  std::vector<HostTensor> inputs;
  std::vector<HostTensor> outputs;
  Outcome outcome;

  [[nodiscard]] std::span<const std::byte> contents_of_input(size_t index) const {
    return state.contents.of_input(request.inputs[index], static_cast<int>(index),
                                   inputs[index].dtype,
                                   values_of_input(state.signature(), request, index));
  }

  void locate_crash(const machine::Crash& crash, Finding& finding) const {
    state.must_exit = state.must_exit || crash.must_exit;
    state.hung = state.hung || crash.hung();
    if (const auto position = state.project.locate(crash.frames)) move_to(finding, *position);
  }

  /// These two end the case with a finding, and return false.
  bool stop(Finding finding) {
    outcome.status = Status::Stopped;
    outcome.findings.push_back(std::move(finding));
    return false;
  }
  bool refuse_launch(Finding finding) {
    move_to(finding, state.project.tiling_position());
    return stop(std::move(finding));
  }
};

/// Infers the types and shapes, and calls the tiling function. True if there is a kernel to launch.
bool run_host_side(Call& call);

/// With `made_up_value`, an element that has no data reads as those bits.
void launch_kernel(Call& call, std::optional<uint64_t> made_up_value);

}  // namespace tilewright::worker
