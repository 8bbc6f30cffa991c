// Enters one core's accesses to GM in the ledger, and finds those that race with another core's.
#pragma once

#include <cstdint>
#include <vector>

#include "sanitize/ledger.h"
#include "sanitize/names.h"
#include "sanitize/rewrite.h"

namespace tilewright::sanitize {

class CoreRaces {
 public:
  explicit CoreRaces(Ledger& ledger) : ledger_(ledger) {}

  void begin(CoreView& core);
  void step(const Step& step);
  void scalar(const ScalarAccess& access);

  /// Brings the ledger up to date with this core's writes to [begin, end) of a region.
  void publish(int region, int64_t begin, int64_t end);
  void publish_all();

 private:
  /// Consecutive writes from one line grow this, and reach the ledger as one interval.
  struct Cursor {
    Party writer;
    int64_t begin = 0;
    int64_t end = 0;
    int64_t limit = 0;  ///< Nobody has touched [end, limit).
    int64_t read_end = 0;
    int64_t written_end = 0;
    Party first_store;
  };

  template <class Rewrites>
  void write(int region, int64_t begin, int64_t end, const Party& writer, const Rewrites& rewrites);
  void read(int region, int64_t begin, int64_t end, const Party& reader);
  void flush(int region);
  void enter(IntervalMap<Party>& writes, const Cursor& cursor);
  void share_lines(int region, const Cursor& cursor);
  void report(int region, int64_t begin, int64_t end, const Party& self, const char* verb,
              const Party& other, const char* other_verb, Severity severity, const char* remark);

  Ledger& ledger_;
  CoreView* core_ = nullptr;
  std::vector<Cursor> cursors_;
  struct Span {
    int64_t begin;
    int64_t end;
    Party party;
  };
  std::vector<Span> spans_;
};

}  // namespace tilewright::sanitize
