#include "machine/allocator.h"

#include <algorithm>
#include <utility>

#include "base/chip_traits.h"
#include "base/round_up.h"
#include "machine/core.h"
#include "machine/report.h"

namespace tilewright::machine {
namespace {

constexpr int64_t kMostBuffers = 64;

bool same_place(const Buffer& a, const Buffer& b) {
  return a.offset == b.offset && a.bytes == b.bytes && a.slot == b.slot && a.stack == b.stack &&
         a.site.line == b.site.line && a.site.file == b.site.file;
}

}  // namespace

void Allocator::reset() {
  const int64_t limit = core_.launch->soc.ub_limit;
  pools_.assign(1, {0, limit, 0, 0, {}, kMostBuffers});
  core_.buffers.assign(1, {.bytes = limit});
  pool_of_.assign(1, 0);
  released_any_ = false;
  overflow_ = {};
}

int64_t Allocator::take(abi::PoolId id, int64_t bytes, Site site) {
  Pool& pool = pools_[id];
  const int64_t offset = pool.top;
  pool.top += bytes;
  if (pool.top > pool.end && overflow_.file == nullptr) {
    overflow_ = site;
    overflowed_pool_ = id;
  }
  return offset;
}

void Allocator::count_buffers(abi::PoolId id, uint32_t count, Site site) {
  Pool& pool = pools_[id];
  if ((pool.live_buffers += count) <= pool.buffer_limit) return;
  if (id == 0) {
    report<Rule::TooManyBuffers>(core_, Severity::Error, site, pool.live_buffers,
                                 pool.buffer_limit);
  } else {
    report<Rule::PoolHasTooManyBuffers>(core_, Severity::Error, site, pool.live_buffers,
                                        buffer_name(pool.site), pool.buffer_limit);
  }
}

abi::BufferId Allocator::allocate(abi::PoolId pool, uint32_t count, uint32_t bytes, Site site) {
  if (pool >= pools_.size()) pool = 0;
  count_buffers(pool, count, site);
  const int64_t size = round_up(bytes, kBlockBytes);
  Buffer buffer{.offset = take(pool, size * count, site), .bytes = size, .site = site};
  auto& buffers = core_.buffers;
  size_t first = buffers.size();
  for (size_t id = 1; released_any_ && id + count <= buffers.size(); ++id) {
    const Buffer& last = buffers[id + std::max(count, 1U) - 1];
    if (buffers[id].released && last.slot + 1U == count && same_place(buffers[id], buffer))
      first = id;
  }
  const abi::QueueId queue = first < buffers.size() ? buffers[first].queue : 0;
  for (uint32_t slot = 0; slot < count; ++slot, buffer.offset += size) {
    buffer.slot = slot;
    buffer.queue = queue;
    if (first + slot == buffers.size()) {
      buffers.push_back(buffer);
      pool_of_.push_back(pool);
    } else {
      buffers[first + slot] = buffer;
      pool_of_[first + slot] = pool;
    }
  }
  return first;
}

abi::PoolId Allocator::make_pool(abi::PoolId parent, uint32_t bytes, abi::PoolId shared,
                                 uint32_t buffers, Site site) {
  if (parent >= pools_.size()) parent = 0;
  const int64_t size = round_up(bytes, kBlockBytes);
  const bool shares = shared != 0 && shared < pools_.size();
  const int64_t begin = shares ? pools_[shared].begin : take(parent, size, site);
  if (shares && begin + size > pools_[shared].end) {
    report<Rule::PoolExceedsShared>(core_, Severity::Error, site, size,
                                    buffer_name(pools_[shared].site), pools_[shared].end - begin);
  }
  pools_.push_back({begin, begin + size, begin, parent, site, buffers});
  return pools_.size() - 1;
}

bool Allocator::is_within(abi::PoolId pool, abi::PoolId ancestor) const {
  while (pool != ancestor && pool != 0) pool = pools_[pool].parent;
  return pool == ancestor;
}

void Allocator::release(abi::PoolId pool) {
  check_overflow();
  if (pool >= pools_.size()) return;
  pools_[pool].top = pools_[pool].begin;
  pools_[pool].live_buffers = 0;
  for (size_t id = 1; id < core_.buffers.size(); ++id) {
    if (!is_within(pool_of_[id], pool)) continue;
    core_.buffers[id].released = true;
    released_any_ = true;
  }
}

abi::View Allocator::stack_buffer(Site site) {
  const int64_t margin = chip::kStackMarginBytes[core_.launch->soc.arch];
  const int64_t top = pools_[0].top;
  const Buffer stack{.offset = top,
                     .bytes = std::max<int64_t>(0, pools_[0].end - margin - top),
                     .site = site,
                     .stack = true};
  auto& buffers = core_.buffers;
  const auto same = [&](const Buffer& other) { return same_place(other, stack); };
  const size_t id = std::find_if(buffers.begin(), buffers.end(), same) - buffers.begin();
  if (id == buffers.size()) {
    buffers.push_back(stack);
    pool_of_.push_back(0);
  }
  return view_of(id);
}

abi::View Allocator::view_of(abi::BufferId id) const {
  const Buffer& buffer = core_.buffers[id];
  return {buffer.offset, static_cast<uint32_t>(buffer.bytes), id};
}

abi::View Allocator::view_at(int64_t offset) const {
  for (size_t id = core_.buffers.size(); id-- > 0;) {
    const Buffer& buffer = core_.buffers[id];
    const int64_t left = buffer.offset + buffer.bytes - offset;
    if (buffer.released || offset < buffer.offset || left <= 0) continue;
    return {offset, static_cast<uint32_t>(left), static_cast<abi::BufferId>(id)};
  }
  return {offset, 0, 0};
}

void Allocator::report_overflow() {
  const Site site = std::exchange(overflow_, {});
  const Pool& pool = pools_[overflowed_pool_];
  if (core_.wants(Rule::BuffersExceedUb, Severity::Error, site)) {
    report<Rule::BuffersExceedUb>(core_, Severity::Error, site, pool.top - pool.begin,
                                  buffer_name(pool.site), pool.end - pool.begin,
                                  list_buffers(core_.buffers));
  }
  // A core that follows these calls with data would need UB stretched at once.
  if (!core_.launch->addresses_only) core_.shortcut.leave();
  int64_t top = 0;
  for (const Pool& each : pools_) top = std::max(top, each.top);
  if (!core_.data.unified_buffer().stretch(top)) core_.halt(Status::Stopped);
}

}  // namespace tilewright::machine
