// Runs a tile's loads, arithmetic and store together, strip by strip.
//
// Whole tiles, one call after another, leave the memory bus idle during the arithmetic and the
// arithmetic idle during the copies. Short strips overlap the two, and give the same bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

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

  void flush() {
    if (size_ != 0) run();
  }

  void drop() { size_ = 0; }

 private:
  [[nodiscard]] bool interleaves(const Job& earlier, const Job& later) const;
  void run();

  std::array<Job, 24> jobs_{};
  size_t size_ = 0;
  int64_t lanes_ = 0;
};

}  // namespace tilewright::machine
