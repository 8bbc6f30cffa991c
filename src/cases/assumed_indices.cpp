// Tells a fault of the operator from one that our own seeded integers provoke.

#include <algorithm>
#include <tuple>

#include "base/rules.h"
#include "cases/assumptions.h"

namespace tilewright {
namespace {

bool may_be_index(DType type) {
  return type == DType::Int16 || type == DType::Int32 || type == DType::Int64 ||
         type == DType::UInt16 || type == DType::UInt32 || type == DType::UInt64;
}

/// A wrong value says nothing of indices, and a timeout is too slow to try again.
bool may_come_from_an_index(const Finding& finding) {
  return finding.severity == Severity::Error && finding.kind != Kind::WrongResult &&
         finding.kind != Kind::Timeout;
}

/// The line may differ, as values choose between branches, and so may the severity.
bool recurs(const Finding& finding, const Outcome& outcome) {
  const auto place = [](const Finding& one) {
    const ElementRange range = one.range.value_or(ElementRange{});
    return std::tuple(one.kind, range.tensor, range.begin, range.end);
  };
  const bool finished = outcome.status == Status::Ran || outcome.status == Status::Stopped;
  return !finished || std::ranges::any_of(outcome.findings, [&](const Finding& other) {
    return place(other) == place(finding);
  });
}

/// The case with all of one input at 0, and at 1: both are indices that nearly any tensor has.
std::vector<Case> with_plain_values(Case one, size_t input) {
  one.print = one.keep_inputs = one.keep_outputs = one.keep_trace = false;
  std::vector<Case> cases(2, one);
  cases[0].inputs[input].fill = 0;
  cases[1].inputs[input].fill = 1;
  return cases;
}

}  // namespace

void demote_errors_of_seeded_indices(Executor& executor, const Case& one,
                                     std::span<Finding> findings, bool lists_too) {
  for (size_t i = 0; i < one.inputs.size(); ++i) {
    const Argument& input = one.inputs[i];
    const Parameter& parameter = executor.signature().inputs[input.parameter];
    const bool seeded = !input.data && !input.fill && !input.range &&
                        (input.list.empty() || (lists_too && !parameter.host_reads_value));
    if (!seeded || !may_be_index(parameter.dtypes[one.combination])) continue;
    if (std::ranges::none_of(findings, may_come_from_an_index)) return;
    const std::vector<Outcome> outcomes = executor.run_all(with_plain_values(one, i));
    for (Finding& finding : findings) {
      const auto stays = [&](const Outcome& outcome) { return recurs(finding, outcome); };
      if (!may_come_from_an_index(finding) || std::ranges::all_of(outcomes, stays)) continue;
      finding.severity = Severity::Warning;
      finding.own_hint = phrase<PhraseId::DependsOnSeededValues>(parameter.name);
    }
  }
}

}  // namespace tilewright
