#include "commands/baseline.h"

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/file.h"
#include "report/json.h"

namespace tilewright::commands {
namespace {

template <class T>
T value_or_default(const Json& object, const char* key) {
  return object.contains(key) && !object.at(key).is_null() ? object.at(key).get<T>() : T{};
}

/// One that no report could hold matches as a line that has moved does.
int line_of(const Json& finding) {
  const auto line = value_or_default<double>(finding, "line");
  return line >= 0 && line <= INT32_MAX ? static_cast<int>(line) : 0;
}

Severity severity_named(const std::string& name) {
  for (const Severity severity : {Severity::Note, Severity::Warning}) {
    if (name_of(severity) == name) return severity;
  }
  return Severity::Error;
}

}  // namespace

Baseline::Baseline(const std::string& path) {
  try {
    const Json report = Json::parse(read_text(path));
    for (const Json& one :
         report.contains("operators") ? report.at("operators") : Json::array({report})) {
      Operator& known = operators_.emplace_back(
          Operator{one.at("operator").get<std::string>(), value_or_default<std::string>(one, "dir"),
                   value_or_default<std::string>(one, "reason")});
      for (const Json& list : {one.at("findings"), one.value("known", Json::array())}) {
        for (const Json& finding : list) {
          known.findings.push_back({finding.at("kind").get<std::string>(),
                                    value_or_default<std::string>(finding, "rule"),
                                    value_or_default<std::string>(finding, "file"),
                                    line_of(finding),
                                    severity_named(finding.at("severity").get<std::string>())});
        }
      }
    }
  } catch (const Json::exception& error) {
    throw BadInput(
        tr("--baseline needs what 'tilewright check --json' printed, in UTF-8, and '{}' is not "
           "that: {}",
           "--baseline 需要 tilewright check --json 的输出（UTF-8 编码），而“{}”不是：{}", path,
           error.what()));
  }
}

const Baseline::Operator* Baseline::find(const std::string& name, const std::string& folder) const {
  const auto found = std::ranges::find_if(operators_, [&](const Operator& one) {
    return one.name == name && (one.folder == folder || one.folder.empty() || folder.empty());
  });
  return found == operators_.end() ? nullptr : &*found;
}

void Baseline::set_aside(CheckResult& result, const std::string& folder) const {
  CheckReport& report = result.report;
  const Operator* earlier = find(report.name, folder);
  if (earlier == nullptr) return;
  // Edits move lines, so a finding may match one at another line. Each earlier one matches once,
  // and those that have not moved go first, so that the one left over is the new one.
  std::vector<KnownFinding> unmatched = earlier->findings;
  std::vector<bool> known(report.findings.size());
  for (const bool same_line : {true, false}) {
    for (size_t index = 0; index < known.size(); ++index) {
      if (known[index]) continue;
      const Finding& now = report.findings[index];
      const std::string file = relative_path(now.file, report.dir);
      const auto match = std::ranges::find_if(unmatched, [&](const KnownFinding& then) {
        return then.kind == name_of(now.kind) &&
               (then.rule.empty() || then.rule == name_of(now.rule)) && then.file == file &&
               then.severity >= now.severity && (!same_line || then.line == now.line);
      });
      known[index] = match != unmatched.end();
      if (known[index]) unmatched.erase(match);
    }
  }
  std::vector<Finding> findings = std::exchange(report.findings, {});
  std::vector<Case> cases = std::exchange(result.smallest, {});
  for (size_t index = 0; index < known.size(); ++index) {
    (known[index] ? report.known : report.findings).push_back(std::move(findings[index]));
    if (!known[index]) result.smallest.push_back(std::move(cases[index]));
  }
  // With an error among them there was a verdict, whatever else could not run.
  if (std::ranges::count(report.known, Severity::Error, &Finding::severity) > 0)
    result.no_verdict.reset();
}

bool Baseline::knows_failure(const CheckReport& report, const std::string& folder) const {
  const Operator* earlier = find(report.name, folder);
  return earlier != nullptr && report.failure && earlier->reason == name_of(report.failure->reason);
}

}  // namespace tilewright::commands
