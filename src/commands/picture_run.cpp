// Runs a case so that it can be drawn.
#include "commands/picture_run.h"

#include <algorithm>

namespace tilewright {

Outcome run_for_picture(Runner& runner, Case& one) {
  constexpr int64_t kMostElementsWithData = int64_t{1} << 22;
  const auto is_large = [](const Argument& argument) {
    return argument.shape && element_count(*argument.shape) > kMostElementsWithData;
  };
  const bool large =
      std::ranges::any_of(one.inputs, is_large) || std::ranges::any_of(one.outputs, is_large);
  one.keep_trace = one.keep_tiling_fields = true;
  one.threads = available_cpus();
  one.depth = large ? Depth::Addresses : Depth::Data;
  Outcome outcome = runner.run(one);
  if (outcome.status != Status::NeedsData) return outcome;
  one.depth = Depth::Data;
  return runner.run(one);
}

}  // namespace tilewright
