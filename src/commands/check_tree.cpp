#include "commands/check_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "base/file.h"
#include "commands/check.h"
#include "commands/operator.h"
#include "report/check_page.h"
#include "report/tree_report.h"

namespace tilewright::commands {
namespace {

namespace fs = std::filesystem;

/// Options that can only be about one operator.
constexpr const char* kForOneOperator[] = {"--op", "--input", "--reference", "--save-settings",
                                           "--watch"};

struct TreeResult : Result {
  TreeReport tree;
  Exit verdict = Exit::Done;

  [[nodiscard]] Json json(Language language) const override { return tree_json(tree, language); }
  [[nodiscard]] std::string text(Language language, Colour colour) const override {
    return tree_text(tree, colour, language);
  }
  [[nodiscard]] Exit exit() const override { return verdict; }
};

/// All that is kept of an operator once it is checked: its workers and its cases are gone.
struct Checked {
  CheckReport report;
  std::string html;
};

/// Several folders are checked at once, each by its own workers. That keeps the CPUs busy while
/// one operator compiles, and the reports do not depend on it.
class TreeCheck {
 public:
  TreeCheck(const Request& request, const CheckJob& job, std::vector<std::string> folders)
      : request_(request),
        job_(job),
        root_(request.text("DIR").value()),
        folders_(std::move(folders)),
        checked_(folders_.size()) {}

  std::vector<std::vector<Checked>> run() {
    const int threads = std::min<int>(job_.workers, static_cast<int>(folders_.size()));
    {
      std::vector<std::jthread> pool;
      pool.reserve(threads);
      for (int thread = 0; thread < threads; ++thread) {
        pool.emplace_back([this, threads, thread] { work((job_.workers + thread) / threads); });
      }
    }
    if (interruption_) std::rethrow_exception(interruption_);
    return std::move(checked_);
  }

 private:
  void work(int workers) {
    try {
      for (size_t index = next_++; index < folders_.size(); index = next_++) {
        check_folder(index, "", workers);
        const std::lock_guard lock(mutex_);
        ++done_;
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!interruption_) interruption_ = std::current_exception();
      next_ = folders_.size();
    }
  }

  void check_folder(size_t index, const std::string& op, int workers) {
    const std::string& dir = folders_[index];
    Request request = request_;
    request.flags["DIR"] = {dir};
    if (!op.empty()) request.flags["--op"] = {op};
    request.on_note = [&](const Prose& note) {
      const std::lock_guard lock(mutex_);
      request_.on_note(tr("{}: {}", "{}：{}", dir, note));
    };
    CheckJob job = job_;
    job.workers = workers;
    job.options.shard = job.options.shards = 1;
    job.options.progress = [&](const Progress& progress) { show_progress(dir, progress); };

    Checked checked{{op.empty() ? std::string(file_name_of(dir)) : op, dir}};
    try {
      const std::unique_ptr<OperatorResult> result =
          check_operator(request, job, relative_path(dir, root_), settings_of(request));
      if (request.has("--html")) {
        const auto outcomes = trace_findings(*result->runner, result->found);
        checked.html = check_sections(
            result->found.report, {result->found.smallest, outcomes, result->histories},
            request.language(), fmt::format("{}-{}-", index + 1, checked_[index].size() + 1));
      }
      checked.report = std::move(result->found.report);
    } catch (const Error& error) {
      if (op.empty() && !error.failure().operators.empty()) {
        for (const std::string& each : error.failure().operators)
          check_folder(index, each, workers);
        return;
      }
      checked.report.failure = error.failure();
      checked.html = check_sections(checked.report, {}, request.language());
    }
    const std::lock_guard lock(mutex_);
    cases_ += checked.report.cases;
    errors_ += std::ranges::count(checked.report.findings, Severity::Error, &Finding::severity);
    checked_[index].push_back(std::move(checked));
  }

  void show_progress(const std::string& dir, const Progress& progress) {
    const std::lock_guard lock(mutex_);
    if (interruption_) std::rethrow_exception(interruption_);
    if (!request_.on_progress) return;
    request_.on_progress({tr("{} of {} done, at {}", "已完成 {}/{}，正在检查 {}", done_,
                             folders_.size(), file_name_of(dir)),
                          cases_ + progress.cases, errors_ + progress.errors, progress.dir,
                          progress.new_errors});
  }

  const Request& request_;
  const CheckJob& job_;
  std::string root_;
  std::vector<std::string> folders_;
  std::vector<std::vector<Checked>> checked_;  ///< By folder, since one may hold several operators.
  std::atomic<size_t> next_ = 0;

  std::mutex mutex_;  // Guards the rest, and the request's callbacks.
  size_t done_ = 0;
  int64_t cases_ = 0;
  int64_t errors_ = 0;
  std::exception_ptr interruption_;
};

Exit verdict_of(const TreeReport& tree, const Baseline& baseline) {
  Exit verdict = Exit::Done;
  for (const CheckReport& report : tree.operators) {
    if (std::ranges::count(report.findings, Severity::Error, &Finding::severity) > 0)
      return Exit::Fault;
    if (report.failure && !baseline.knows_failure(report, folder_in(tree.root, report)))
      verdict = Exit::NoVerdict;
  }
  return verdict;
}

}  // namespace

std::vector<std::string> operator_folders_below(const std::string& root) {
  std::vector<std::string> folders;
  if (is_folder(root + "/op_host") || is_folder(root + "/op_kernel")) return folders;
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string path = entry->path().lexically_normal();
    if (!is_folder(path)) continue;
    // A build folder holds copies, and an operator's own unit tests have folders of the same names.
    const bool left_out = file_name_of(path).starts_with('.') || is_file(path + "/CMakeCache.txt");
    const bool is_operator =
        !left_out && is_folder(path + "/op_host") && is_folder(path + "/op_kernel");
    if (is_operator) folders.push_back(path);
    if (left_out || is_operator) entry.disable_recursion_pending();
  }
  std::ranges::sort(folders);
  return folders;
}

std::unique_ptr<Result> check_tree(const Request& request,
                                   const std::vector<std::string>& folders) {
  auto result = std::make_unique<TreeResult>();
  TreeReport& tree = result->tree;
  tree.root = request.text("DIR").value();
  for (const char* flag : kForOneOperator) {
    if (!request.has(flag)) continue;
    throw BadInput(
        tr("{} is about one operator, but {} has them in folders below it; give one of those, such "
           "as {}",
           "{} 只适用于单个算子，而 {} 的算子位于其下的目录中；请给出其中一个目录，例如 {}", flag,
           tree.root, folders.front()));
  }
  const CheckJob job = check_job_of(request);
  parse_settings(tree.root, "", request.flags);  // A bad flag is no operator's fault.
  std::vector<std::string> share;
  for (size_t index = job.options.shard - 1; index < folders.size(); index += job.options.shards)
    share.push_back(folders[index]);

  std::vector<std::string> sections;
  for (std::vector<Checked>& of_folder : TreeCheck(request, job, std::move(share)).run()) {
    for (Checked& checked : of_folder) {
      tree.operators.push_back(std::move(checked.report));
      sections.push_back(std::move(checked.html));
    }
  }
  result->verdict = verdict_of(tree, job.baseline);
  write_reports(request, tree.operators,
                [&] { return tree_html(tree, sections, request.language()); });
  return result;
}

}  // namespace tilewright::commands
