// A launch reduced to what takes time. It can be replayed as it was, or with a change.
#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <vector>

#include "base/soc.h"
#include "base/timing.h"
#include "machine/launch.h"
#include "tilewright_abi/instruction.h"

namespace tilewright::timing {

using abi::Pipe;

struct Op {
  enum class Kind : uint8_t {
    Copy,  ///< `amount` bytes, `fixed` more to fill its lines, and `excess` for misalignment.
    UncachedCopy,  ///< The same, past L2.
    Compute,       ///< `fixed` + `amount` cycles, and `excess` more for bank conflicts.
    Access,        ///< `amount` GetValue or SetValue calls, of which `excess` miss the cache.
    Set,           ///< Raises event `index` once the pipe is idle.
    SetForScalar,  ///< The same, for the scalar pipe to wait for.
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

/// What the calls of one source line have in common.
struct CallUse {
  Pipe pipe = Pipe::Scalar;
  int64_t count = 0;
  abi::BufferId buffer = 0;  ///< In UB, of the latest one.
  int region = -1;           ///< Of GM, if it is a copy.
  double misaligned_bytes = 0;
  int64_t misses = 0;  ///< Of scalar accesses, in the cache.
};

/// The two sources of a vector call, by their addresses in UB.
struct SourcePair {
  int64_t low = 0;
  int64_t high = 0;
  abi::BufferId low_buffer = 0;
  abi::BufferId high_buffer = 0;
  uint16_t call = 0;
  double cycles = 0;  ///< What a bank conflict costs it, or would.
};

struct CoreRecord {
  std::deque<Op> ops;
  std::vector<TimedCall> calls;
  std::vector<CallUse> uses;  ///< One for each of `calls`.
  std::vector<machine::Buffer> buffers;
  std::vector<SourcePair> source_pairs;
  double other_conflict_cycles = 0;  ///< Of pairs beyond those that are kept.
  int64_t copies = 0;
  int64_t bytes = 0;    ///< That its copies move.
  int64_t rounds = 0;   ///< The most copies in one direction that one tensor gets.
  int64_t ub_used = 0;  ///< The bytes of its buffers that it touches.
  /// Buffers in which successive copies of a tensor all use one place.
  std::vector<abi::BufferId> single_buffers;
};

/// What all the cores move from and to one region of GM.
struct RegionTraffic {
  std::string name;
  bool input = false;
  int64_t size = 0;
  int64_t loaded = 0;
  int64_t cached_bytes = 0;  ///< Loaded or stored through L2.
  int64_t cached_stores = 0;
};

struct Recording {
  Soc soc{};
  std::vector<CoreRecord> cores;
  int64_t cached_bytes = 0;  ///< How much of GM it touches through L2.
  int64_t stored_bytes = 0;  ///< How much of that it writes.
  std::vector<RegionTraffic> regions;
  std::set<std::string> assumed_calls;
};

}  // namespace tilewright::timing
