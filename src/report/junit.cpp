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
  if (report.failure) {
    const std::string& message = report.failure->message.in(language);
    return test_case(
        report, "sweep",
        fmt::format(R"(<error type="{}" message="{}">{}</error>)", name_of(report.failure->reason),
                    attribute(message), markup(printable_lines(message))));
  }
  if (failed) return test_case(report, "sweep", fmt::format(R"(<failure message="{}"/>)", summary));
  if (!ran) return test_case(report, "sweep", fmt::format(R"(<skipped message="{}"/>)", summary));
  return test_case(report, "sweep", fmt::format("<system-out>{}</system-out>", summary));
}

struct Counts {
  size_t tests = 0;
  size_t failures = 0;
  size_t errors = 0;
  size_t skipped = 0;

  /// Without `skipped`, which Jenkins' schema allows only on a single suite.
  [[nodiscard]] std::string text() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}")", tests, failures, errors);
  }
};

std::string test_suite(const CheckReport& report, Language language, Counts& total) {
  const size_t errors = std::ranges::count(report.findings, Severity::Error, &Finding::severity);
  const bool failed = errors > 0;
  const bool skipped = !failed && !report.failure && report.cases == report.refused;
  std::string cases = sweep_case(report, failed, !skipped, language);
  for (const Finding& finding : report.findings) cases += finding_case(report, finding, language);
  for (const Prose& gap : report.not_reached) {
    cases += test_case(report, tr("not reached: {}", "未覆盖：{}", gap).in(language), "<skipped/>");
  }
  const Counts own{1 + report.findings.size() + report.not_reached.size(),
                   errors + (failed ? 1 : 0), report.failure ? 1U : 0U,
                   report.not_reached.size() + (skipped ? 1 : 0)};
  total = {total.tests + own.tests, total.failures + own.failures, total.errors + own.errors,
           total.skipped + own.skipped};
  return fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\">\n{}  </testsuite>\n",
                     attribute(report.name), own.text(), own.skipped, cases);
}

}  // namespace

std::string check_junit(std::span<const CheckReport> reports, Language language) {
  Counts total;
  std::string suites;
  for (const CheckReport& report : reports) suites += test_suite(report, language, total);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"tilewright check\" {}>\n{}</testsuites>\n",
      total.text(), suites);
}

}  // namespace tilewright
