// Float16 kernels in the configurations that have published timings, and their predicted times.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/timing.h"

namespace tilewright::timing {

struct Machine {
  const char* soc;
  int cores;
};

/// z = x + y, split between cores in whole rows. Tiles pass through fixed buffers, under flags.
struct AddConfig {
  int64_t tile_bytes;
  int buffers = 1;
  bool bypass_l2 = false;
  int64_t rows = 8192;
  int64_t width = 8192;
  bool scalar_loop = false;
};
Timing time_add(Machine machine, const AddConfig& config);

/// Loads a matrix of 12288 rows in patches, and never waits.
struct LoadConfig {
  int64_t width;
  int rows_per_copy;
  int row_bytes;
  int passes = 1;
  int slices = 1;  ///< Each gets all its passes before the next one.
};
Timing time_load(Machine machine, const LoadConfig& config);

/// `rows` rows of `width`, each of which stands for `copies` rows of a larger tensor.
struct Rows {
  int64_t rows;
  int64_t width;
  int64_t copies;
};
/// Adds up the copies of each row in float32, through queues.
Timing time_row_sum(Machine machine, const Rows& shape);
/// Stores each row `copies` times, after a barrier.
Timing time_row_repeat(Machine machine, const Rows& shape);
/// The same, with the loads of four rows before each barrier.
Timing time_batched_repeat(Machine machine, const Rows& shape);
/// As time_row_repeat, but each copy loads its row again and may go to another core.
Timing time_copy_repeat(Machine machine, const Rows& shape);
Timing time_empty(Machine machine, const Rows& shape);

/// Runs any kernel on addresses alone. The last of the tensors, by their lengths, is the output.
Timing time_kernel(Machine machine, const std::vector<int64_t>& lengths,
                   const std::function<void(uint8_t* const*)>& kernel);

}  // namespace tilewright::timing
