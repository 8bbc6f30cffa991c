#include "base/interrupt.h"

#include <atomic>
#include <csignal>

namespace tilewright {
namespace {

std::atomic<bool> was_interrupted = false;

}  // namespace

void catch_interrupt() {
  struct sigaction action {};
  // A shell starts a job in the background with the signal ignored.
  if (sigaction(SIGINT, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
  action.sa_handler = [](int /*signal*/) { was_interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

bool interrupted() { return was_interrupted; }

Failure interruption() {
  return {Reason::Interrupted, tr("the check was interrupted", "检查被中断")};
}

void pass_on_interrupt() {
  if (was_interrupted) std::raise(SIGINT);
}

}  // namespace tilewright
