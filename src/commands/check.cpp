// tilewright check: sweeps an operator, and reports the smallest case of each fault.
#include "commands/check.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "commands/check_program.h"
#include "commands/check_tree.h"
#include "commands/command.h"
#include "commands/kept_state.h"
#include "commands/operator.h"
#include "commands/why.h"
#include "oracle/python_reference.h"
#include "report/check_page.h"
#include "report/ci.h"
#include "report/coverage_report.h"
#include "sweep/check.h"

namespace tilewright::commands {
namespace {

constexpr int kMostWorkers = 1024;
static_assert(kDefaultBudget == 400, "the help of --budget, in io/options.cpp, gives this figure");

struct SweepResult : OperatorResult {
  [[nodiscard]] Json json(Language language) const override {
    return check_json(found.report, language);
  }

  [[nodiscard]] std::string text(Language language, Colour colour) const override {
    return check_text(found.report, colour, language);
  }
};

void read_shard(const std::string& text, CheckOptions& options) {
  const auto read = [](std::string_view digits, int& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2 || !read(parts[0], options.shard) || !read(parts[1], options.shards) ||
      options.shard < 1 || options.shard > options.shards) {
    throw BadInput(tr("--shard takes I/N with I from 1 to N, such as 1/4, not '{}'",
                      "--shard 须写作 I/N，其中 I 为 1 到 N，例如 1/4，而不是“{}”", text));
  }
}

/// Tells apart the uploads of one commit's checks.
std::string sarif_category(const Request& request) {
  std::string category = "tilewright/" + relative_path(request.text("DIR").value_or("."), ".");
  for (const char* flag : {"--op", "--soc", "--dtype", "--shard"}) {
    for (const std::string& value : request.all(flag)) category += '/' + value;
  }
  return category;
}

std::unique_ptr<Result> check_alone(const Request& request) {
  const CheckJob job = check_job_of(request);
  std::unique_ptr<OperatorResult> result;
  try {
    const std::optional<HostProgram> program = program_of(request, "check");
    result = program ? check_program(request, job, *program)
                     : check_operator(request, job, "", settings_of(request));
  } catch (const Error& error) {
    // Otherwise CI would show the reports of an earlier run.
    const std::string dir = request.text("DIR").value_or(".");
    const CheckReport report{
        .name = std::string(file_name_of(clean_path(dir))), .dir = dir, .failure = error.failure()};
    write_reports(request, {&report, 1},
                  [&] { return check_html(report, {}, request.language()); });
    throw;
  }
  const CheckResult& found = result->found;
  if (const auto path = request.text("--save-settings")) write_file(*path, found.settings_file);
  write_reports(request, {&found.report, 1}, [&] {
    const std::vector<std::optional<Outcome>> outcomes = trace_findings(*result->runner, found);
    return check_html(found.report, {found.smallest, outcomes, result->histories},
                      request.language());
  });
  return result;
}

}  // namespace

CheckJob check_job_of(const Request& request) {
  CheckJob job;
  job.options.budget = request.number("--budget", 1, kLargestBudget).value_or(kDefaultBudget);
  if (const auto shard = request.text("--shard")) read_shard(*shard, job.options);
  job.options.fail_fast = request.has("--fail-fast");
  if (job.options.fail_fast && request.has("--baseline")) {
    throw BadInput(tr("--fail-fast would stop at an error that --baseline knows; give only one",
                      "--fail-fast 会在 --baseline 已知的错误处停止；两者只能选其一"));
  }
  job.options.reference = request.reference;
  job.options.progress = request.on_progress;
  job.workers =
      static_cast<int>(request.number("--threads", 1, kMostWorkers).value_or(default_workers()));
  if (const auto path = request.text("--baseline")) job.baseline = Baseline(*path);
  if (const auto path = request.text("--save-settings"); path && is_file(*path)) {
    throw BadInput(tr("'{}' exists, and --save-settings replaces nothing; name another file",
                      "“{}”已存在，而 --save-settings 不会覆盖文件；请换一个文件名", *path));
  }
  for (const char* flag : {"--sarif", "--junit", "--html", "--lcov", "--save-settings"}) {
    if (const auto path = request.text(flag)) require_writable(*path);
  }
  return job;
}

std::unique_ptr<OperatorResult> check_operator(const Request& request, const CheckJob& job,
                                               const std::string& folder,
                                               const Settings& settings) try {
  if (interrupted()) throw Interrupted{};
  CheckOptions options = job.options;
  auto result = std::make_unique<SweepResult>();
  result->runner = runner_of(request, settings, job.workers);
  if (const auto file = request.text("--reference")) {
    options.reference = python_reference(*file, result->runner->signature());
    options.reference_file = *file;
  }
  result->runner->forget_cases();
  options.before_sweep = [&] { result->runner->follow_coverage(); };
  result->found = tilewright::check(*result->runner, settings, options);
  result->found.report.coverage = result->runner->take_coverage();
  if (!interrupted()) note_kept_state(request, *result->runner, job.workers, result->found);
  job.baseline.set_aside(result->found, folder);
  if (!interrupted()) result->histories = add_histories(*result->runner, result->found);
  result->found.report.failure = result->failure();
  note_compiler(request, *result->runner);
  return result;
} catch (const Interrupted&) {
  throw_failure(interruption());
}

std::unique_ptr<OperatorResult> make_check_result() { return std::make_unique<SweepResult>(); }

void write_reports(const Request& request, std::span<const CheckReport> reports,
                   const std::function<std::string()>& html) {
  std::vector<PendingFile> files;
  const auto add = [&](const char* flag, const auto& contents) {
    if (const auto path = request.text(flag)) files.push_back({*path, {contents()}});
  };
  add("--sarif",
      [&] { return check_sarif(reports, request.data_language(), sarif_category(request)); });
  add("--junit", [&] { return check_junit(reports, request.data_language()); });
  add("--lcov", [&] { return coverage_lcov(reports); });
  add("--html", html);
  for (PendingFile& file : files) file.commit();
}

std::unique_ptr<Result> check(const Request& request) {
  const std::vector<std::string> folders =
      operator_folders_below(request.text("DIR").value_or("."));
  if (!folders.empty() && request.has("--save-settings")) {
    throw BadInput(tr("--save-settings is for one operator, so give that operator's folder",
                      "--save-settings 只适用于单个算子，请给出该算子的目录"));
  }
  return folders.empty() ? check_alone(request) : check_tree(request, folders);
}

}  // namespace tilewright::commands
