// Hands out a core's UB, as TPipe and TBufPool do.
#pragma once

#include <cstdint>
#include <vector>

#include "tilewright_abi/control.h"

namespace tilewright::machine {

class Core;

class Allocator {
 public:
  explicit Allocator(Core& core) : core_(core) {}

  void reset();

  /// Makes `count` adjacent buffers in CoreView::buffers, and returns the first one's id. A kernel
  /// that resets a pool and makes the same buffers again gets the same ids.
  abi::BufferId allocate(abi::PoolId pool, uint32_t count, uint32_t bytes, Site site);
  abi::PoolId make_pool(abi::PoolId parent, uint32_t bytes, abi::PoolId shared, uint32_t buffers,
                        Site site);
  void release(abi::PoolId pool);
  abi::View stack_buffer(Site site);

  [[nodiscard]] abi::View view_of(abi::BufferId buffer) const;
  /// From `offset` to the end of the buffer that it lies in.
  [[nodiscard]] abi::View view_at(int64_t offset) const;

  /// Reports an overflow, now that the kernel has made all its buffers.
  void check_overflow() {
    if (overflow_.file != nullptr) report_overflow();
  }

 private:
  struct Pool {
    int64_t begin;
    int64_t end;
    int64_t top;
    abi::PoolId parent;
    Site site;
    int64_t buffer_limit;
    int64_t live_buffers = 0;
  };

  void count_buffers(abi::PoolId pool, uint32_t count, Site site);
  int64_t take(abi::PoolId pool, int64_t bytes, Site site);
  [[nodiscard]] bool is_within(abi::PoolId pool, abi::PoolId ancestor) const;
  void report_overflow();

  Core& core_;
  std::vector<Pool> pools_;
  std::vector<abi::PoolId> pool_of_;  ///< By BufferId.
  bool released_any_ = false;
  Site overflow_{};
  abi::PoolId overflowed_pool_ = 0;
};

}  // namespace tilewright::machine
