// The result of a check as JUnit XML.
#include <fmt/core.h>

#include <algorithm>

#include "base/rule_table.h"

#include "report/ci.h"
#include "report/escape.h"

namespace tilewright {
namespace {

std::string attribute(std::string_view text) { return markup(printable(text)); }

std::string test_case(const CheckReport& report, std::string_view name, std::string_view body) {
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                     attribute(report.name), attribute(name), body);
}

/// Its name is the same in every language, since CI services follow a test by its name.
std::string finding_case(const CheckReport& report, const Finding& finding, Language language) {
  std::string name(name_of(finding.kind));
  if (!finding.file.empty()) {
    name += " at " + finding_place(finding, report.dir);
  }
  if (finding.tiling_key) name += fmt::format(", tiling key {}", *finding.tiling_key);
  const std::string text = markup(finding_text(finding, report.dir, Colour::Off, language));
  if (finding.severity != Severity::Error) {
    return test_case(report, name, fmt::format("<system-out>{}</system-out>", text));
  }
  return test_case(
      report, name,
      fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", name_of(finding.kind),
                  attribute(message_of(finding).in(language)), text));
}

/// It passes only if something ran and nothing failed.
std::string sweep_case(const CheckReport& report, bool failed, bool ran, Language language) {
  const std::string summary = tr("{} in {}, {} refused", "{}，共 {}，其中 {} 个被拒绝",
                                 findings_tally(report.findings, language),
                                 count_of(report.cases, "case", "个用例"), report.refused)
                                  .in(language);
  if (failed) return test_case(report, "sweep", fmt::format(R"(<failure message="{}"/>)", summary));
  if (!ran) return test_case(report, "sweep", fmt::format(R"(<skipped message="{}"/>)", summary));
  return test_case(report, "sweep", fmt::format("<system-out>{}</system-out>", summary));
}

}  // namespace

std::string check_junit(const CheckReport& report, Language language) {
  const auto errors = std::ranges::count(report.findings, Severity::Error, &Finding::severity);
  const bool failed = errors > 0;
  const bool ran = failed || report.cases > report.refused;
  std::string cases = sweep_case(report, failed, ran, language);
  for (const Finding& finding : report.findings) cases += finding_case(report, finding, language);
  for (const Prose& gap : report.not_reached) {
    cases += test_case(report, tr("not reached: {}", "未覆盖：{}", gap).in(language), "<skipped/>");
  }
  const std::string counts =
      fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}")",
                  1 + report.findings.size() + report.not_reached.size(), errors + (failed ? 1 : 0),
                  report.not_reached.size() + (ran ? 0 : 1));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"tilewright check\" {0}>\n"
      "  <testsuite name=\"{1}\" {0}>\n{2}  </testsuite>\n"
      "</testsuites>\n",
      counts, attribute(report.name), cases);
}

}  // namespace tilewright
