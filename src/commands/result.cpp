// What a command gives back.
#include "commands/result.h"

#include <utility>

#include "pool/runner.h"
#include "report/check_page.h"

namespace tilewright::commands {

std::string Result::svg(Language /*language*/) const {
  throw BadInput(tr("this result has no picture", "该结果没有图"));
}

std::optional<Failure> OperatorResult::failure() const {
  return exit() == Exit::NoVerdict ? found.no_verdict : std::nullopt;
}

void OperatorResult::set_findings(std::shared_ptr<Runner> its_runner, const Case& one,
                                  std::vector<Finding> its_findings) {
  runner = std::move(its_runner);
  found.report.name = runner->signature().name;
  found.report.dir = runner->options().dir;
  found.report.cases = 1;
  found.report.findings = std::move(its_findings);
  Case quiet = one;
  quiet.print = quiet.keep_inputs = quiet.keep_outputs = false;
  found.smallest.assign(findings().size(), quiet);
}

std::string OperatorResult::html_fragment(std::optional<size_t> finding, Language language) const {
  CheckResult shown = found;
  std::span<const std::optional<History>> its_histories = histories;
  if (finding) {
    if (!histories.empty()) its_histories = its_histories.subspan(*finding, 1);
    shown.report.findings = {findings().at(*finding)};
    shown.smallest = {found.smallest.at(*finding)};
  }
  const std::vector<std::optional<Outcome>> outcomes = trace_findings(*runner, shown);
  return findings_fragment(shown.report, {shown.smallest, outcomes, its_histories}, language);
}

}  // namespace tilewright::commands
