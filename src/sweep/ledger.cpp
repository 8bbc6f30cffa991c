// Keeps the records of a sweep, and the best example of each finding.
#include "sweep/ledger.h"

#include <algorithm>
#include <utility>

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

int Ledger::group_for(const Finding& finding, const Outcome& outcome, Group found) {
  const auto key = outcome.tiling ? std::optional(outcome.tiling->key) : std::nullopt;
  const auto [place, is_new] = identities_.try_emplace(
      {finding.kind, finding.line, key, finding.file}, static_cast<int>(groups_.size()));
  if (is_new) groups_.emplace_back();
  Group& group = groups_[place->second];
  if (is_new || rank(finding.severity, found) < rank(group.finding.severity, group)) {
    group = std::move(found);
    group.finding = finding;
    group.outline = outline_of(outcome);
  }
  return place->second;
}

void Ledger::add(const Trial& trial, Record record, const Outcome& outcome, bool addresses_only) {
  Record& known = records_[trial.point.line][trial.point.value];
  cases_ += record.counted && !known.counted ? 1 : 0;
  record.counted |= known.counted;
  record.error |= known.error;
  record.steps = std::max(record.steps, known.steps);
  record.method = std::max(record.method, known.method);
  if (record.status == Status::OverBudget) record.status = known.status;
  record.hits = std::move(known.hits);

  if (outcome.tiling) keys_.insert(outcome.tiling->key);
  for (const Finding& finding : outcome.findings) {
    const int group = group_for(finding, outcome, {{}, trial, record.elements, addresses_only});
    if (!record.has(group, finding.severity)) record.hits.push_back({group, finding.severity});
  }
  known = std::move(record);
}

void Ledger::add_gap(const std::string& reason, int64_t elements) {
  Gap& gap = gaps_[reason];
  ++gap.cases;
  gap.smallest = std::min(gap.smallest, elements);
  gap.largest = std::max(gap.largest, elements);
}

const Ledger::Records& Ledger::on(int line) const {
  static const Records kNone;
  const auto found = records_.find(line);
  return found == records_.end() ? kNone : found->second;
}

const Record* Ledger::find(Point point) const {
  const Records& records = on(point.line);
  const auto found = records.find(point.value);
  return found == records.end() ? nullptr : &found->second;
}

}  // namespace tilewright::sweep
