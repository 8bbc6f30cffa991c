// Runs a kernel written in the same program, with no project and no worker. For tests and
// benchmarks.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/outcome.h"
#include "base/soc.h"
#include "machine/observer.h"

namespace tilewright::sanitize {

struct TestBed {
  Platform platform;
  int block_dim = 1;
  int threads = 1;
  bool check = true;
  bool addresses_only = false;
  bool auto_sync = true;
  bool shortcut = true;         ///< Unless there are further observers.
  int* followers = nullptr;     ///< Takes the number of cores that took the shortcut to their end.
  std::vector<Tensor> inputs;   ///< One without data has none in the launch either.
  std::vector<Tensor> outputs;  ///< One without data starts as junk.
  int64_t workspace_bytes = 0;
  std::vector<machine::Observer*> observers;  ///< Besides the checks.

  /// Each core calls `kernel` with the inputs, the outputs and the user's part of the workspace.
  /// The outcome's tensors are named x0, x1... and y0, y1..., and the outputs have their data.
  Outcome run(const std::function<void(uint8_t* const* arguments)>& kernel) const;
};

}  // namespace tilewright::sanitize
