// Keeps the records of a sweep, and the best example of each finding.
#include "sweep/results.h"

#include <algorithm>
#include <utility>

#include "cases/measures.h"

namespace tilewright::sweep {
namespace {

/// Graver first, then smaller. An empty tensor makes a poor example, so it comes last. Lines are
/// numbered from the default chip's first type.
auto rank(Severity severity, const Group& group) {
  return std::tuple(-static_cast<int>(severity), group.elements == 0, group.elements,
                    group.trial.point);
}

Outcome outline_of(const Outcome& outcome) {
  Outcome outline{.status = outcome.status, .tiling = outcome.tiling};
  for (const TensorOutcome& one : outcome.tensors) {
    outline.tensors.push_back(
        {one.name, one.output, one.shape_source, {one.tensor.dtype, one.tensor.shape}});
  }
  return outline;
}

}  // namespace

bool Record::has(int group, Severity severity) const {
  return std::ranges::any_of(
      hits, [&](const Hit& hit) { return hit.group == group && hit.severity == severity; });
}

int Results::group_for(const Finding& finding, const Outcome& outcome, Group found) {
  const auto key = outcome.tiling ? std::optional(outcome.tiling->key) : std::nullopt;
  const auto [place, is_new] = identities_.try_emplace(
      {finding.kind, finding.line, key, finding.file}, static_cast<int>(groups_.size()));
  if (is_new) {
    groups_.emplace_back();
    lines_.emplace_back();
  }
  lines_[place->second].insert(found.trial.point.line);
  Group& group = groups_[place->second];
  if (is_new || rank(finding.severity, found) < rank(group.finding.severity, group)) {
    group = std::move(found);
    group.finding = finding;
    group.outline = outline_of(outcome);
  }
  return place->second;
}

void Results::add(const Trial& trial, Record record, const Outcome& outcome, bool addresses_only) {
  Record& known = records_[trial.point.line][trial.point.value];
  cases_ += record.counted && !known.counted ? 1 : 0;
  record.counted |= known.counted;
  record.error |= known.error;
  record.non_finite = outcome.non_finite || known.non_finite;
  record.steps = std::max(record.steps, known.steps);
  record.method = std::max(record.method, known.method);
  if (is_unfinished(record.status) && known.status != Status::NotRun) record.status = known.status;
  record.hits = std::move(known.hits);

  if (outcome.tiling) keys_.insert(outcome.tiling->key);
  for (const TensorOutcome& tensor : outcome.tensors) {
    if (tensor.read_end + tensor.written_end > 0) touched_.insert(tensor.name);
  }
  for (const Finding& finding : outcome.findings) {
    const int group = group_for(finding, outcome, {{}, trial, record.elements, addresses_only});
    if (!record.has(group, finding.severity)) record.hits.push_back({group, finding.severity});
  }
  known = std::move(record);
}

void Results::add_gap(not_reached::Cause cause, const Prose& detail, int64_t elements) {
  auto place = std::ranges::find_if(gaps_, [&](const not_reached::Cases& known) {
    return known.cause > cause || (known.cause == cause && known.detail == detail);
  });
  if (place == gaps_.end() || place->cause != cause) place = gaps_.insert(place, {cause, detail});
  not_reached::Cases& gap = *place;
  ++gap.count;
  gap.smallest = std::min(gap.smallest, elements);
  gap.largest = std::max(gap.largest, elements);
}

const Results::Records& Results::on(int line) const {
  static const Records kNone;
  const auto found = records_.find(line);
  return found == records_.end() ? kNone : found->second;
}

const Record* Results::find(Point point) const {
  const Records& records = on(point.line);
  const auto found = records.find(point.value);
  return found == records.end() ? nullptr : &found->second;
}

}  // namespace tilewright::sweep
