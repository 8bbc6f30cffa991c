// One worker process, seen from the front end.
#pragma once

#include <optional>

#include "base/process.h"
#include "protocol/channel.h"

namespace tilewright {

class WorkerProcess {
 public:
  /// Throws NoVerdict if the worker program cannot be started.
  WorkerProcess();

  [[nodiscard]] bool is_inherited() const { return process_.is_inherited(); }

  /// Absent if the worker died. Throws the Error that the worker replies with.
  std::optional<Reply> ask(const Request& request);

  /// After `ask` has failed: "exits with status 1", or "is killed by a signal (Aborted)".
  Phrase cause_of_death();

 private:
  Process process_;
  Channel channel_;
};

}  // namespace tilewright
