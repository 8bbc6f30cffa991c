#include "commands/kept_state.h"

#include <algorithm>

#include "base/text.h"
#include "cases/measures.h"
#include "io/options.h"

namespace tilewright::commands {
namespace {

/// With one worker, each case follows the same earlier ones every time.
std::string command_of_whole_check(const Request& request) {
  const std::string dir = request.text("DIR").value_or(".");
  std::string command = "tilewright check " + shell_quote((dir.starts_with('-') ? "./" : "") + dir);
  for (const Option* option : options_of("check")) {
    const std::string flag(option->flag);
    if (!request.has(flag) ||
        matches_glob(
            "DIR --threads --json --lang --baseline --sarif --junit --html --lcov --save-settings",
            flag))
      continue;
    if (option->value.empty()) {
      command += ' ' + flag;
      continue;
    }
    for (const std::string& value : request.all(flag))
      command += ' ' + flag + ' ' + shell_quote(value);
  }
  return command + " --threads 1";
}

bool needs_earlier_cases(const Finding& finding, Case one, Runner& used) {
  const bool by_worker = used.has_reported(finding.rule);
  const bool by_outputs = finding.kind == Kind::WrongResult && !by_worker;
  // A hang would cost its seconds again, and a note fails nothing.
  if (finding.kind == Kind::Timeout || finding.severity == Severity::Note) return false;
  if (!by_worker && !by_outputs) return false;

  one.keep_outputs = by_outputs;
  one.work_limit = generous_limit(largest_tensor(one));
  const Outcome alone = Runner(used.options()).run(one);
  if (is_unfinished(alone.status) || alone.status == Status::NeedsData) return false;
  if (by_worker) return std::ranges::count(alone.findings, finding.kind, &Finding::kind) == 0;
  const auto data_of = [](const TensorOutcome& tensor) -> const auto& {
    return tensor.tensor.data;
  };
  return !std::ranges::equal(alone.tensors, used.run(one).tensors, {}, data_of, data_of);
}

}  // namespace

void note_kept_state(const Request& request, Runner& used, CheckResult& result) {
  for (size_t i = 0; i < result.report.findings.size(); ++i) {
    Finding& finding = result.report.findings[i];
    if (!needs_earlier_cases(finding, result.smallest[i], used)) continue;
    // The other details tell which shapes fail, which here depends on their order.
    finding.details.resize(std::min<size_t>(finding.details.size(), 1));
    finding.details.push_back(
        tr("this case does not show it when it runs alone, so the operator keeps state between "
           "calls; look for a static or global variable that an earlier call has set",
           "该用例单独运行时不会出现此问题，可见算子在两次调用之间保留了状态；"
           "请查找被先前的调用修改过的静态变量或全局变量"));
    finding.reproduce = command_of_whole_check(request);
  }
}

}  // namespace tilewright::commands
