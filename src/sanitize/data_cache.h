// Follows the cache through which a core's GetValue and SetValue reach GM.
//
// Copies and other cores bypass it, and it writes back whole lines. A line that would have been
// evicted is given the benefit of the doubt. core_races.h has the cores that set values in one
// line.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sanitize/gm_shadow.h"
#include "sanitize/names.h"

namespace tilewright::sanitize {

class DataCache {
 public:
  explicit DataCache(GmShadow& shadow) : shadow_(shadow) {}

  void begin(CoreView& core);

  void step(const Step& step) {
    if (step.region == kUb) return;
    if (held_ != 0 || shadow_.has_unflushed.load(std::memory_order_relaxed)) follow_copy(step);
  }

  void scalar(const ScalarAccess& access) {
    if (access.region != kUb && (access.write || shadow_.may_change(access.region))) follow(access);
  }

  /// As CoreObserver::flush_cache.
  void flush(int region, int64_t offset);
  /// Tells the other cores what this one has not written back.
  void pause();

 private:
  static constexpr int64_t kLines = 256;

  /// The masks have a bit for each byte.
  struct Line {
    int region = kUb;  ///< kUb for an empty entry.
    int epoch = 0;     ///< Other cores' writes from this epoch on are not yet in `stale`.
    int64_t number = 0;
    uint64_t dirty = 0;  ///< Set here, and not in GM.
    uint64_t stale = 0;  ///< Changed in GM since the line was read.
    bool by_other_core = false;
    Site cached_at{};
    Site set_at{};
    Site changed_at{};
  };

  Line& entry_of(int region, int64_t number) { return lines_[(number + region * 37) % kLines]; }
  void follow(const ScalarAccess& access);
  void follow_copy(const Step& step);
  void see_copy(const Step& step, Line& line, uint64_t bytes);
  void see_other_cores(Line& line);
  void check_unflushed(int region, int64_t begin, int64_t end, bool write, Site site);
  void report_stale(const Line& line, uint64_t bytes, Site site);
  void report_write_back(const Line& line, Site site, Site other);
  [[nodiscard]] ElementRange elements_of(const Line& line, uint64_t bytes) const;

  GmShadow& shadow_;
  CoreView* core_ = nullptr;
  Severity severity_ = Severity::Error;
  std::array<Line, kLines> lines_;
  int held_ = 0;
};

/// After a launch, adds a finding if one core set a value in a line that another copied into.
void check_lines_shared_with_copies(const Launch& launch, const GmShadow& shadow,
                                    std::vector<Finding>& findings);

}  // namespace tilewright::sanitize
