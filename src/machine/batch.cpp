#include "machine/batch.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace tilewright::machine {
namespace {

constexpr int64_t kStripLanes = 128;
constexpr int64_t kLineBytes = 64;
constexpr int64_t kPrefetchBytes = 2048;

void run_strip(const Batch::Job& job, int64_t first, int64_t lanes) {
  const auto at = [&](int index) {
    return job.streams[index].data + first * job.streams[index].lane_bytes;
  };
  if (job.kernel != nullptr) {
    job.kernel(at(0), at(1), at(2), at(3), lanes, job.params);
    return;
  }
  const int64_t bytes = lanes * job.streams[0].lane_bytes;
  for (const int index : {0, 1}) {
    if (!job.streams[index].in_gm) continue;
    const std::byte* ahead = at(index) + kPrefetchBytes;
    for (int64_t line = 0; line < bytes; line += kLineBytes) __builtin_prefetch(ahead + line);
  }
  std::memmove(at(0), at(1), bytes);
}

}  // namespace

/// Strips may alternate if each lane of what one job writes is the same lane to the other.
bool Batch::interleaves(const Job& earlier, const Job& later) const {
  const auto agree = [this](const Stream& written, const Stream& other) {
    return (written.data == other.data && written.lane_bytes == other.lane_bytes) ||
           written.data + lanes_ * written.lane_bytes <= other.data ||
           other.data + lanes_ * other.lane_bytes <= written.data;
  };
  for (size_t index = 0; index < earlier.streams.size(); ++index) {
    if (!agree(earlier.streams[0], later.streams[index])) return false;
    if (!agree(later.streams[0], earlier.streams[index])) return false;
  }
  return true;
}

void Batch::add(const Job& job, int64_t lanes) {
  const auto fits = [&](const Job& earlier) { return interleaves(earlier, job); };
  const bool joins = lanes == lanes_ && size_ < jobs_.size() &&
                     std::all_of(jobs_.begin(), jobs_.begin() + size_, fits);
  if (!joins) flush();
  lanes_ = lanes;
  if (!interleaves(job, job)) {
    flush();
    run_strip(job, 0, lanes);
    return;
  }
  jobs_[size_++] = job;
  if (job.streams[0].in_gm) flush();
}

void Batch::run() {
  const std::span<const Job> jobs(jobs_.data(), size_);
  size_ = 0;
  const int64_t strip = jobs.size() == 1 && jobs[0].kernel != nullptr ? lanes_ : kStripLanes;
  for (int64_t first = 0; first < lanes_; first += strip) {
    const int64_t lanes = std::min(strip, lanes_ - first);
    for (const Job& job : jobs) run_strip(job, first, lanes);
  }
}

}  // namespace tilewright::machine
