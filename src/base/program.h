// One run of a host program's own `main`: what a front end asks for, and what came of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/location.h"
#include "base/signature.h"
#include "base/tensor.h"

namespace tilewright {

struct ProgramCall {
  std::string folder;                  ///< The working folder.
  std::vector<std::string> arguments;  ///< All of argv.
  int launch = 1;                      ///< Whose tensors, trace and timing the outcome holds.

  TILEWRIGHT_FIELDS(folder, arguments, launch)
};

struct LaunchSummary {
  std::string kernel;
  Location location;  ///< Of the launch in the host's code.
  int64_t block_dim = 0;
  double seconds = 0;
  bool finished = false;

  TILEWRIGHT_FIELDS(kernel, location, block_dim, seconds, finished)
};

/// How the `main` of an online judge's template first called `run_kernel`.
struct RunKernelCall {
  Signature signature;  ///< Its attributes' defaults are the values that were passed.
  std::vector<Shape> input_shapes;
  std::vector<Shape> output_shapes;
  std::string unknown_parameter;  ///< One that a case could not give a value. Empty if none.

  TILEWRIGHT_FIELDS(signature, input_shapes, output_shapes, unknown_parameter)
};

struct ProgramOutcome {
  std::vector<LaunchSummary> launches;
  std::optional<int> exit;  ///< Absent if a fault stopped the program.
  std::optional<RunKernelCall> run_kernel;

  TILEWRIGHT_FIELDS(launches, exit, run_kernel)
};

}  // namespace tilewright
