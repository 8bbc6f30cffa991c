#include "base/finding.h"

#include <algorithm>

#include "base/error.h"
#include "base/rule_table.h"

namespace tilewright {

Finding make_finding(Rule rule, Severity severity,
                     std::initializer_list<FindingArgument> arguments) {
  return {.kind = row_of(rule).kind, .severity = severity, .rule = rule, .arguments = arguments};
}

std::string_view name_of(Kind kind) { return row_of(kind).id; }

std::string_view name_of(Rule rule) { return row_of(rule).id; }

std::string_view name_of(Severity severity) {
  constexpr std::string_view kNames[] = {"note", "warning", "error"};
  return kNames[static_cast<int>(severity)];
}

void Silenced::add(std::string_view name) {
  std::vector<std::string> known;
  for (const KindRow& row : all_kinds()) {
    if (row.id == name) return kinds_.push_back(row.kind);
    known.emplace_back(row.id);
  }
  for (const RuleRow& row : all_rules()) {
    if (row.id == name) return rules_.push_back(row.rule);
    known.emplace_back(row.id);
  }
  throw BadInput(unknown_name(tr("kind of finding or rule", "问题类别或规则"), name, known));
}

bool Silenced::has(Kind kind) const { return std::count(kinds_.begin(), kinds_.end(), kind) > 0; }

bool Silenced::has(Rule rule) const {
  return has(row_of(rule).kind) || std::count(rules_.begin(), rules_.end(), rule) > 0;
}

}  // namespace tilewright
