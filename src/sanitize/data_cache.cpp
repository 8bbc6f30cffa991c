#include "sanitize/data_cache.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "base/chip_traits.h"
#include "machine/finding_log.h"
#include "sanitize/findings.h"

namespace tilewright::sanitize {
namespace {

/// The bytes of line `number` that lie in [begin, end).
uint64_t bytes_in_line(int64_t number, int64_t begin, int64_t end) {
  const int64_t from = std::max<int64_t>(begin - number * kCacheLineBytes, 0);
  const int64_t to = std::min(end - number * kCacheLineBytes, kCacheLineBytes);
  return from < to ? ~uint64_t{0} >> (kCacheLineBytes - (to - from)) << from : 0;
}

/// The first stretch of set bits, as [first, second).
std::pair<int, int> first_stretch(uint64_t bits) {
  const int first = std::countr_zero(bits);
  return {first, first + std::countr_one(bits >> first)};
}

}  // namespace

void DataCache::begin(CoreView& core) {
  core_ = &core;
  // A chip with no way to flush the cache has no page that describes it either.
  severity_ = chip::kHasCacheFlush[core.launch->soc.arch] ? Severity::Error : Severity::Warning;
  flush(kUb, 0);
}

void DataCache::flush(int region, int64_t offset) {
  if (region == kUb) {
    for (auto* line = lines_.begin(); held_ != 0; ++line) {
      if (std::exchange(line->region, kUb) != kUb) --held_;
    }
    return;
  }
  if (offset < 0) return;
  Line& line = entry_of(region, offset / kCacheLineBytes);
  if (line.region != region || line.number != offset / kCacheLineBytes) return;
  line.region = kUb;
  --held_;
}

void DataCache::follow(const ScalarAccess& access) {
  const int64_t end = access.offset + size_of(access.type);
  if (access.offset < 0 || end > core_->launch->regions[access.region].bytes) return;
  const int64_t number = access.offset / kCacheLineBytes;
  Line& line = entry_of(access.region, number);
  if (line.region != access.region || line.number != number) {
    held_ += line.region == kUb ? 1 : 0;
    line = {
        .region = access.region, .epoch = core_->epoch, .number = number, .cached_at = access.site};
  } else if (line.epoch != core_->epoch) {
    see_other_cores(line);
  }
  if (shadow_.has_unflushed.load(std::memory_order_relaxed)) {
    check_unflushed(access.region, access.offset, end, access.write, access.site);
  }
  const uint64_t bytes = bytes_in_line(number, access.offset, end);
  if (!access.write) {
    if ((line.stale & bytes) != 0) report_stale(line, bytes, access.site);
    return;
  }
  line.dirty |= bytes;
  line.stale &= ~bytes;
  line.set_at = access.site;
  if (line.stale != 0) report_write_back(line, access.site, line.changed_at);
}

void DataCache::see_other_cores(Line& line) {
  const int64_t start = line.number * kCacheLineBytes;
  const auto lock = shadow_.lock();
  shadow_[line.region].writes.each(
      start, start + kCacheLineBytes, [&](int64_t from, int64_t to, const Accessor* writer) {
        if (writer == nullptr || writer->core == core_->index) return;
        if (writer->epoch < line.epoch || writer->epoch >= core_->epoch) return;
        line.stale |= bytes_in_line(line.number, from, to);
        line.by_other_core = true;
        line.changed_at = writer->site;
      });
  line.epoch = core_->epoch;
}

void DataCache::follow_copy(const Step& step) {
  const bool stores = step.pipe == Pipe::Store;
  const int64_t size = core_->launch->regions[step.region].bytes;
  for (const Run& run : step.runs) {
    if (!stores && (run.flow != Flow::Lanes || run.source_count == 0)) continue;
    const Piece& piece = stores ? run.dst : run.sources[0];
    const int64_t begin = std::max<int64_t>(piece.offset, 0);
    const int64_t end = std::min(piece.end(), size);
    if (begin >= end) continue;
    if (shadow_.has_unflushed.load(std::memory_order_relaxed)) {
      check_unflushed(step.region, begin, end, stores, step.instruction->site);
    }
    const int64_t first = begin / kCacheLineBytes;
    const int64_t last = std::min((end - 1) / kCacheLineBytes, first + kLines - 1);
    for (int64_t number = first; held_ != 0 && number <= last; ++number) {
      Line& line = entry_of(step.region, number);
      if (line.region == step.region) see_copy(step, line, bytes_in_line(line.number, begin, end));
    }
  }
}

void DataCache::see_copy(const Step& step, Line& line, uint64_t bytes) {
  const Site site = step.instruction->site;
  if (bytes == 0) return;
  if (step.pipe == Pipe::Store) {
    line.stale |= bytes;
    line.by_other_core = false;
    line.changed_at = site;
    if (line.dirty != 0) report_write_back(line, site, line.set_at);
  } else if ((line.dirty & bytes) != 0 && core_->wants(Rule::CopyMissesCache, severity_, site)) {
    const ElementRange range = elements_of(line, line.dirty & bytes);
    relate(about(range, report<Rule::CopyMissesCache>(*core_, severity_, site, step.name,
                                                      core_->index, range, line.set_at)),
           line.set_at, PhraseId::OtherAccess);
  }
}

void DataCache::pause() {
  if (held_ == 0) return;
  const auto lock = shadow_.lock();
  for (const Line& line : lines_) {
    for (uint64_t rest = line.region == kUb ? 0 : line.dirty; rest != 0;) {
      const auto [from, to] = first_stretch(rest);
      const int64_t start = line.number * kCacheLineBytes;
      shadow_[line.region].unflushed[core_->epoch % 2].assign(
          start + from, start + to, {core_->index, core_->epoch, line.set_at});
      shadow_.has_unflushed = true;
      rest &= ~bytes_in_line(0, from, to);
    }
  }
}

void DataCache::check_unflushed(int region, int64_t begin, int64_t end, bool write, Site site) {
  const int before = core_->epoch - 1;
  if (before < 0 || !core_->wants(Rule::ValueNotFlushed, severity_, site)) return;
  const auto lock = shadow_.lock();
  shadow_[region].unflushed[before % 2].each(
      begin, end, [&](int64_t from, int64_t to, const Accessor* setter) {
        if (setter == nullptr || setter->epoch != before || setter->core == core_->index) return;
        const ElementRange range = core_->launch->regions[region].elements(from, to - from);
        relate(about(range, report<Rule::ValueNotFlushed>(*core_, severity_, site, core_->index,
                                                          verb_of(write), range, setter->core,
                                                          setter->site)),
               setter->site, PhraseId::OtherAccess);
      });
}

ElementRange DataCache::elements_of(const Line& line, uint64_t bytes) const {
  const auto [from, to] = first_stretch(bytes);
  return core_->launch->regions[line.region].elements(line.number * kCacheLineBytes + from,
                                                      to - from);
}

void DataCache::report_stale(const Line& line, uint64_t bytes, Site site) {
  const Rule rule = line.by_other_core ? Rule::StaleAfterOtherCore : Rule::StaleAfterCopy;
  if (!core_->wants(rule, severity_, site)) return;
  const ElementRange range = elements_of(line, bytes);
  Finding found =
      make_finding(rule, severity_, {core_->index, range, machine::location_of(line.changed_at)});
  relate(about(range, &found), line.changed_at, PhraseId::OtherAccess);
  relate(&found, line.cached_at, PhraseId::CachedHere);
  core_->record(std::move(found), site);
}

void DataCache::report_write_back(const Line& line, Site site, Site other) {
  if (!core_->wants(Rule::WriteBackUndoesStore, severity_, site)) return;
  const ElementRange range = elements_of(line, line.stale);
  relate(about(range, report<Rule::WriteBackUndoesStore>(*core_, severity_, site, core_->index,
                                                         range, line.set_at, line.changed_at)),
         other, PhraseId::OtherAccess);
}

void check_lines_shared_with_copies(const Launch& launch, const GmShadow& shadow,
                                    std::vector<Finding>& findings) {
  const Severity severity =
      chip::kHasCacheFlush[launch.soc.arch] ? Severity::Error : Severity::Warning;
  std::optional<Finding> found;
  for (int index = 0; !found && index < std::ssize(launch.regions); ++index) {
    const RegionShadow& state = shadow[index];
    if (state.lines.empty()) continue;
    const Region& region = launch.regions[index];
    state.lines.each(
        0, region.bytes / kCacheLineBytes + 1,
        [&](int64_t first, int64_t last, const Accessor* setter) {
          if (setter == nullptr) return;
          state.writes.each(
              first * kCacheLineBytes, last * kCacheLineBytes,
              [&](int64_t from, int64_t to, const Accessor* copier) {
                if (found || copier == nullptr || copier->scalar || !setter->races_with(*copier))
                  return;
                const ElementRange range = region.elements(from, to - from);
                found = machine::placed(
                    finding<Rule::LineSharedWithCopy>(severity, setter->core, range, copier->core),
                    setter->site);
                found->core = setter->core;
                relate(about(range, &*found), copier->site, PhraseId::OtherAccess);
              });
        });
  }
  if (found) findings.push_back(std::move(*found));
}

}  // namespace tilewright::sanitize
