// Runs one case under gdb. The worker is gdb's own child there, and reads the case from a file.
#include "commands/debug.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/installation.h"
#include "base/process.h"
#include "base/rule_table.h"
#include "base/system_error.h"
#include "commands/why.h"
#include "protocol/channel.h"
#include "report/escape.h"
#include "report/json.h"

namespace tilewright::commands {
namespace {

using Words = std::vector<std::string>;

Words debugger_words() {
  const char* given = std::getenv("TILEWRIGHT_GDB");
  const Words words = split_words(given != nullptr ? given : "");
  return words.empty() ? Words{"gdb"} : words;
}

class TemporaryFile {
 public:
  TemporaryFile() {
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) {
      throw NoVerdict(Reason::Environment, tr("cannot create '{}': {}", "无法创建“{}”：{}", path,
                                              system_error_text(errno)));
    }
    close(descriptor);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path.c_str()); }

  std::string path = std::filesystem::temp_directory_path() / "tilewright-case-XXXXXX";
};

/// A wrong value is known only at the end, so gdb stops where it is stored.
DebugStop stop_for(const Finding& error, const Outcome& outcome) {
  if (const auto element = element_of(error, outcome)) return {.store = element};
  return {.rule = error.rule, .line = error.line};
}

/// What gdb_session.py needs to know and to say.
Json session_of(const Finding* error, const std::string& dir, Language language) {
  Prose greeting =
      tr("The operator is loaded, and nothing has run yet.\n"
         "  break FILE:LINE                    stops in the kernel or the tiling function\n"
         "  break FILE:LINE if $core() == 3    stops on one core\n"
         "  print TENSOR                       shows a tensor's values\n"
         "  continue                           runs the case",
         "算子已加载，尚未开始运行。\n"
         "  break FILE:LINE                    在核函数或 Tiling 函数中停下\n"
         "  break FILE:LINE if $core() == 3    只在某个核上停下\n"
         "  print TENSOR                       显示张量的值\n"
         "  continue                           运行该用例");
  Json session = {{"headers", ascendc_headers().string()}, {"error", ""}, {"break", ""}};
  if (error != nullptr) {
    greeting += tr(", and stops at its first error", "，并在第一个错误处停下");
    session["error"] =
        printable_lines(tr("{}: error: {}\n  {}", "{}: error: {}\n  {}", finding_place(*error, dir),
                           kind_and_rule(*error), message_of(*error))
                            .in(language));
    // These come to light outside any call, so all that is known of them is their line.
    const bool outside_calls = !error->core || error->kind == Kind::UnwrittenOutput;
    if (outside_calls && error->line > 0 && error->kind != Kind::Crash) {
      session["break"] = {{"source", error->file}, {"line", error->line}};
    }
  }
  session["greeting"] = greeting.in(language);
  return session;
}

}  // namespace

void require_debugger() {
  const std::string program = debugger_words().front();
  if (!find_program(program).empty()) return;
  throw NoVerdict(Reason::Environment,
                  tr("--debug needs '{}'; install gdb, or name it in $TILEWRIGHT_GDB",
                     "--debug 需要“{}”；请安装 gdb，或用 $TILEWRIGHT_GDB 指定", program));
}

void debug_case(const Request& request, ProjectOptions project, Case one, const Outcome& outcome,
                std::span<const Finding> findings) {
  project.debug = true;
  one.threads = 1;
  one.print = true;
  one.keep_inputs = one.keep_outputs = one.keep_trace = one.keep_summaries = false;
  // Everything is compiled now, so that no compiler runs under gdb.
  Runner runner(project);
  const std::vector<Variant> variants = {{one.platform.soc, one.combination}};
  runner.prepare(variants);
  Case rehearsal = one;
  rehearsal.print = rehearsal.check = false;
  rehearsal.work_limit = 1;
  runner.run(rehearsal);

  const auto first = std::ranges::find(findings, Severity::Error, &Finding::severity);
  const Finding* error = first == findings.end() ? nullptr : &*first;
  one.debug = error == nullptr ? DebugStop{} : stop_for(*error, outcome);
  const TemporaryFile file;
  write_file(file.path, to_bytes({.project = project, .variants = variants, .cases = {one}}));

  Words words = debugger_words();
  words.insert(words.begin() + 1, {"-q", "-x", debugger_script().string()});
  words.insert(words.end(), {"--args", worker_program().string(), "--replay", file.path});
  const std::string session = json_text(session_of(error, project.dir, request.language()));
  // Ctrl-C is for gdb.
  const auto before = std::signal(SIGINT, [](int) {});
  Process(words, {.keeps_input = true,
                  .environment = {"TILEWRIGHT_GDB_SESSION=" + session},
                  .keeps_output = !request.has("--json")})
      .wait();
  std::signal(SIGINT, before);
}

}  // namespace tilewright::commands
