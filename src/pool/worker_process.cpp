#include "pool/worker_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/installation.h"
#include "base/rules.h"

namespace tilewright {

WorkerProcess::WorkerProcess() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw NoVerdict(Reason::Environment,
                    tr("cannot start a worker: {}", "无法启动工作进程：{}", std::strerror(errno)));
  }
  channel_.emplace(ends[0]);
  const Channel far_end(ends[1]);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], kWorkerDescriptor);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // What the operator prints must not mix with the front end's own output.
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  std::string program = worker_program().string();
  const std::array<char*, 2> arguments = {program.data(), nullptr};
  const int error =
      posix_spawn(&process_, program.c_str(), &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw NoVerdict(Reason::Environment,
                    tr("cannot start {}: {}; reinstall Tilewright",
                       "无法启动 {}：{}；请重新安装 Tilewright", program, std::strerror(error)));
  }
}

WorkerProcess::~WorkerProcess() { reap(); }

int WorkerProcess::reap() {
  int status = 0;
  if (process_ < 0) return status;
  const pid_t process = std::exchange(process_, -1);
  kill(process, SIGKILL);
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

std::optional<Reply> WorkerProcess::ask(const Request& request) {
  Reply reply;
  if (!channel_->send(request) || !channel_->receive(reply)) return std::nullopt;
  if (reply.failure) throw_failure(*reply.failure);
  return reply;
}

Phrase WorkerProcess::cause_of_death() {
  const int status = reap();
  if (WIFEXITED(status)) return phrase<PhraseId::ProcessExits>(WEXITSTATUS(status));
  return phrase<PhraseId::ProcessIsKilled>(std::string(strsignal(WTERMSIG(status))));
}

}  // namespace tilewright
