// What a launch did, as a value that can be drawn.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.h"

namespace tilewright {

/// `times` copies of one size between a tensor and UB, each `step` bytes after the one before.
/// A copy has `rows` rows of `bytes` bytes, `pitch` apart. Offsets may lie outside the tensor.
struct TracedCopy {
  int tensor = 0;  ///< Indexes Outcome::tensors.
  bool store = false;
  bool scalar = false;  ///< GetValue or SetValue.
  int64_t offset = 0;
  int64_t bytes = 0;
  int64_t rows = 1;
  int64_t pitch = 0;
  int64_t times = 1;
  int64_t step = 0;
  std::string file;
  int line = 0;

  TILEWRIGHT_FIELDS(tensor, store, scalar, offset, bytes, rows, pitch, times, step, file, line)
};

struct TracedBuffer {
  std::string name;
  int64_t offset = 0;
  int64_t bytes = 0;

  TILEWRIGHT_FIELDS(name, offset, bytes)
};

struct TracedCore {
  std::vector<TracedCopy> copies;  ///< In the order in which each group began.
  std::vector<TracedBuffer> buffers;
  bool cut = false;  ///< It made more groups of copies than a trace keeps.

  TILEWRIGHT_FIELDS(copies, buffers, cut)
};

struct Trace {
  std::vector<TracedCore> cores;

  TILEWRIGHT_FIELDS(cores)
};

}  // namespace tilewright
