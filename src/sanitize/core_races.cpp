#include "sanitize/core_races.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

namespace tilewright::sanitize {
namespace {

constexpr int64_t kLineBytes = 64;
constexpr size_t kMostIntervals = 4'000'000;  // About 350 MB.

}  // namespace

void CoreRaces::begin(CoreView& core) {
  core_ = &core;
  cursors_.assign(core.launch->regions.size(), {});
}

template <class Rewrites>
inline void CoreRaces::write(int region, int64_t begin, int64_t end, const Party& writer,
                             const Rewrites& rewrites) {
  Cursor& cursor = cursors_[region];
  cursor.written_end = std::max(cursor.written_end, end);
  begin = std::max<int64_t>(begin, 0);
  end = std::min(end, core_->launch->regions[region].bytes);
  if (begin >= end) return;
  if (begin == cursor.end && end <= cursor.limit && writer == cursor.writer) {
    cursor.end = end;
    return;
  }
  flush(region);
  Account& account = ledger_[region];
  cursor.writer = writer;
  cursor.begin = begin;
  cursor.end = end;
  if (ledger_.threaded()) {
    cursor.limit = INT64_MAX;  // `flush` looks for races.
    return;
  }
  const int64_t occupied =
      std::min(account.writes.next_occupied(begin), account.reads.next_occupied(begin));
  cursor.limit = occupied;
  if (occupied >= end) return;
  account.writes.each(begin, end, [&](int64_t from, int64_t to, const Party* other) {
    if (other == nullptr || !writer.races_with(*other) || (writer.atomic && other->atomic)) return;
    if (!core_->wants(Kind::CoreRace, Severity::Error, writer.site)) return;
    const Rewrite rewrite = writer.atomic || other->atomic ? Rewrite::Differs : rewrites(from, to);
    report(region, from, to, writer, writer.atomic ? "adds atomically to" : "writes", *other,
           other->atomic ? "adds to" : "writes",
           rewrite == Rewrite::Differs ? Severity::Error : Severity::Warning, remark_on(rewrite));
  });
  account.reads.each(begin, end, [&](int64_t from, int64_t to, const Party* other) {
    if (other == nullptr || !writer.races_with(*other)) return;
    report(region, from, to, writer, "writes", *other, "reads", Severity::Warning, "");
    if (rewrites(from, to) != Rewrite::Same) account.newly_contested.assign(from, to, writer);
  });
}

inline void CoreRaces::read(int region, int64_t begin, int64_t end, const Party& reader) {
  cursors_[region].read_end = std::max(cursors_[region].read_end, end);
  if (!ledger_.may_change(region)) return;
  Account& account = ledger_[region];
  const auto lock = ledger_.lock();
  begin = std::max<int64_t>(begin, 0);
  end = std::min(end, core_->launch->regions[region].bytes);
  account.writes.each(begin, end, [&](int64_t from, int64_t to, const Party* other) {
    if (other == nullptr || !reader.races_with(*other)) return;
    report(region, from, to, reader, "reads", *other, "writes", Severity::Warning, "");
    account.newly_contested.assign(from, to, *other);
  });
  spans_.clear();
  account.reads.each(begin, end, [&](int64_t from, int64_t to, const Party* other) {
    if (other == nullptr || other->epoch != reader.epoch) {
      spans_.push_back({from, to, reader});
    } else if (other->core != reader.core && other->core != Party::kSeveral) {
      spans_.push_back({from, to, {Party::kSeveral, other->epoch, other->site}});
    }
  });
  for (const Span& span : spans_) account.reads.assign(span.begin, span.end, span.party);
}

void CoreRaces::step(const Step& step) {
  if (step.region == kUb) return;
  const Party party{core_->index, core_->epoch, step.instruction->site,
                    step.atomic != abi::Atomic::None};
  if (step.pipe == Pipe::Load) {
    for (const Run& run : step.runs) {
      if (run.flow != Flow::Lanes || run.source_count == 0) continue;
      read(step.region, run.sources[0].offset, run.sources[0].end(), party);
    }
    return;
  }
  Party& first = cursors_[step.region].first_store;
  if (first.site.file == nullptr) first = party;
  const auto rewrites = [&](int64_t from, int64_t to) {
    return rewrite_of(*core_, step, from, to);
  };
  for (const Run& run : step.runs)
    write(step.region, run.dst.offset, run.dst.end(), party, rewrites);
}

void CoreRaces::scalar(const ScalarAccess& access) {
  if (access.region == kUb) return;
  const Party party{core_->index, core_->epoch, access.site, false, true};
  const int64_t end = access.offset + size_of(access.type);
  if (!access.write) return read(access.region, access.offset, end, party);
  write(access.region, access.offset, end, party,
        [&](int64_t /*from*/, int64_t /*to*/) { return rewrite_of(*core_, access); });
}

void CoreRaces::flush(int region) {
  Cursor& cursor = cursors_[region];
  if (cursor.begin == cursor.end) return;
  Account& account = ledger_[region];
  size_t intervals = 0;
  {
    const auto lock = ledger_.lock();
    if (ledger_.threaded()) {
      const auto look = [&](int64_t /*from*/, int64_t /*to*/, const Party* other) {
        if (other != nullptr && cursor.writer.races_with(*other)) ledger_.saw_race = true;
      };
      account.writes.each(cursor.begin, cursor.end, look);
      account.reads.each(cursor.begin, cursor.end, look);
    }
    enter(account.writes, cursor);
    account.has_atomics = account.has_atomics || cursor.writer.atomic;
    if (cursor.writer.scalar) share_lines(region, cursor);
    intervals = account.writes.size() + account.reads.size() + account.lines.size();
  }
  cursor.begin = cursor.end;
  if (intervals > kMostIntervals)
    core_->give_up("its accesses are too scattered to keep in memory");
}

/// An atomic store does not displace the plain one that cleared its target, with which the atomic
/// stores of other cores still race.
void CoreRaces::enter(IntervalMap<Party>& writes, const Cursor& cursor) {
  const Party& writer = cursor.writer;
  if (!writer.atomic) return writes.assign(cursor.begin, cursor.end, writer);
  spans_.clear();
  writes.each(cursor.begin, cursor.end, [&](int64_t from, int64_t to, const Party* other) {
    if (other == nullptr || other->epoch != writer.epoch) spans_.push_back({from, to, writer});
  });
  for (const Span& span : spans_) writes.assign(span.begin, span.end, span.party);
}

/// SetValue goes through a cache of the core's own, which writes back whole lines.
void CoreRaces::share_lines(int region, const Cursor& cursor) {
  Account& account = ledger_[region];
  const Party& self = cursor.writer;
  const int64_t first = cursor.begin / kLineBytes;
  const int64_t last = (cursor.end - 1) / kLineBytes;
  account.lines.each(first, last + 1, [&](int64_t line, int64_t /*to*/, const Party* other) {
    if (other == nullptr || !self.races_with(*other)) return;
    ledger_.saw_race = true;
    // Cores that write the very same elements are judged by their values.
    if (!core_->wants(Kind::CoreRace, Severity::Warning, self.site)) return;
    const Region& tensor = core_->launch->regions[region];
    Finding finding{Kind::CoreRace, Severity::Error};
    finding.range =
        tensor.elements(line * kLineBytes, std::min(kLineBytes, tensor.bytes - line * kLineBytes));
    finding.message = fmt::format(
        "cores {} and {} both call SetValue in {}, one 64-byte cache line: each writes the whole "
        "line back, and may undo the other's write",
        other->core, self.core, machine::to_text(*finding.range));
    finding.hint =
        "give each core whole 64-byte lines, or gather the values in UB and copy them out";
    core_->report(std::move(finding), self.site);
  });
  account.lines.assign(first, last + 1, self);
}

void CoreRaces::publish(int region, int64_t begin, int64_t end) {
  if (begin < cursors_[region].end && cursors_[region].begin < end) flush(region);
}

void CoreRaces::publish_all() {
  for (int region = 0; region < std::ssize(cursors_); ++region) {
    flush(region);
    Cursor& cursor = cursors_[region];
    cursor.limit = 0;
    Account& account = ledger_[region];
    const auto lock = ledger_.lock();
    account.read_end = std::max(account.read_end, cursor.read_end);
    account.written_end = std::max(account.written_end, cursor.written_end);
    const Party& known = account.first_store;
    if (cursor.first_store.site.file != nullptr &&
        (known.site.file == nullptr || cursor.first_store.core < known.core)) {
      account.first_store = cursor.first_store;
    }
  }
}

void CoreRaces::report(int region, int64_t begin, int64_t end, const Party& self, const char* verb,
                       const Party& other, const char* other_verb, Severity severity,
                       const char* remark) {
  ledger_.saw_race = true;
  if (!core_->wants(Kind::CoreRace, severity, self.site)) return;
  Finding finding{Kind::CoreRace, severity};
  finding.range = core_->launch->regions[region].elements(begin, end - begin);
  const std::string who =
      other.core == Party::kSeveral ? "another core" : fmt::format("core {}", other.core);
  finding.message = fmt::format("core {} {} {}, which {} {} at {}, with no SyncAll between them{}",
                                self.core, verb, machine::to_text(*finding.range), who, other_verb,
                                machine::to_text(other.site), remark);
  finding.hint = self.atomic || other.atomic
                     ? "clear the output, call SyncAll, and only then add to it"
                     : "end each core's copies at the end of its own share";
  core_->report(std::move(finding), self.site);
}

}  // namespace tilewright::sanitize
