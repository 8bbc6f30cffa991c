// Parses the command line, runs one command, prints its result and gives the exit code.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>

#include "base/interrupt.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/watch.h"

namespace tilewright::cli {
namespace {

/// Whether the words up to `end` name a command on a folder, and the folder too.
bool has_target(const Words& words, Words::const_iterator end) {
  Words before(words.begin(), end);
  try {
    take_language(before);
    take_switch(before, "--json");
    if (before.empty()) return false;
    const commands::Command& command = commands::find_command(before.front());
    return parse_options(command, {before.begin() + 1, before.end()}).contains("DIR");
  } catch (const BadInput&) {
    return false;
  }
}

/// Fills in `request` as it goes, so that a failure is told in the form that was asked for.
Exit dispatch(Words words, commands::Request& request) {
  // What follows "--" is a program's own, unless it is the target, which may start with a dash.
  if (const auto end = std::ranges::find(words, "--");
      end != words.end() && has_target(words, end)) {
    request.flags["--"] = {end + 1, words.end()};
    words.erase(end, words.end());
  }
  if (take_switch(words, "--json")) request.flags["--json"] = {};
  if (const auto language = take_language(words)) request.flags["--lang"] = {*language};
  bool help = take_switch(words, "--help");
  help = take_switch(words, "-h") || help;
  if (!words.empty() && words.front() == "help") {
    help = true;
    words.erase(words.begin());
  }
  if (!words.empty() && words.front() == "--version") {
    std::puts("tilewright " TILEWRIGHT_VERSION);
    return Exit::Done;
  }
  if (words.empty()) {
    std::fputs(overview(request.language()).c_str(), help ? stdout : stderr);
    if (help) return Exit::Done;
    throw BadInput(tr("no command was given", "没有给出命令"));
  }
  const commands::Command& command = commands::find_command(words.front());
  if (help) {
    std::fputs(usage(command, request.language()).c_str(), stdout);
    return Exit::Done;
  }
  words.erase(words.begin());
  request.flags.merge(parse_options(command, words));
  if (request.has("--watch")) watch(command, request);
  if (command.name == "check") catch_interrupt();
  return print_result(*execute(command, request), request);
}

Exit guarded(const Words& words) {
  commands::Request request;
  Failure failure;
  try {
    const Exit exit = dispatch(words, request);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit;
    throw BadInput(
        tr("cannot write to standard output: {}", "无法写入标准输出：{}", std::strerror(errno)));
  } catch (const Error& error) {
    failure = error.failure();
  } catch (const std::bad_alloc&) {
    failure = {Reason::TooLarge, tr("out of memory", "内存不足")};
  } catch (const std::exception& error) {
    failure = {Reason::InternalError, verbatim(error.what())};
  }
  return print_failure(failure, request);
}

}  // namespace
}  // namespace tilewright::cli

int main(int argc, char** argv) {
  const tilewright::Exit exit = tilewright::cli::guarded({argv + 1, argv + argc});
  std::fflush(stdout);
  tilewright::pass_on_interrupt();
  return static_cast<int>(exit);
}
