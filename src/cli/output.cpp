// Prints what a command says.
#include "cli/output.h"

#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/rule_table.h"
#include "report/escape.h"
#include "report/json.h"

namespace tilewright::cli {
namespace {

void print_labelled(const Prose& label, std::string_view style, const Prose& message,
                    Language language) {
  std::fflush(stdout);
  const std::string line =
      "tilewright: " + styled(label.in(language), style, colour_for(STDERR_FILENO)) +
      (language == Language::English ? " " : "") + printable_lines(message.in(language)) + "\n";
  std::fputs(line.c_str(), stderr);
}

void print_error(const Prose& message, Language language) {
  print_labelled(tr("error:", "错误："), "1;31", message, language);
}

/// One line on a terminal, rewritten as the command goes on and wiped at its end. Each error is
/// left above it as soon as it is found.
class ProgressLine {
 public:
  explicit ProgressLine(Language language) : language_(language) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  void update(const Progress& progress) {
    if (!on_terminal_) return;
    const Prose text = progress.cases == 0 ? tr("{}...", "{}……", progress.stage)
                                           : tr("{}: {}, {}", "{}：{}，{}", progress.stage,
                                                count_of(progress.cases, "case", "个用例"),
                                                count_of(progress.errors, "error", "个错误"));
    wipe();
    for (const Finding& error : progress.new_errors) {
      const std::string place = finding_place(error, progress.dir);
      print_labelled(tr("found:", "已发现："), "1;31",
                     tr("{}{}", "{}{}", place.empty() ? "" : place + ": ", message_of(error)),
                     language_);
    }
    std::fputs(text.in(language_).c_str(), stderr);
    shown_ = true;
  }

  void wipe() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
    shown_ = false;
  }

 private:
  Language language_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
};

}  // namespace

void print_note(const Prose& message, Language language) {
  print_labelled(tr("note:", "说明："), "1;36", message, language);
}

std::unique_ptr<commands::Result> execute(const commands::Command& command,
                                          commands::Request request) {
  const Language language = request.language();
  ProgressLine line(language);
  request.on_progress = [&line, also = request.on_progress](const Progress& progress) {
    line.update(progress);
    if (also) also(progress);
  };
  request.on_note = [&](const Prose& note) {
    line.wipe();
    print_note(note, language);
  };
  return command.execute(request);
}

Exit print_result(const commands::Result& result, const commands::Request& request) {
  if (request.has("--json")) {
    print_json(result.json(request.data_language()));
  } else {
    const std::string text = result.text(request.language(), colour_for(STDOUT_FILENO));
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
  if (const auto failure = result.failure()) print_error(failure->message, request.language());
  return result.exit();
}

Exit print_failure(const Failure& failure, const commands::Request& request) {
  print_error(failure.message, request.language());
  if (request.has("--json")) {
    const std::string target = request.text("DIR").value_or("");
    print_json(failure_json(failure, is_file(target) ? folder_of(target) : target,
                            request.data_language()));
  }
  return failure.exit();
}

}  // namespace tilewright::cli
