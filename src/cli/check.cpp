// tilewright check: sweeps an operator, and reports the smallest case of each fault.
#include "sweep/check.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "cli/operator_options.h"
#include "cli/output.h"
#include "oracle/python_reference.h"
#include "pool/runner.h"
#include "report/check_page.h"
#include "report/ci.h"
#include "report/json.h"

namespace tilewright::cli {
namespace {

/// More workers than this gain little, and each holds memory.
constexpr int kMostDefaultWorkers = 16;

void read_shard(const std::string& text, CheckOptions& options) {
  const auto read = [](std::string_view digits, int& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2 || !read(parts[0], options.shard) || !read(parts[1], options.shards) ||
      options.shard < 1 || options.shard > options.shards) {
    throw BadInput(
        fmt::format("--shard takes I/N with I from 1 to N, such as 1/4, not '{}'", text));
  }
}

/// One line on a terminal, rewritten as the check goes on and wiped at its end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show(""); }

  void update(const Progress& progress) const {
    show(progress.cases == 0
             ? fmt::format("{}...", progress.stage)
             : fmt::format("{}: {}, {}", progress.stage, count_of(progress.cases, "case"),
                           count_of(progress.errors, "error")));
  }

 private:
  void show(const std::string& text) const {
    if (on_terminal_) std::fputs(("\r\x1b[K" + text).c_str(), stderr);
  }

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

CheckResult check_with_progress(Runner& runner, const Settings& settings, CheckOptions options) {
  const ProgressLine line;
  options.progress = [&](const Progress& progress) { line.update(progress); };
  return check(runner, settings, options);
}

void write_reports(const Arguments& arguments, Runner& runner, const CheckResult& result,
                   Language language) {
  std::vector<PendingFile> files;
  const auto add = [&](const char* flag, const auto& contents) {
    if (const auto path = arguments.text(flag)) files.push_back({*path, {contents()}});
  };
  add("--sarif", [&] { return check_sarif(result.report); });
  add("--junit", [&] { return check_junit(result.report); });
  add("--html", [&] {
    const std::vector<std::optional<Outcome>> outcomes = trace_findings(runner, result);
    return check_html(result.report, {result.smallest, outcomes}, language);
  });
  for (PendingFile& file : files) file.commit();
}

Exit run(const Arguments& arguments) {
  CheckOptions options;
  options.budget = arguments.number("--budget", 1, kLargestBudget).value_or(kDefaultBudget);
  if (const auto shard = arguments.text("--shard")) read_shard(*shard, options);
  const int64_t workers = arguments.number("--threads", 1, 1024)
                              .value_or(std::min(available_cpus(), kMostDefaultWorkers));
  const Language language = language_for(arguments.text("--lang"));
  for (const char* flag : {"--sarif", "--junit", "--html"}) {
    if (const auto path = arguments.text(flag)) require_writable(*path);
  }
  const Settings settings = settings_of(arguments);
  Runner runner(settings.project, static_cast<int>(workers));
  if (const auto file = arguments.text("--reference")) {
    options.reference = python_reference(*file, runner.signature());
    options.reference_file = *file;
  }

  const CheckResult result = check_with_progress(runner, settings, options);
  write_reports(arguments, runner, result, language);
  if (arguments.json()) {
    print_json(check_json(result.report));
  } else {
    fmt::print("{}", check_text(result.report, colour_for(STDOUT_FILENO)));
  }
  std::fflush(stdout);
  if (result.exit() == Exit::NoVerdict) print_error(result.no_verdict->message.todo(), false);
  return result.exit();
}

Command describe() {
  return {
      "check",
      "Find the smallest shape that breaks an operator, on all its types and chips",
      "tilewright check operators/addcdiv\n"
      "tilewright check LayerNorm --shape x=m,n --shape gamma=n --dim n=8..4096:8 --sarif "
      "out.sarif",
      operator_options({
          {"--reference", "FILE.py", "Compare each result with the file's reference function"},
          {"--budget", "N",
           fmt::format("The work to spend, in millions of steps (default: {})", kDefaultBudget)},
          {"--shard", "I/N", "Run only part I of N, for parallel CI jobs"},
          {"--sarif", "FILE", "Also write the report as SARIF"},
          {"--junit", "FILE", "Also write the report as JUnit XML"},
          {"--html", "FILE", "Also write the report as a page, with a picture of each finding"},
          {"--lang", "en|zh", "The language of that page (default: the locale's)"},
          {"--threads", "N", "The cases that run at once (default: one for each CPU, up to 16)"},
      }),
      run,
      4,
  };
}

const Registration kCheck(describe);

}  // namespace
}  // namespace tilewright::cli
