// Enters one core's accesses to GM in the shadow, and finds those that race with another core's.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sanitize/gm_shadow.h"
#include "sanitize/names.h"
#include "sanitize/rewrite.h"

namespace tilewright::sanitize {

class CoreRaces {
 public:
  explicit CoreRaces(GmShadow& shadow) : shadow_(shadow) {}

  void begin(CoreView& core);
  void step(const Step& step);
  void scalar(const ScalarAccess& access);
  /// All that a read of a region that nothing writes comes to.
  void note_read_end(int region, int64_t end) {
    cursors_[region].read_end = std::max(cursors_[region].read_end, end);
  }

  /// Brings the shadow up to date with this core's writes to [begin, end) of a region.
  void publish(int region, int64_t begin, int64_t end);
  void publish_all();
  /// Only how far this core has read and written.
  void publish_ends();

 private:
  /// Consecutive writes from one line grow this, and reach the shadow as one interval.
  struct Cursor {
    Accessor writer;
    int64_t begin = 0;
    int64_t end = 0;
    int64_t limit = 0;  ///< Nobody has touched [end, limit).
    int64_t read_end = 0;
    int64_t written_end = 0;
    Accessor first_store;
  };

  template <class Rewrites>
  void write(int region, int64_t begin, int64_t end, const Accessor& writer,
             const Rewrites& rewrites);
  void read(int region, int64_t begin, int64_t end, const Accessor& reader);
  void flush(int region);
  [[gnu::cold]] void check_turned_atomic(const Step& step);
  void enter(IntervalMap<Accessor>& writes, const Cursor& cursor);
  void share_lines(int region, const Cursor& cursor);
  /// Two cores' accesses to bytes [begin, end) of a region.
  struct Race {
    int region;
    int64_t begin;
    int64_t end;
    const Accessor& self;
    const Accessor& other;
  };
  template <class Rewrites>
  void report_writes(const Race& race, const Rewrites& rewrites);
  template <Rule rule>
  void report_accesses(const Race& race, Severity severity, PhraseId verb, PhraseId other_verb);

  GmShadow& shadow_;
  CoreView* core_ = nullptr;
  std::vector<Cursor> cursors_;
  std::vector<Site> atomic_lines_;  ///< Those that have stored atomically.
  struct Span {
    int64_t begin;
    int64_t end;
    Accessor accessor;
  };
  std::vector<Span> spans_;
};

}  // namespace tilewright::sanitize
