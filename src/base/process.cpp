#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "base/file.h"
#include "base/text.h"

namespace tilewright {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& given) {
  std::vector<std::string> variables = given;
  for (char** at = environ; *at != nullptr; ++at) {
    const std::string_view variable = *at;
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    const auto replaces = [&](const std::string& one) { return one.starts_with(name); };
    if (std::ranges::none_of(given, replaces)) variables.emplace_back(variable);
  }
  return variables;
}

void require_no(int error) {
  if (error != 0) throw std::system_error(error, std::generic_category());
}

/// A shell changes the folder, because posix_spawn can do so only from glibc 2.29 on.
std::vector<std::string> run_in(const std::string& folder, std::vector<std::string> words) {
  if (folder.empty()) return words;
  require_no(is_folder(folder) ? 0 : ENOENT);
  words.insert(words.begin(), {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", clean_path(folder)});
  return words;
}

/// `channel` and `output` are the child's ends, or -1. Returns an error number.
int spawn(pid_t& child, const std::vector<std::string>& words, const ProcessOptions& options,
          int channel, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output >= 0) posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  if (channel >= 0) posix_spawn_file_actions_adddup2(&actions, channel, kChannelDescriptor);
  if (!options.keeps_output)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  if (!options.output_file.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, options.output_file.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
  }
  if (!options.keeps_input) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  // The calling thread may have every signal blocked.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error =
      posix_spawnp(&child, words[0].c_str(), &actions, &attributes, pointers_to(words).data(),
                   pointers_to(environment_with(options.environment)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

Process::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

Process::Process(const std::vector<std::string>& words, const ProcessOptions& options) {
  Descriptor its_channel;
  Descriptor its_output;
  int ends[2];
  if (options.channel) {
    require_no(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno);
    channel_.number = ends[0];
    its_channel.number = ends[1];
  }
  if (options.captures_output) {
    require_no(pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno);
    output_.number = ends[0];
    its_output.number = ends[1];
  }
  parent_ = getpid();
  require_no(
      spawn(id_, run_in(options.folder, words), options, its_channel.number, its_output.number));
}

Process::~Process() {
  if (!is_inherited()) kill();
}

bool Process::is_inherited() const { return getpid() != parent_; }

std::string Process::read_output() const {
  std::string output;
  char piece[1 << 14];
  ssize_t got = 0;
  while ((got = read(output_.number, piece, sizeof piece)) > 0 || (got < 0 && errno == EINTR)) {
    if (got > 0) output.append(piece, static_cast<size_t>(got));
  }
  return output;
}

int Process::wait() {
  while (id_ > 0 && waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
  }
  id_ = -1;
  return status_;
}

int Process::kill() {
  if (id_ > 0) ::kill(id_, SIGKILL);
  return wait();
}

Prose describe_exit(int status) {
  if (WIFEXITED(status)) return tr("exits with status {}", "以状态 {} 退出", WEXITSTATUS(status));
  return tr("is killed by a signal ({})", "被信号终止（{}）",
            std::string(strsignal(WTERMSIG(status))));
}

Finished run_program(const std::vector<std::string>& words, const std::string& output_file) {
  try {
    Process process(
        words, {.captures_output = true, .environment = {"LC_ALL=C"}, .output_file = output_file});
    std::string output = process.read_output();
    return {process.wait() == 0, std::move(output)};
  } catch (const std::system_error& error) {
    return {false, "cannot run " + words[0] + ": " + error.code().message()};
  }
}

std::string find_program(const std::string& name) {
  const auto runs = [](const std::string& path) {
    return is_file(path) && access(path.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) return runs(name) ? name : "";
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "/usr/bin:/bin", ':')) {
    std::string path = std::string(folder.empty() ? "." : folder) + '/' + name;
    if (runs(path)) return path;
  }
  return "";
}

std::vector<std::string> split_words(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (c == '\\' && quote != '\'' && i + 1 < command.size()) {
      words.back() += command[++i];
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace tilewright
