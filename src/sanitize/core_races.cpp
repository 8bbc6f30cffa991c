#include "sanitize/core_races.h"

#include <algorithm>

#include "sanitize/findings.h"

namespace tilewright::sanitize {
namespace {

constexpr size_t kMostIntervals = 4'000'000;  // About 350 MB.

Phrase name_of(const Accessor& other) {
  return other.core == Accessor::kSeveral ? phrase<PhraseId::AnotherCore>()
                                          : phrase<PhraseId::ByCore>(other.core);
}

}  // namespace

void CoreRaces::begin(CoreView& core) {
  core_ = &core;
  cursors_.assign(core.launch->regions.size(), {});
  atomic_lines_.clear();
}

template <Rule rule>
void CoreRaces::report_accesses(const Race& race, Severity severity, PhraseId verb,
                                PhraseId other_verb) {
  shadow_.saw_race = true;
  if (!core_->wants(rule, severity, race.self.site)) return;
  const ElementRange range =
      core_->launch->regions[race.region].elements(race.begin, race.end - race.begin);
  relate(about(range, report<rule>(*core_, severity, race.self.site, race.self.core, verb, range,
                                   name_of(race.other), other_verb, race.other.site)),
         race.other.site, PhraseId::OtherAccess);
}

template <class Rewrites>
void CoreRaces::report_writes(const Race& race, const Rewrites& rewrites) {
  const Site site = race.self.site;
  if (race.self.atomic || race.other.atomic) {
    return report_accesses<Rule::AtomicRacesWithPlain>(
        race, Severity::Error, race.self.atomic ? PhraseId::AddsAtomically : PhraseId::Writes,
        race.other.atomic ? PhraseId::AddsTo : PhraseId::Writes);
  }
  shadow_.saw_race = true;
  if (!core_->wants(Rule::CoresWriteSameBytes, Severity::Error, site)) return;
  const Rewrite rewrite = rewrites(race.begin, race.end);
  const Severity severity = rewrite == Rewrite::Differs ? Severity::Error : Severity::Warning;
  if (!core_->wants(Rule::CoresWriteSameBytes, severity, site)) return;
  const ElementRange range =
      core_->launch->regions[race.region].elements(race.begin, race.end - race.begin);
  relate(about(range, report<Rule::CoresWriteSameBytes>(*core_, severity, site, race.self.core,
                                                        range, name_of(race.other), race.other.site,
                                                        remark_on(rewrite))),
         race.other.site, PhraseId::OtherAccess);
}

template <class Rewrites>
inline void CoreRaces::write(int region, int64_t begin, int64_t end, const Accessor& writer,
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
  RegionShadow& state = shadow_[region];
  cursor.writer = writer;
  cursor.begin = begin;
  cursor.end = end;
  if (shadow_.threaded()) {
    cursor.limit = INT64_MAX;  // `flush` looks for races.
    return;
  }
  const int64_t occupied =
      std::min(state.writes.next_occupied(begin), state.reads.next_occupied(begin));
  cursor.limit = occupied;
  if (occupied >= end) return;
  state.writes.each(begin, end, [&](int64_t from, int64_t to, const Accessor* other) {
    if (other == nullptr || !writer.races_with(*other) || (writer.atomic && other->atomic)) return;
    report_writes({region, from, to, writer, *other}, rewrites);
  });
  state.reads.each(begin, end, [&](int64_t from, int64_t to, const Accessor* other) {
    if (other == nullptr || !writer.races_with(*other)) return;
    report_accesses<Rule::CoresReadAndWrite>({region, from, to, writer, *other}, Severity::Warning,
                                             PhraseId::Writes, PhraseId::Reads);
    if (rewrites(from, to) != Rewrite::Same) state.newly_contested.assign(from, to, writer);
  });
}

inline void CoreRaces::read(int region, int64_t begin, int64_t end, const Accessor& reader) {
  note_read_end(region, end);
  if (!shadow_.may_change(region)) return;
  RegionShadow& state = shadow_[region];
  const auto lock = shadow_.lock();
  begin = std::max<int64_t>(begin, 0);
  end = std::min(end, core_->launch->regions[region].bytes);
  state.writes.each(begin, end, [&](int64_t from, int64_t to, const Accessor* other) {
    if (other == nullptr || !reader.races_with(*other)) return;
    report_accesses<Rule::CoresReadAndWrite>({region, from, to, reader, *other}, Severity::Warning,
                                             PhraseId::Reads, PhraseId::Writes);
    state.newly_contested.assign(from, to, *other);
  });
  spans_.clear();
  state.reads.each(begin, end, [&](int64_t from, int64_t to, const Accessor* other) {
    if (other == nullptr || other->epoch != reader.epoch) {
      spans_.push_back({from, to, reader});
    } else if (other->core != reader.core && other->core != Accessor::kSeveral) {
      spans_.push_back({from, to, {Accessor::kSeveral, other->epoch, other->site}});
    }
  });
  for (const Span& span : spans_) state.reads.assign(span.begin, span.end, span.accessor);
}

void CoreRaces::step(const Step& step) {
  if (step.region == kUb) return;
  const Accessor accessor{core_->index, core_->epoch, step.instruction->site,
                          step.atomic != abi::Atomic::None};
  if (step.pipe == Pipe::Load) {
    for (const Run& run : step.runs) {
      if (run.flow != Flow::Lanes || run.source_count == 0) continue;
      read(step.region, run.sources[0].offset, run.sources[0].end(), accessor);
    }
    return;
  }
  if (accessor.atomic) check_turned_atomic(step);
  Accessor& first = cursors_[step.region].first_store;
  if (first.site.file == nullptr) first = accessor;
  const auto rewrites = [&](int64_t from, int64_t to) {
    return rewrite_of(*core_, step, from, to);
  };
  for (const Run& run : step.runs)
    write(step.region, run.dst.offset, run.dst.end(), accessor, rewrites);
}

/// A line that stored plainly, and now adds to fresh memory, has inherited the mode by mistake.
void CoreRaces::check_turned_atomic(const Step& step) {
  const Site site = step.instruction->site;
  const Region& region = core_->launch->regions[step.region];
  const auto is_this = [&](Site other) { return same_line(site, other); };
  if (step.runs.empty() || region.initialized() || std::ranges::any_of(atomic_lines_, is_this))
    return;
  atomic_lines_.push_back(site);
  flush(step.region);
  const IntervalMap<Accessor>& writes = shadow_[step.region].writes;
  const Piece& target = step.runs[0].dst;
  if (writes.next_occupied(target.offset) < target.end()) return;
  bool was_plain = false;
  writes.each(0, region.bytes, [&](int64_t /*from*/, int64_t /*to*/, const Accessor* other) {
    was_plain = was_plain || (other != nullptr && other->core == core_->index && !other->atomic &&
                              is_this(other->site));
  });
  if (!was_plain) return;
  const ElementRange range = region.elements(target.offset, target.bytes);
  about(range, report<Rule::StoreTurnedAtomic>(*core_, Severity::Error, site, core_->index, range));
}

void CoreRaces::scalar(const ScalarAccess& access) {
  if (access.region == kUb) return;
  const Accessor accessor{core_->index, core_->epoch, access.site, false, true};
  const int64_t end = access.offset + size_of(access.type);
  if (!access.write) return read(access.region, access.offset, end, accessor);
  write(access.region, access.offset, end, accessor,
        [&](int64_t /*from*/, int64_t /*to*/) { return rewrite_of(*core_, access); });
}

void CoreRaces::flush(int region) {
  Cursor& cursor = cursors_[region];
  if (cursor.begin == cursor.end) return;
  RegionShadow& state = shadow_[region];
  size_t intervals = 0;
  {
    const auto lock = shadow_.lock();
    if (shadow_.threaded()) {
      const auto look = [&](int64_t /*from*/, int64_t /*to*/, const Accessor* other) {
        if (other != nullptr && cursor.writer.races_with(*other)) shadow_.saw_race = true;
      };
      state.writes.each(cursor.begin, cursor.end, look);
      state.reads.each(cursor.begin, cursor.end, look);
    }
    enter(state.writes, cursor);
    state.has_atomics = state.has_atomics || cursor.writer.atomic;
    if (cursor.writer.scalar) share_lines(region, cursor);
    intervals = state.writes.size() + state.reads.size() + state.lines.size();
  }
  cursor.begin = cursor.end;
  if (intervals > kMostIntervals) core_->give_up(PhraseId::AccessesTooScattered);
}

/// An atomic store does not displace the plain one that cleared its target, with which the atomic
/// stores of other cores still race.
void CoreRaces::enter(IntervalMap<Accessor>& writes, const Cursor& cursor) {
  const Accessor& writer = cursor.writer;
  if (!writer.atomic) return writes.assign(cursor.begin, cursor.end, writer);
  spans_.clear();
  writes.each(cursor.begin, cursor.end, [&](int64_t from, int64_t to, const Accessor* other) {
    if (other == nullptr || other->epoch != writer.epoch) spans_.push_back({from, to, writer});
  });
  for (const Span& span : spans_) writes.assign(span.begin, span.end, span.accessor);
}

/// SetValue goes through a cache of the core's own, which writes back whole lines.
void CoreRaces::share_lines(int region, const Cursor& cursor) {
  RegionShadow& state = shadow_[region];
  const Accessor& self = cursor.writer;
  const int64_t first = cursor.begin / kCacheLineBytes;
  const int64_t last = (cursor.end - 1) / kCacheLineBytes;
  state.lines.each(first, last + 1, [&](int64_t line, int64_t /*to*/, const Accessor* other) {
    if (other == nullptr || !self.races_with(*other)) return;
    shadow_.saw_race = true;
    // Cores that write the very same elements are judged by their values.
    if (!core_->wants(Rule::CoresWriteSameBytes, Severity::Warning, self.site) ||
        !core_->wants(Rule::SharedCacheLine, Severity::Error, self.site)) {
      return;
    }
    const Region& tensor = core_->launch->regions[region];
    const ElementRange range = tensor.elements(
        line * kCacheLineBytes, std::min(kCacheLineBytes, tensor.bytes - line * kCacheLineBytes));
    relate(about(range, report<Rule::SharedCacheLine>(*core_, Severity::Error, self.site,
                                                      other->core, self.core, range)),
           other->site, PhraseId::OtherAccess);
  });
  state.lines.assign(first, last + 1, self);
}

void CoreRaces::publish(int region, int64_t begin, int64_t end) {
  if (begin < cursors_[region].end && cursors_[region].begin < end) flush(region);
}

void CoreRaces::publish_ends() {
  const auto lock = shadow_.lock();
  for (int region = 0; region < std::ssize(cursors_); ++region) {
    RegionShadow& state = shadow_[region];
    state.read_end = std::max(state.read_end, cursors_[region].read_end);
    state.written_end = std::max(state.written_end, cursors_[region].written_end);
  }
}

void CoreRaces::publish_all() {
  publish_ends();
  for (int region = 0; region < std::ssize(cursors_); ++region) {
    flush(region);
    Cursor& cursor = cursors_[region];
    cursor.limit = 0;
    RegionShadow& state = shadow_[region];
    const auto lock = shadow_.lock();
    const Accessor& known = state.first_store;
    if (cursor.first_store.site.file != nullptr &&
        (known.site.file == nullptr || cursor.first_store.core < known.core)) {
      state.first_store = cursor.first_store;
    }
  }
}

}  // namespace tilewright::sanitize
