// Asks for the history of elements.
#include "commands/why.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "cases/measures.h"
#include "io/element.h"
#include "report/history_report.h"

namespace tilewright::commands {
namespace {

/// A history that nobody asked for must not hold up the report.
constexpr int64_t kMostElementsUnasked = int64_t{1} << 24;
constexpr int kMostHistoriesUnasked = 16;

bool is_about_a_value(const Finding& finding) {
  return finding.range &&
         (finding.kind == Kind::WrongResult || finding.kind == Kind::UninitializedOutput);
}

/// Runs the case again. There are none if it does not end, or is too large to record.
std::vector<History> histories_of(Runner& runner, Case one, std::vector<ElementRef> elements) {
  one.depth = Depth::Data;
  one.threads = 1;
  one.check = one.print = one.keep_inputs = one.keep_outputs = false;
  one.keep_trace = one.keep_summaries = false;
  one.follow = std::move(elements);
  return runner.run(one).histories;
}

std::optional<History> history_of(Runner& runner, Case one, const Finding& finding) {
  if (largest_tensor(one) > kMostElementsUnasked) return std::nullopt;
  one.depth = Depth::Tiling;
  one.print = false;
  const std::optional<ElementRef> element = element_of(finding, runner.run(one));
  if (!element) return std::nullopt;
  std::vector<History> histories = histories_of(runner, one, {*element});
  if (histories.empty()) return std::nullopt;
  return std::move(histories[0]);
}

}  // namespace

std::vector<History> answer_why(const Request& request, const OperatorResult& result,
                                const Case& one, const Outcome& outcome) {
  if (outcome.status == Status::Stopped) {
    request.on_note(tr("--why has no answer, because a fault stopped the kernel",
                       "核函数因错误而停止，--why 无法给出回答"));
    return {};
  }
  std::vector<ElementRef> elements;
  for (const std::string& text : request.all("--why")) {
    elements.push_back(parse_element(text, outcome));
  }
  std::vector<History> histories = histories_of(*result.runner, one, std::move(elements));
  if (histories.empty()) {
    const Prose message =
        tr("--why has no answer, because this case is too large to record; give a smaller --shape",
           "该用例过大，无法记录，--why 无法给出回答；请给出更小的 --shape");
    if (result.exit() != Exit::Fault) throw NoVerdict(Reason::TooLarge, message);
    request.on_note(message);
  }
  return histories;
}

std::optional<ElementRef> element_of(const Finding& finding, const Outcome& outcome) {
  if (!is_about_a_value(finding)) return std::nullopt;
  const ElementRange range = finding.range.value_or(ElementRange{});
  const std::optional<int> output = output_named(outcome, range.tensor);
  if (!output || range.begin < 0 ||
      range.begin >= element_count(outcome.tensors[*output].tensor.shape)) {
    return std::nullopt;
  }
  return ElementRef{*output, range.begin};
}

std::vector<std::optional<History>> add_histories(Runner& runner, CheckResult& result) {
  std::vector<Finding>& findings = result.report.findings;
  std::vector<std::optional<History>> histories(findings.size());
  int tried = 0;
  for (size_t i = 0; i < findings.size(); ++i) {
    if (!is_about_a_value(findings[i]) || ++tried > kMostHistoriesUnasked) continue;
    std::optional<History>& history = histories[i];
    history = history_of(runner, result.smallest[i], findings[i]);
    if (!history) continue;
    std::vector<Prose> lines = history_in_short(*history, result.report.dir);
    if (!history->steps.empty()) {
      lines.push_back(tr("for every step, add --why {}", "加上 --why {} 可查看每一步",
                         shell_quote(element_text(history->element))));
    }
    findings[i].details.insert(findings[i].details.end(), lines.begin(), lines.end());
  }
  return histories;
}

}  // namespace tilewright::commands
