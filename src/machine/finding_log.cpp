#include "machine/finding_log.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tilewright::machine {

Finding placed(Finding finding, Site site) {
  if (site.file != nullptr) {
    finding.file = site.file;
    finding.line = site.line;
  }
  return finding;
}

bool FindingLog::Entry::is_at(Site at) const {
  if (site.line != at.line) return false;
  return site.file == at.file ||
         (site.file != nullptr && at.file != nullptr && std::strcmp(site.file, at.file) == 0);
}

bool FindingLog::wants(Rule rule, Severity severity, Site site) const {
  return std::ranges::none_of(entries_, [&](const Entry& entry) {
    return entry.finding.rule == rule && entry.finding.severity >= severity && entry.is_at(site);
  });
}

bool FindingLog::wants(Kind kind, Severity severity, Site site) const {
  return std::ranges::none_of(entries_, [&](const Entry& entry) {
    return entry.finding.kind == kind && entry.finding.severity >= severity && entry.is_at(site);
  });
}

Finding& FindingLog::add(Finding finding, Site site, Moment moment) {
  for (Entry& entry : entries_) {
    if (entry.finding.rule != finding.rule || !entry.is_at(site)) continue;
    const Severity known = entry.finding.severity;
    if (finding.severity > known || (finding.severity == known && moment < entry.moment)) {
      entry = {std::move(finding), site, moment};
    }
    return entry.finding;
  }
  entries_.push_back({std::move(finding), site, moment});
  return entries_.back().finding;
}

void FindingLog::take_from(FindingLog& other) {
  for (Entry& entry : other.entries_) add(std::move(entry.finding), entry.site, entry.moment);
  other.entries_.clear();
}

std::vector<Finding> FindingLog::drain() {
  std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.moment, a.finding.kind, a.finding.rule) <
           std::tie(b.moment, b.finding.kind, b.finding.rule);
  });
  std::vector<Finding> findings;
  findings.reserve(entries_.size());
  for (Entry& entry : entries_) findings.push_back(placed(std::move(entry.finding), entry.site));
  entries_.clear();
  return findings;
}

}  // namespace tilewright::machine
