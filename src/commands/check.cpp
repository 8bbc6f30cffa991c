// tilewright check: sweeps an operator, and reports the smallest case of each fault.
#include "sweep/check.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "commands/command.h"
#include "commands/operator.h"
#include "oracle/python_reference.h"
#include "report/check_page.h"
#include "report/ci.h"

namespace tilewright::commands {
namespace {

constexpr int kMostWorkers = 1024;
static_assert(kDefaultBudget == 400, "the help of --budget, in io/options.cpp, gives this figure");

struct SweepResult : OperatorResult {
  [[nodiscard]] Json json(Language language) const override {
    Json object = check_json(found.report, language);
    if (const auto why = failure()) object.update(failure_json(*why, dir(), language));
    return object;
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

void write_reports(const Request& request, Runner& runner, const CheckResult& result) {
  std::vector<PendingFile> files;
  const auto add = [&](const char* flag, const auto& contents) {
    if (const auto path = request.text(flag)) files.push_back({*path, {contents()}});
  };
  add("--sarif", [&] { return check_sarif(result.report, request.data_language()); });
  add("--junit", [&] { return check_junit(result.report, request.data_language()); });
  add("--html", [&] {
    const std::vector<std::optional<Outcome>> outcomes = trace_findings(runner, result);
    return check_html(result.report, {result.smallest, outcomes}, request.language());
  });
  for (PendingFile& file : files) file.commit();
}

}  // namespace

std::unique_ptr<Result> check(const Request& request) {
  CheckOptions options;
  options.budget = request.number("--budget", 1, kLargestBudget).value_or(kDefaultBudget);
  if (const auto shard = request.text("--shard")) read_shard(*shard, options);
  options.reference = request.reference;
  options.progress = request.on_progress;
  const int64_t workers = request.number("--threads", 1, kMostWorkers).value_or(default_workers());
  for (const char* flag : {"--sarif", "--junit", "--html"}) {
    if (const auto path = request.text(flag)) require_writable(*path);
  }
  const Settings settings = settings_of(request);
  auto result = std::make_unique<SweepResult>();
  result->runner = runner_of(request, settings, static_cast<int>(workers));
  if (const auto file = request.text("--reference")) {
    options.reference = python_reference(*file, result->runner->signature());
    options.reference_file = *file;
  }
  result->found = tilewright::check(*result->runner, settings, options);
  note_compiler(request, *result->runner);
  write_reports(request, *result->runner, result->found);
  return result;
}

}  // namespace tilewright::commands
