// A launch reduced to what takes time. It can be replayed as it was, or with a change.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "base/soc.h"
#include "base/timing.h"
#include "tilewright_abi/instruction.h"

namespace tilewright::timing {

using abi::Pipe;

struct Op {
  enum class Kind : uint8_t {
    Copy,  ///< `amount` bytes, `fixed` more for short rows, and `excess` more for misalignment.
    UncachedCopy,  ///< The same, past L2.
    Compute,       ///< `fixed` + `amount` cycles, and `excess` more for bank conflicts.
    Access,        ///< `amount` GetValue or SetValue calls, of which `excess` miss the cache.
    Set,           ///< Raises event `index` once the pipe is idle.
    Wait,
    Barrier,  ///< On one pipe, or on all.
    Hold,     ///< The scalar pipe waits until this one is idle.
    AllCores,
  };
  Kind kind;
  Pipe pipe;
  uint16_t index = 0;  ///< An event, or one of CoreRecord::calls.
  float fixed = 0;
  float amount = 0;
  float excess = 0;

  [[nodiscard]] bool is_copy() const { return kind == Kind::Copy || kind == Kind::UncachedCopy; }
};

struct CoreRecord {
  std::deque<Op> ops;
  std::vector<TimedCall> calls;
  int64_t copies = 0;
  int64_t bytes = 0;        ///< That its copies move.
  int64_t rounds = 0;       ///< The most copies in one direction that one tensor gets.
  int64_t ub_used = 0;      ///< The bytes of its buffers that it touches.
  bool one_buffer = false;  ///< Successive copies of some tensor all use one place in UB.
};

struct Recording {
  Soc soc{};
  std::vector<CoreRecord> cores;
  int64_t cached_bytes = 0;  ///< How much of GM it touches through L2.
  int64_t stored_bytes = 0;  ///< How much of that it writes.
};

}  // namespace tilewright::timing
