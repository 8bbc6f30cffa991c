#include "sanitize/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/text.h"
#include "machine/finding_log.h"
#include "machine/junk.h"

namespace tilewright::sanitize {
namespace {

/// Keeps one finding for each kind and line, the gravest.
void add(std::vector<Finding>& findings, Finding finding) {
  const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.kind == finding.kind && other.line == finding.line && other.file == finding.file;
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

bool updates_an_input(const Launch& launch, const Ledger& ledger) {
  for (int index = 0; index < std::ssize(launch.regions); ++index) {
    const Region& region = launch.regions[index];
    if (region.role == Role::Input && (!ledger[index].writes.empty() || changed(region)))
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
  const Party* neighbour = nullptr;  ///< The write before the first gap, else the one after it.
};

Gaps gaps_in(const Region& region, const Account& account) {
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
  account.writes.each(0, region.bytes, [&](int64_t from, int64_t to, const Party* writer) {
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

void check_written(const Launch& launch, Ledger& ledger, int index,
                   std::vector<Finding>& findings) {
  const Region& region = launch.regions[index];
  Account& account = ledger[index];
  const Gaps gaps = gaps_in(region, account);
  if (gaps.raw_writes) account.written_end = std::max(account.written_end, gaps.last_begin);
  if (gaps.count == 0) return;
  // A raw pointer may write a narrow integer that happens to equal the junk.
  const int size = size_of(region.dtype);
  if (gaps.raw_writes && !is_floating(region.dtype) && size < 4 && gaps.longest < 4) return;
  if (gaps.bytes == region.bytes && updates_an_input(launch, ledger)) return;

  Finding finding{Kind::UnwrittenOutput, account.has_atomics ? Severity::Warning : Severity::Error};
  finding.range = region.elements(gaps.begin, gaps.end - gaps.begin);
  finding.message = fmt::format("no core writes {}, of {}", machine::to_text(*finding.range),
                                count_of(region.bytes / size, "element"));
  if (gaps.count > 1) {
    finding.message += fmt::format(": {} unwritten in {} ranges", gaps.bytes / size, gaps.count);
  }
  if (account.has_atomics) {
    finding.hint = fmt::format("if the caller clears it, say so with --fill {}=0", region.name);
  } else if (gaps.bytes >= int64_t{1} << 31) {
    finding.hint = "a count or an offset may be held in 32 bits";
  } else if (gaps.neighbour == nullptr && account.first_store.site.file != nullptr) {
    finding.hint =
        "this store moves nothing: its length is 0, has wrapped to 0, or is under a block";
  } else if (gaps.neighbour == nullptr) {
    finding.hint = "no store is reached: a share or a tile count has been rounded down to 0";
  } else if (gaps.longest < kBlockBytes) {
    finding.hint = "a length that is not whole 32-byte blocks was rounded down";
  } else if (gaps.count == 1 && gaps.end == region.bytes) {
    finding.hint = "the remainder of a division, between cores or into tiles, was dropped";
  } else {
    finding.hint = "the cores' shares, or their tiles, do not meet";
  }
  const Party& store = gaps.neighbour != nullptr ? *gaps.neighbour : account.first_store;
  if (store.site.file != nullptr) finding.core = store.core;
  add(findings, machine::placed(std::move(finding), store.site));
}

void check_junk(const Launch& launch, const Region& region, const Account& account,
                std::vector<Finding>& findings) {
  std::vector<StoredJunk> seen;
  account.junk.each(0, region.bytes, [&](int64_t from, int64_t to, const StoredJunk* junk) {
    if (junk == nullptr) return;
    const StoredJunk kind{junk->taint, {.site = junk->writer.site}};
    if (std::ranges::find(seen, kind) != seen.end()) return;
    seen.push_back(kind);
    add(findings, spoilt_result(junk->taint, launch, region.elements(from, to - from),
                                junk->writer.core, junk->writer.site));
  });
}

}  // namespace

void check_outputs(const Launch& launch, Ledger& ledger, std::vector<Finding>& findings) {
  for (int index = 0; index < std::ssize(launch.regions); ++index) {
    const Region& region = launch.regions[index];
    if (region.role == Role::Output && !region.initialized()) {
      check_written(launch, ledger, index, findings);
    }
    if (region.role != Role::Workspace) check_junk(launch, region, ledger[index], findings);
  }
}

}  // namespace tilewright::sanitize
