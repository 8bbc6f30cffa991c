#include "pool/worker_process.h"

#include <sys/wait.h>

#include <cstring>
#include <system_error>

#include "base/installation.h"
#include "base/rules.h"
#include "base/system_error.h"

namespace tilewright {

WorkerProcess::WorkerProcess() try
    : process_({worker_program().string()}, {.channel = true}), channel_(process_.take_channel()) {
} catch (const std::system_error& error) {
  throw NoVerdict(
      Reason::Environment,
      tr("cannot start {}: {}; reinstall Tilewright", "无法启动 {}：{}；请重新安装 Tilewright",
         worker_program().string(), system_error_text(error.code().value())));
}

std::optional<Reply> WorkerProcess::ask(const Request& request) {
  Reply reply;
  if (!channel_.send(request) || !channel_.receive(reply)) return std::nullopt;
  if (reply.failure) throw_failure(*reply.failure);
  return reply;
}

Phrase WorkerProcess::cause_of_death() {
  const int status = process_.kill();
  if (WIFEXITED(status)) return phrase<PhraseId::ProcessExits>(WEXITSTATUS(status));
  return phrase<PhraseId::ProcessIsKilled>(std::string(strsignal(WTERMSIG(status))));
}

}  // namespace tilewright
