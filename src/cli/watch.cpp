// --watch: runs a command again whenever a source is saved.
#include "cli/watch.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "base/process.h"
#include "cli/arguments.h"
#include "cli/output.h"
#include "commands/watched_files.h"

namespace tilewright::cli {
namespace {

using commands::Request;
using commands::Result;

constexpr std::chrono::milliseconds kPollInterval{150};

/// Ends a check whose sources have changed under it.
struct Outdated {};

struct FailedCase {
  Words arguments;  ///< Of `run`.
  Kind kind;
};

class Watcher {
 public:
  Watcher(const commands::Command& command, const Request& request)
      : command_(command), request_(request), files_(request) {}

  /// One round, and then the wait for the next save.
  void run_and_wait() {
    files_.mark_as_seen();
    try {
      if (!still_fails()) run_in_full();
    } catch (const Error& error) {
      print_failure(error.failure(), request_);
      files_.add(error.failure().location.file);
    } catch (const Outdated&) {
      return note(tr("a file changed; starting again", "文件有改动；重新开始"));
    }
    note(tr("waiting for a change; Ctrl-C ends this", "正在等待文件改动；按 Ctrl-C 结束"));
    while (!files_.changed()) std::this_thread::sleep_for(kPollInterval);
    // An editor may save in several writes.
    do {
      files_.mark_as_seen();
      std::this_thread::sleep_for(kPollInterval);
    } while (files_.changed());
  }

 private:
  void note(const Prose& message) const { print_note(message, request_.language()); }

  /// Runs the cases of the last check's errors, up to one that still fails.
  bool still_fails() {
    const commands::Command& run = commands::find_command("run");
    for (const FailedCase& failed : failed_) {
      Request retry = request_;
      retry.flags = parse_options(run, failed.arguments);
      if (request_.has("--lang")) retry.flags["--lang"] = request_.all("--lang");
      std::unique_ptr<Result> result;
      try {
        result = execute(run, retry);
      } catch (const Error& error) {
        if (error.failure().reason == Reason::Refused) continue;
        return false;  // The full check says what is wrong.
      }
      const auto is_the_same = [&](const Finding& finding) {
        return finding.severity == Severity::Error && finding.kind == failed.kind;
      };
      const auto& findings = dynamic_cast<const commands::OperatorResult&>(*result).findings();
      if (std::ranges::none_of(findings, is_the_same)) continue;
      print_result(*result, request_);
      note(tr("this case of the last check still fails, so the others were not run",
              "上次检查中的这个用例仍然失败，因此没有运行其他用例"));
      return true;
    }
    if (!failed_.empty()) {
      note(tr("no case that failed last time fails now; checking all of them",
              "上次失败的用例现在都不再失败；开始完整检查"));
    }
    return false;
  }

  void run_in_full() {
    Request request = request_;
    request.on_progress = [this](const Progress& /*progress*/) {
      if (files_.changed()) throw Outdated{};
    };
    const std::unique_ptr<Result> result = execute(command_, request);
    print_result(*result, request_);
    const auto* of_operator = dynamic_cast<const commands::OperatorResult*>(result.get());
    if (of_operator == nullptr) return;
    files_.add_includes(*of_operator);
    failed_.clear();
    if (command_.name != "check") return;
    for (const Finding& finding : of_operator->findings()) {
      Words words = split_words(finding.reproduce);
      if (finding.severity != Severity::Error || words.size() < 2 || words[1] != "run") continue;
      words.erase(words.begin(), words.begin() + 2);
      failed_.push_back({std::move(words), finding.kind});
    }
  }

  const commands::Command& command_;
  const Request& request_;
  commands::WatchedFiles files_;
  std::vector<FailedCase> failed_;
};

}  // namespace

void watch(const commands::Command& command, const Request& request) {
  for (Watcher watcher(command, request);;) watcher.run_and_wait();
}

}  // namespace tilewright::cli
