#include "machine/batch.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

namespace tilewright::machine {
namespace {

constexpr int64_t kStripLanes = 128;
constexpr int64_t kLineBytes = 64;
constexpr int64_t kPrefetchBytes = 2048;

/// Walks a job's streams, a strip at a time.
class Cursor {
 public:
  Cursor() = default;
  explicit Cursor(const Batch::Job& job) : job_(&job) {
    for (size_t index = 0; index < at_.size(); ++index) {
      at_[index] = job.streams[index].data;
      step_[index] = kStripLanes * job.streams[index].lane_bytes;
      if (job.streams[index].in_gm) in_gm_ |= 1U << index;
    }
  }

  void run(int64_t lanes) {
    for (unsigned rest = in_gm_; rest != 0; rest &= rest - 1) {
      const int index = std::countr_zero(rest);
      const std::byte* ahead = at_[index] + kPrefetchBytes;
      // Into L2 only: waiting for room in L1 stalls some processors.
      for (int64_t line = 0; line < step_[index]; line += kLineBytes)
        __builtin_prefetch(ahead + line, 0, 2);
    }
    if (job_->kernel != nullptr) {
      job_->kernel(at_[0], at_[1], at_[2], at_[3], lanes, job_->params);
    } else {
      std::memmove(at_[0], at_[1], lanes * job_->streams[0].lane_bytes);
    }
    for (size_t index = 0; index < at_.size(); ++index) at_[index] += step_[index];
  }

 private:
  const Batch::Job* job_ = nullptr;
  std::array<std::byte*, 4> at_{};
  std::array<int64_t, 4> step_{};
  unsigned in_gm_ = 0;
};

}  // namespace

void Batch::add(const Job& job, int64_t lanes) {
  if (size_ != 0 && (lanes != lanes_ || size_ == jobs_.size())) run();
  lanes_ = lanes;
  bool admitted = admit(job);
  if (!admitted && size_ != 0) {
    run();
    admitted = admit(job);
  }
  if (!admitted) {  // It overlaps itself, so it runs whole.
    extents_.clear();
    make_deferred_copies();
    return Cursor(job).run(lanes);
  }
  jobs_[size_++] = job;
  if (job.streams[0].in_gm) run();
}

/// Strips may alternate if any two streams are the same lanes, or lie apart.
bool Batch::admit(const Job& job) {
  // The destination is last, so that it counts as replaced only if it is not also read.
  for (const int index : {1, 2, 3, 0}) {
    const Stream& stream = job.streams[index];
    if (stream.data == nullptr) continue;
    const Extent extent{stream.data, stream.data + lanes_ * stream.lane_bytes};
    const auto known =
        std::ranges::find_if(extents_, [&](const Extent& one) { return one.overlaps(extent); });
    const bool is_new = known == extents_.end();
    if (!is_new && (known->begin != extent.begin || known->end != extent.end)) return false;
    if (is_new) extents_.push_back(extent);
    if (stream.in_gm ? index == 0 : is_new) settle(extent, index == 0);
  }
  return true;
}

/// The streams of waiting jobs are the same bytes or lie apart, so their starts tell them apart.
void Batch::drop_dead_jobs(const Extent& dead) {
  const std::span<Job> jobs(jobs_.data(), size_);
  const auto is_dead = [&](size_t index) {
    const Stream& written = jobs[index].streams[0];
    for (const Job& later : jobs.subspan(index + 1, size_ - index - 1)) {
      const auto sources = std::span(later.streams).subspan(1);
      if (std::ranges::count(sources, written.data, &Stream::data) > 0) return false;
      if (later.streams[0].data == written.data) return true;
    }
    return dead.begin <= written.data && written.data + lanes_ * written.lane_bytes <= dead.end;
  };
  for (size_t index = size_; index-- > 0;) {
    if (!is_dead(index)) continue;
    std::shift_left(jobs.begin() + index, jobs.begin() + size_--, 1);
  }
  if (size_ == 0) extents_.clear();
}

/// Makes the deferred copies that `extent` touches at either end, but for those that it replaces.
void Batch::settle(const Extent& extent, bool replaced) {
  std::erase_if(deferred_, [&](const DeferredCopy& copy) {
    const Extent ub{copy.ub, copy.ub + copy.bytes};
    if (!extent.overlaps(ub) && !extent.overlaps({copy.gm, copy.gm + copy.bytes})) return false;
    if (!replaced || ub.begin < extent.begin || extent.end < ub.end)
      std::memcpy(copy.ub, copy.gm, copy.bytes);
    return true;
  });
}

void Batch::end() {
  run();
  deferred_.clear();
}

void Batch::make_deferred_copies() {
  for (const DeferredCopy& copy : deferred_) std::memcpy(copy.ub, copy.gm, copy.bytes);
  deferred_.clear();
}

/// If the job is a load, points those that read its result at GM instead.
bool Batch::bypass_load(size_t index) {
  const Stream ub = jobs_[index].streams[0];
  const Stream gm = jobs_[index].streams[1];
  const bool in_place = jobs_[size_ - 1].streams[0].data == gm.data;  // Only the last can store.
  if (ub.in_gm || !gm.in_gm || jobs_[index].kernel != nullptr || in_place) return false;
  for (Job& later : std::span(jobs_).subspan(index + 1, size_ - index - 1)) {
    for (Stream& source : std::span(later.streams).subspan(1)) {
      if (source.data == ub.data) source = gm;
    }
    if (later.streams[0].data == ub.data) return true;
  }
  deferred_.push_back({ub.data, gm.data, lanes_ * ub.lane_bytes});
  return true;
}

/// If the last job stores what the one before it computes, lets that one write GM instead.
void Batch::bypass_store() {
  if (size_ < 2) return;
  const Stream gm = jobs_[size_ - 1].streams[0];
  const Stream ub = jobs_[size_ - 1].streams[1];
  Stream& computed = jobs_[size_ - 2].streams[0];
  if (!gm.in_gm || computed.data != ub.data) return;
  computed = gm;
  --size_;
  deferred_.push_back({ub.data, gm.data, lanes_ * ub.lane_bytes});
}

void Batch::run() {
  size_t kept = 0;
  for (size_t index = 0; index < size_; ++index) {
    if (!bypass_load(index)) jobs_[kept++] = jobs_[index];
  }
  size_ = kept;
  bypass_store();
  std::array<Cursor, kMostJobs> all;
  const std::span<Cursor> cursors(all.data(), std::exchange(size_, 0));
  extents_.clear();
  for (size_t index = 0; index < cursors.size(); ++index) cursors[index] = Cursor(jobs_[index]);
  for (int64_t left = lanes_; left > 0; left -= kStripLanes) {
    for (Cursor& cursor : cursors) cursor.run(std::min(left, kStripLanes));
  }
}

}  // namespace tilewright::machine
