#include "base/finding.h"

#include <algorithm>

#include "base/error.h"
#include "base/rule_table.h"

namespace tilewright {

FindingArgument::FindingArgument(int64_t number) : value(number) {}
FindingArgument::FindingArgument(uint64_t number) : value(number) {}
FindingArgument::FindingArgument(double number) : value(number) {}
FindingArgument::FindingArgument(std::string name) : value(std::move(name)) {}
FindingArgument::FindingArgument(std::string_view name) : value(std::string(name)) {}
FindingArgument::FindingArgument(const char* name) : value(std::string(name)) {}
FindingArgument::FindingArgument(ElementRange range) : value(std::move(range)) {}
FindingArgument::FindingArgument(Location location) : value(std::move(location)) {}
FindingArgument::FindingArgument(Phrase phrase) : value(std::move(phrase)) {}
FindingArgument::FindingArgument(List list) : value(std::move(list)) {}

FindingArgument::FindingArgument() = default;
FindingArgument::FindingArgument(const FindingArgument& other) = default;
FindingArgument::FindingArgument(FindingArgument&& other) noexcept = default;
FindingArgument& FindingArgument::operator=(const FindingArgument& other) = default;
FindingArgument& FindingArgument::operator=(FindingArgument&& other) noexcept = default;
FindingArgument::~FindingArgument() = default;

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
