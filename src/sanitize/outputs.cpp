#include "sanitize/outputs.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "base/rules.h"
#include "machine/finding_log.h"
#include "machine/junk.h"

namespace tilewright::sanitize {
namespace {

/// Keeps one finding for each rule and line, the gravest.
void add(std::vector<Finding>& findings, Finding finding) {
  const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.rule == finding.rule && other.line == finding.line && other.file == finding.file;
  });
  if (known == findings.end()) {
    findings.push_back(std::move(finding));
  } else if (finding.severity > known->severity) {
    *known = std::move(finding);
  }
}

bool changed(const Region& region) {
  const auto period = std::ssize(region.contents);
  for (int64_t at = 0; region.has_data && period > 0 && at < region.bytes; at += period) {
    const int64_t bytes = std::min(period, region.bytes - at);
    if (std::memcmp(region.base + at, region.contents.data(), bytes) != 0) return true;
  }
  return false;
}

bool updates_an_input(const Launch& launch, const GmShadow& shadow) {
  for (int index = 0; index < std::ssize(launch.regions); ++index) {
    const Region& region = launch.regions[index];
    if (region.role == Role::Input && (!shadow[index].writes.empty() || changed(region)))
      return true;
  }
  return false;
}

struct Gaps {
  int64_t begin = 0;  ///< Of the first.
  int64_t end = 0;
  int64_t bytes = 0;
  int64_t count = 0;
  int64_t longest = 0;
  int64_t last_begin = 0;  ///< Of a gap that reaches the end. Else the end.
  bool raw_writes = false;
  const Accessor* neighbour = nullptr;  ///< The write before the first gap, else the one after it.
};

Gaps gaps_in(const Region& region, const RegionShadow& state) {
  Gaps gaps{.last_begin = region.bytes};
  const auto add_gap = [&](int64_t from, int64_t to) {
    if (gaps.count++ == 0) {
      gaps.begin = from;
      gaps.end = to;
    }
    if (to == region.bytes) gaps.last_begin = from;
    gaps.bytes += to - from;
    gaps.longest = std::max(gaps.longest, to - from);
  };
  state.writes.each(0, region.bytes, [&](int64_t from, int64_t to, const Accessor* writer) {
    if (writer != nullptr) {
      if (gaps.count == 0 || gaps.neighbour == nullptr) gaps.neighbour = writer;
      return;
    }
    if (!region.has_data) return add_gap(from, to);
    // Writes through raw pointers show only in the bytes.
    const int64_t before = gaps.bytes;
    machine::each_junk_span(region.base, from, to, size_of(region.dtype), add_gap);
    gaps.raw_writes = gaps.raw_writes || gaps.bytes - before != to - from;
  });
  return gaps;
}

/// Empty for the rule's own hint, which is about gaps between shares.
std::optional<Phrase> gap_hint(const Region& region, const RegionShadow& state, const Gaps& gaps) {
  if (state.has_atomics) return phrase<PhraseId::CallerMayClear>(region.name);
  if (gaps.bytes >= int64_t{1} << 31) return phrase<PhraseId::HeldIn32Bits>();
  if (gaps.neighbour == nullptr) {
    const bool reached = state.first_store.site.file != nullptr;
    return Phrase{reached ? PhraseId::StoreMovesNothing : PhraseId::NoStoreReached};
  }
  if (gaps.longest < kBlockBytes) return phrase<PhraseId::LengthRoundedDown>();
  if (gaps.count == 1 && gaps.end == region.bytes) return phrase<PhraseId::RemainderDropped>();
  return std::nullopt;
}

void check_written(const Launch& launch, GmShadow& shadow, int index,
                   std::vector<Finding>& findings) {
  const Region& region = launch.regions[index];
  RegionShadow& state = shadow[index];
  const Gaps gaps = gaps_in(region, state);
  if (gaps.raw_writes) state.written_end = std::max(state.written_end, gaps.last_begin);
  if (gaps.count == 0) return;
  // A raw pointer may write a narrow integer that happens to equal the junk.
  const int size = size_of(region.dtype);
  if (gaps.raw_writes && !is_floating(region.dtype) && size < 4 && gaps.longest < 4) return;
  if (gaps.bytes == region.bytes && updates_an_input(launch, shadow)) return;

  const ElementRange range = region.elements(gaps.begin, gaps.end - gaps.begin);
  FindingArgument remark = "";
  if (gaps.count > 1) remark = phrase<PhraseId::SeveralGaps>(gaps.bytes / size, gaps.count);
  Finding found = finding<Rule::OutputGap>(state.has_atomics ? Severity::Warning : Severity::Error,
                                           range, region.bytes / size, remark);
  found.range = range;
  found.own_hint = gap_hint(region, state, gaps);
  const Accessor& store = gaps.neighbour != nullptr ? *gaps.neighbour : state.first_store;
  if (store.site.file != nullptr) found.core = store.core;
  add(findings, machine::placed(std::move(found), store.site));
}

void check_junk(const Launch& launch, const Region& region, const RegionShadow& state,
                std::vector<Finding>& findings) {
  std::vector<StoredJunk> seen;
  state.junk.each(0, region.bytes, [&](int64_t from, int64_t to, const StoredJunk* junk) {
    if (junk == nullptr) return;
    const StoredJunk kind{junk->taint, {.site = junk->writer.site}};
    if (std::ranges::find(seen, kind) != seen.end()) return;
    seen.push_back(kind);
    add(findings, tainted_result(junk->taint, launch, region.elements(from, to - from),
                                 junk->writer.core, junk->writer.site));
  });
}

}  // namespace

void check_outputs(const Launch& launch, GmShadow& shadow, std::vector<Finding>& findings) {
  for (int index = 0; index < std::ssize(launch.regions); ++index) {
    const Region& region = launch.regions[index];
    if (region.outlasts_launch()) continue;
    if (region.role == Role::Output && !region.initialized()) {
      check_written(launch, shadow, index, findings);
    }
    if (region.role != Role::Workspace) check_junk(launch, region, shadow[index], findings);
  }
}

}  // namespace tilewright::sanitize
