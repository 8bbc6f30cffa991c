// The worker: the only process that loads an operator. A front end starts it and sends it requests.
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <memory>
#include <thread>

#include "base/file.h"
#include "base/source_snapshot.h"
#include "machine/debugger.h"
#include "protocol/channel.h"
#include "worker/subject.h"

namespace tilewright::worker {
namespace {

/// Where the operator's own printing goes: to standard error, or nowhere.
class Printing {
 public:
  void enable(bool on) {
    if (on == on_) return;
    std::fflush(nullptr);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(on ? shown_ : hidden_, stream);
    on_ = on;
  }

 private:
  int shown_ = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, kWorkerDescriptor + 1);
  int hidden_ = open("/dev/null", O_WRONLY | O_CLOEXEC);
  bool on_ = true;
};

class Server {
 public:
  Reply answer(const Request& request) {
    try {
      return attempt(request);
    } catch (const Error& error) {
      // A crash in our own code may have left this process in disorder.
      return {.failure = error.failure(),
              .retires = error.failure().reason == Reason::InternalError};
    } catch (const std::exception& error) {
      return {.failure = Failure{Reason::InternalError, verbatim(error.what())}};
    }
  }

 private:
  Reply attempt(const Request& request) {
    Reply reply;
    if (request.project) {
      ProjectOptions options = *request.project;
      const bool first = options.snapshot == nullptr;
      if (first) options.snapshot = std::make_shared<SourceSnapshot>();
      subject_ = load_subject(options);
      // A copy, since a build may still be going on in the background.
      if (first) reply.snapshot = std::make_shared<SourceSnapshot>(*options.snapshot);
      reply.signature = subject_->signature();
    }
    if (request.wants_sources) {
      reply.sources = subject_->sources(request.variants);
    } else if (!request.variants.empty()) {
      reply.tiling_keys = subject_->prepare(request.variants);
    }
    subject_->line_watch.set_round(request.coverage_round);
    reply.outcomes.reserve(request.cases.size());
    for (const Case& one : request.cases) {
      printing_.enable(one.print);
      reply.outcomes.push_back(subject_->run(one));
      reply.retires = subject_->must_exit;
      reply.hung = subject_->hung;
      if (reply.retires) break;
    }
    reply.compilers = subject_->compilers();
    std::fflush(stdout);
    return reply;
  }

  Printing printing_;
  std::unique_ptr<Subject> subject_;
};

/// Ends the process when the front end has gone, even in the middle of a long case.
void follow_front_end() {
  pollfd channel{kWorkerDescriptor, POLLRDHUP, 0};
  while (poll(&channel, 1, -1) < 0) {
  }
  _exit(0);
}

/// Runs the request in a file, as gdb's own child.
int replay(const std::string& path) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const Request request = request_from_bytes(read_text(path));
  Server server;
  std::optional<Failure> failure = server.answer({request.project, request.variants}).failure;
  if (!failure) {
    tilewright_before_case();
    failure = server.answer({.cases = request.cases}).failure;
  }
  if (failure) std::fprintf(stderr, "%s\n", failure->message.in(language_for({})).c_str());
  _exit(static_cast<int>(failure ? failure->exit() : Exit::Done));
}

int serve() {
  if (fcntl(kWorkerDescriptor, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("This program is a part of Tilewright. Run `tilewright --help`.\n", stderr);
    return static_cast<int>(Exit::BadInput);
  }
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::thread(follow_front_end).detach();
  const Channel channel(kWorkerDescriptor);
  Server server;
  for (Request request; channel.receive(request) && channel.send(server.answer(request));
       request = {}) {
  }
  _exit(0);  // An operator's static destructors have nothing to do that anyone would see.
}

}  // namespace
}  // namespace tilewright::worker

int main(int argc, char** argv) {
  const bool replays = argc == 3 && std::string_view(argv[1]) == "--replay";
  return replays ? tilewright::worker::replay(argv[2]) : tilewright::worker::serve();
}
