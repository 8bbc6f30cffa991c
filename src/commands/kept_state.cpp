#include "commands/kept_state.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <numeric>
#include <optional>

#include "base/text.h"
#include "cases/measures.h"
#include "io/options.h"
#include "protocol/channel.h"
#include "sweep/tuning.h"

namespace tilewright::commands {
namespace {

/// Calls, after which a very large case has shown what earlier ones left behind.
constexpr int64_t kCallsOfStart = 200'000;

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

/// The finding came from comparing outputs, so no worker can show it.
bool is_by_outputs(const Finding& finding, const Runner& used) {
  return finding.kind == Kind::WrongResult && !used.has_reported(finding.rule);
}

/// The case that would show this finding in a new worker, if it is worth asking.
std::optional<Case> case_to_repeat(const Finding& finding, Case one, const Runner& used) {
  // A hang would cost its seconds again, and a note fails nothing.
  if (finding.kind == Kind::Timeout || finding.severity == Severity::Note) return std::nullopt;
  one.keep_outputs = is_by_outputs(finding, used);
  if (!one.keep_outputs && !used.has_reported(finding.rule)) return std::nullopt;
  one.work_limit =
      largest_tensor(one) < sweep::kVeryLarge ? generous_limit(largest_tensor(one)) : kCallsOfStart;
  return one;
}

/// Each case in a worker of its own. The largest start first.
std::vector<Outcome> run_each_alone(const ProjectOptions& options, std::span<const Case> cases,
                                    int workers) {
  std::vector<Outcome> outcomes(cases.size());
  std::vector<size_t> order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t i) { return largest_tensor(cases[i]); });
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t turn = next++; turn < order.size(); turn = next++)
      outcomes[order[turn]] = Runner(options).run(cases[order[turn]]);
  };
  std::vector<std::future<void>> helpers;
  while (std::ssize(helpers) + 1 < std::min<int64_t>(workers, std::ssize(cases)))
    helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return outcomes;
}

bool needs_earlier_cases(const Finding& finding, Case one, Outcome alone, Runner& used) {
  // A very large case takes seconds, so it runs to its end only if its start differs.
  if (alone.status == Status::WorkLimit && one.work_limit == kCallsOfStart) {
    const Outcome later = used.run(one);
    if (same_tiling(alone, later) && same_accesses(alone, later)) return false;
    one.work_limit = generous_limit(largest_tensor(one));
    alone = Runner(used.options()).run(one);
  }
  if (is_unfinished(alone.status) || alone.status == Status::NeedsData) return false;
  if (!one.keep_outputs)
    return std::ranges::count(alone.findings, finding.kind, &Finding::kind) == 0;
  const auto data_of = [](const TensorOutcome& tensor) -> const auto& {
    return tensor.tensor.data;
  };
  return !std::ranges::equal(alone.tensors, used.run(one).tensors, {}, data_of, data_of);
}

}  // namespace

void note_kept_state(const Request& request, Runner& used, int workers, CheckResult& result) {
  // Findings often share their smallest case.
  std::vector<Case> cases;
  std::map<std::string, size_t> numbers;
  std::map<size_t, size_t> case_of_finding;
  for (size_t i = 0; i < result.report.findings.size(); ++i) {
    const auto one = case_to_repeat(result.report.findings[i], result.smallest[i], used);
    if (!one) continue;
    const auto [known, is_new] = numbers.try_emplace(to_bytes({.cases = {*one}}), cases.size());
    if (is_new) cases.push_back(*one);
    case_of_finding[i] = known->second;
  }
  const std::vector<Outcome> alone = run_each_alone(used.options(), cases, workers);
  for (const auto& [index, number] : case_of_finding) {
    Finding& finding = result.report.findings[index];
    if (!needs_earlier_cases(finding, cases[number], alone[number], used)) continue;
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
