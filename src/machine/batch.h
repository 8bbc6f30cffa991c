// Runs a tile's loads, arithmetic and store together, strip by strip.
//
// Whole tiles, one call after another, leave the memory bus idle during the arithmetic and the
// arithmetic idle during the copies. Short strips overlap the two, and give the same bytes.
// The arithmetic reads and writes GM itself where it can. The copy into UB is then deferred, and
// made only if something wants those bytes before the next tile replaces them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "simd/kernel.h"

namespace tilewright::machine {

class Batch {
 public:
  struct Stream {
    std::byte* data = nullptr;
    int lane_bytes = 0;
    bool in_gm = false;
  };

  /// Lane i of stream 0 is computed from lane i of the others. With no kernel it is a copy.
  struct Job {
    simd::Kernel kernel = nullptr;
    simd::Params params{};
    std::array<Stream, 4> streams{};
  };

  /// Below this, keeping a job for later costs more than it saves.
  static constexpr int64_t kLeastLanes = 1024;

  /// Keeps the job for `flush`, after flushing any that it cannot be interleaved with.
  void add(const Job& job, int64_t lanes);

  /// Nothing will read these bytes of UB as they are now, so jobs that only feed them are dropped.
  void forget(const std::byte* begin, int64_t bytes) {
    if (size_ != 0) drop_dead_jobs({begin, begin + bytes});
  }

  /// Leaves UB and GM as if each job had run whole, in order.
  void flush() {
    if (size_ != 0) run();
    if (!deferred_.empty()) make_deferred_copies();
  }

  [[nodiscard]] bool empty() const { return size_ == 0 && deferred_.empty(); }

  /// As `flush`, but for GM only: nothing will read UB again.
  void end();

  void drop() {
    size_ = 0;
    extents_.clear();
    deferred_.clear();
  }

 private:
  struct DeferredCopy {
    std::byte* ub;
    const std::byte* gm;
    int64_t bytes;
  };

  struct Extent {
    const std::byte* begin;
    const std::byte* end;

    [[nodiscard]] bool overlaps(const Extent& other) const {
      return begin < other.end && other.begin < end;
    }
  };

  bool admit(const Job& job);
  void drop_dead_jobs(const Extent& dead);
  void settle(const Extent& extent, bool replaced);
  void make_deferred_copies();
  bool bypass_load(size_t index);
  void bypass_store();
  void run();

  static constexpr size_t kMostJobs = 24;

  std::array<Job, kMostJobs> jobs_{};
  size_t size_ = 0;
  int64_t lanes_ = 0;
  std::vector<Extent> extents_;  ///< What the waiting jobs touch. No two overlap.
  std::vector<DeferredCopy>
      deferred_;  ///< No two overlap in UB, and no waiting job touches one there.
};

}  // namespace tilewright::machine
