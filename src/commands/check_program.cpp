// tilewright check, on a host program.
#include "commands/check_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "cases/verdict.h"
#include "commands/run_kernel.h"
#include "programs/scripts.h"

namespace tilewright::commands {
namespace {

/// Each value may take a build of its own.
constexpr int64_t kMostDimValues = 40;

void add_new_findings(CheckResult& result, const ProgramRun& run) {
  for (const Finding& found : run.findings) {
    std::vector<Finding>& known = result.report.findings;
    const auto says_as_much = [&](const Finding& other) {
      return other.kind == found.kind && other.line == found.line && other.file == found.file &&
             other.severity >= found.severity;
    };
    if (std::ranges::any_of(known, says_as_much)) continue;
    known.push_back(found);
    // Its scratch folder will be gone, so the case cannot run again for a picture.
    result.smallest.push_back({.platform = run.one.platform, .program = run.one.program});
  }
}

/// Counted in steps from the first: all if they are few, else the first ones, those around each
/// power of two and the last.
std::set<int64_t> steps_to_try(const DimRange& range) {
  const int64_t last = (range.last - range.first) / range.step;
  std::set<int64_t> steps = {last};
  for (int64_t step = 0; step <= last && (last < kMostDimValues || step < 8); ++step)
    steps.insert(step);
  for (int64_t power = 8; power / 2 < range.last && power < INT64_MAX / 2; power *= 2) {
    for (const int64_t next : {0, 1}) {
      const int64_t step = (power - range.first) / range.step + next;
      if (step > 0 && step < last && std::ssize(steps) < kMostDimValues) steps.insert(step);
    }
  }
  return steps;
}

class DimSweep {
 public:
  DimSweep(const Request& request, const HostProgram& program, OperatorResult& result)
      : request_(request), result_(result) {
    const std::vector<std::string> dims = request.all("--dim");
    if (dims.size() > 1) {
      throw BadInput(tr("--dim sweeps one macro or argument of a program at a time",
                        "对于程序，--dim 每次只能遍历一个宏或一个参数"));
    }
    const auto [name, text] = split_named("--dim NAME=LO..HI[:STEP]", dims[0]);
    name_ = name;
    range_ = parse_dim_range(text);
    require_effect(program);
  }

  void run() {
    std::optional<int64_t> passed;
    for (int64_t step : steps_to_try(range_)) {
      if (!fails_at(step)) {
        passed = step;
        continue;
      }
      while (passed && step - *passed > 1) {
        const int64_t middle = *passed + (step - *passed) / 2;
        (fails_at(middle) ? step : *passed) = middle;
      }
      return report(step);
    }
    report(std::nullopt);
  }

 private:
  [[nodiscard]] int64_t value_at(int64_t step) const { return range_.first + step * range_.step; }

  /// The name stands for an argument, or for the value of a -D, or else it is a macro.
  [[nodiscard]] Request request_at(int64_t step) const {
    Request request = request_;
    request.on_note = [](const Prose& /*note*/) {};
    request.flags.erase("--dim");
    const std::string value = std::to_string(value_at(step));
    bool used = false;
    for (const char* flag : {"--", "-D"}) {
      if (!request.has(flag)) continue;
      for (std::string& word : request.flags[flag]) {
        const bool whole = word == name_ && flag == std::string_view("--");
        if (!whole && !word.ends_with('=' + name_)) continue;
        word.replace(word.size() - name_.size(), name_.size(), value);
        used = true;
      }
    }
    if (!used) request.flags["-D"].push_back(fmt::format("{}={}", name_, value));
    return request;
  }

  void require_effect(const HostProgram& program) const {
    const Request first = request_at(0);
    const programs::Scripts scripts(program.layout, first.all("--"));
    bool generator_follows = false;
    for (const std::string& define : first.all("-D")) {
      if (std::ranges::count(request_.all("-D"), define) > 0) continue;
      const std::string macro = define.substr(0, define.find('='));
      generator_follows = generator_follows || scripts.generator_follows(macro);
      if (program.layout.names.contains(macro) || program.layout.variables.contains(macro))
        continue;
      throw BadInput(tr("--dim {0} names neither a macro that {1} uses nor an argument after --",
                        "--dim {0} 既不是 {1} 用到的宏，也不是 -- 之后的参数", macro,
                        program.layout.name));
    }
    if (!scripts.generates() || generator_follows || request_.has("--no-scripts")) return;
    throw BadInput(
        tr("scripts/gen_data.py has no option for {}, so its data would not fit the other "
           "values; give it one of that name, or add --no-scripts",
           "scripts/gen_data.py 没有与 {} 对应的选项，它生成的数据不适用于其他取值；请为它添加"
           "同名选项，或加上 --no-scripts",
           name_));
  }

