// What all the cores of a launch have done to GM, as intervals.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "sanitize/names.h"
#include "sanitize/taint.h"

namespace tilewright::sanitize {

/// The unit in which a core caches GM for GetValue and SetValue.
constexpr int64_t kCacheLineBytes = 64;

/// Who touched a range.
struct Accessor {
  static constexpr int kSeveral = -1;

  int core = 0;
  int epoch = 0;
  Site site{};
  bool atomic = false;
  bool scalar = false;

  /// Whether no SyncAll orders the two.
  [[nodiscard]] bool races_with(const Accessor& other) const {
    return core != other.core && epoch == other.epoch;
  }
  bool operator==(const Accessor& other) const {
    return core == other.core && epoch == other.epoch && atomic == other.atomic &&
           scalar == other.scalar && same_line(site, other.site);
  }
};

struct StoredJunk {
  Taint taint;
  Accessor writer;

  bool operator==(const StoredJunk&) const = default;
};

/// One region's part. Its intervals lie inside the tensor, not in its padding.
struct RegionShadow {
  IntervalMap<Accessor> writes;
  IntervalMap<Accessor> reads;
  IntervalMap<Accessor> lines;  ///< The cache lines that SetValue wrote, by number.
  /// What SetValue wrote and its core's cache still held at a SyncAll, by the epoch's parity.
  std::array<IntervalMap<Accessor>, 2> unflushed;
  IntervalMap<StoredJunk> junk;
  std::atomic<bool> has_junk = false;
  /// Writes that another core's read is not ordered with: from the attempt before, and this one.
  IntervalMap<Accessor> contested;
  IntervalMap<Accessor> newly_contested;

  /// Reads of an input are kept only once an attempt has shown that the kernel writes to it.
  bool may_change = false;
  bool has_atomics = false;
  Accessor first_store;  ///< Even one that moved nothing.
  int64_t read_end = 0;
  int64_t written_end = 0;
};

class GmShadow {
 public:
  void begin(const Launch& launch);

  /// Whether the launch must run again for the verdict to be complete and reproducible.
  bool wants_repeat();

  RegionShadow& operator[](int region) { return regions_[region]; }
  const RegionShadow& operator[](int region) const { return regions_[region]; }
  [[nodiscard]] bool may_change(int region) const { return regions_[region].may_change; }

  [[nodiscard]] bool threaded() const { return launch_->threads > 1; }
  /// Needed for the intervals, except `contested`.
  std::unique_lock<std::mutex> lock() {
    return threaded() ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
  }

  /// On several threads, which of two racing cores came first is chance.
  std::atomic<bool> saw_race = false;
  std::atomic<bool> has_unflushed = false;

 private:
  const Launch* launch_ = nullptr;
  std::vector<RegionShadow> regions_;
  std::mutex mutex_;
  bool follows_races_ = false;
};

}  // namespace tilewright::sanitize
