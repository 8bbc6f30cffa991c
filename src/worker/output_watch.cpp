#include "worker/output_watch.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string_view>

#include "base/text.h"

namespace tilewright::worker {
namespace {

bool reports_failure(std::string_view line) {
  const std::string text = lower_case(trim(line));
  return text.starts_with("test failed") || text.starts_with("[failed]");
}

}  // namespace

OutputWatch::OutputWatch() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return;
  std::fflush(stdout);
  output_ = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(ends[1], stream);
  close(ends[1]);
  reader_ = std::thread(&OutputWatch::forward, this, ends[0]);
}

void OutputWatch::forward(int input) {
  constexpr size_t kMostLineBytes = 200;
  std::string line;
  const auto end_line = [&] {
    if (failure_.empty() && reports_failure(line)) failure_ = to_utf8(trim(line));
    line.clear();
  };
  char buffer[4096];
  for (ssize_t got = 0; (got = read(input, buffer, sizeof buffer)) != 0;) {
    if (got < 0 && errno != EINTR) break;
    for (ssize_t sent = 0, more = 0; sent < got && more >= 0; sent += more) {
      more = write(output_, buffer + sent, got - sent);
    }
    for (ssize_t at = 0; at < got; ++at) {
      if (buffer[at] == '\n') {
        end_line();
      } else if (line.size() < kMostLineBytes) {
        line += buffer[at];
      }
    }
  }
  // The report must not go on in the middle of the program's last line.
  if (!line.empty()) dprintf(output_, "\n");
  end_line();
  close(input);
}

std::string OutputWatch::finish() {
  if (!reader_.joinable()) return "";
  std::fflush(stdout);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(output_, stream);
  reader_.join();
  close(output_);
  return failure_;
}

}  // namespace tilewright::worker