  bool fails_at(int64_t step) {
    const Request request = request_at(step);
    if (request_.on_progress) {
      request_.on_progress(
          {verbatim(fmt::format("{}={}", name_, value_at(step))), std::ssize(runs_)});
    }
    try {
      ProgramRun run = run_main(request, find_program_in(request, "check").value(), {});
      run.scratch.reset();
      result_.runner = run.runner;
      for (Finding& found : run.findings) {
        found.details.push_back(
            tr("smallest failing case: {}={}", "最小失败用例：{}={}", name_, value_at(step)));
      }
      return exit_of(runs_.emplace(step, std::move(run)).first->second.findings) == Exit::Fault;
    } catch (const NoVerdict& error) {
      // A static_assert is how a program refuses a value.
      if (error.failure().reason == Reason::Environment) throw;
      if (refused_++ == 0) first_refusal_ = {value_at(step), error.failure()};
      return false;
    }
  }

  void report(std::optional<int64_t> smallest) {
    if (runs_.empty()) throw_failure(first_refusal_.second);
    CheckReport& report = result_.found.report;
    report.cases = std::ssize(runs_) + refused_;
    report.refused = refused_;
    for (const auto& [step, run] : runs_) {
      if (step <= smallest.value_or(step)) add_new_findings(result_.found, run);
    }
    const int64_t values = (range_.last - range_.first) / range_.step + 1;
    if (report.cases < values) {
      report.not_reached.push_back(tr(
          "{} of the {} values of {}{}", "{2} 的 {1} 个取值中的 {0} 个{3}", values - report.cases,
          values, name_,
          smallest ? tr(", since the sweep ends at its first error", "（遍历在第一个错误处结束）")
                   : Prose()));
    }
    if (refused_ == 0) return;
    report.not_reached.push_back(tr("{} with no verdict, such as {}={}: {}",
                                    "{}没有结论，例如 {}={}：{}",
                                    count_of(refused_, "value", "个取值"), name_,
                                    first_refusal_.first, first_refusal_.second.message));
  }

  const Request& request_;
  OperatorResult& result_;
  std::string name_;
  DimRange range_;
  std::map<int64_t, ProgramRun> runs_;
  int64_t refused_ = 0;
  std::pair<int64_t, Failure> first_refusal_;
};

std::unique_ptr<OperatorResult> sweep_run_kernel(const Request& request, const CheckJob& job,
                                                 const HostProgram& program,
                                                 const ProgramRun& run) {
  const Settings settings = operator_settings(request, program, run, true);
  if (settings.shapes.empty()) {
    std::vector<std::string> shapes;
    for (const auto& [name, pattern] : settings.declared_shapes)
      shapes.push_back(name + '=' + to_text(pattern));
    request.on_note(tr("sweeping run_kernel over {}; --shape and --dim change that",
                       "按 {} 遍历 run_kernel；可用 --shape 和 --dim 修改", join(shapes, " ")));
  }
  // The baseline is for this sweep's findings and those of main together.
  CheckJob sweep = job;
  sweep.baseline = {};
  std::unique_ptr<OperatorResult> result = check_operator(request, sweep, "", settings);
  if (settings.dtypes.empty()) {
    result->found.report.not_reached.push_back(
        tr("other types than those in main; --dtype names one",
           "main 所用类型之外的数据类型；可用 --dtype 指定"));
  }
  ++result->found.report.cases;
  return result;
}

}  // namespace

std::unique_ptr<OperatorResult> check_program(const Request& request, const CheckJob& job,
                                              const HostProgram& program) {
  const bool is_template = program.layout.has_run_kernel();
  std::unique_ptr<OperatorResult> result = make_check_result();
  if (request.has("--dim") && !is_template) {
    DimSweep(request, program, *result).run();
  } else {
    const ProgramRun run = run_main(request, program, {});
    const Prose cause = is_template ? why_no_operator(run) : Prose();
    if (is_template && cause.empty()) {
      result = sweep_run_kernel(request, job, program, run);
    } else {
      result->runner = run.runner;
      result->found.report.cases = 1;
      result->found.report.not_reached.push_back(
          is_template
              ? tr("any other case than that of main, because {}", "main 之外的任何用例，因为{}",
                   cause)
              : tr("any other shape: the program fixes its own, so this one case is all that "
                   "ran; --dim NAME=LO..HI sweeps a macro or an argument",
                   "其他任何形状：程序自行固定了形状，因此只运行了这一个用例；可用 --dim "
                   "NAME=LO..HI 遍历某个宏或参数"));
    }
    add_new_findings(result->found, run);
  }
  result->found.report.name = program.layout.name;
  result->found.report.dir = program.settings.project.dir;
  job.baseline.set_aside(result->found, "");
  if (!result->found.report.known.empty()) result->histories.clear();
  result->histories.resize(result->findings().size());
  result->found.report.failure = result->failure();
  return result;
}

}  // namespace tilewright::commands
