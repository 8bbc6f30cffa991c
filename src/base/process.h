// Child processes, started with no shell between.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/prose.h"

namespace tilewright {

/// The descriptor on which a child finds its end of the channel.
constexpr int kChannelDescriptor = 3;

/// Unless its output is captured, a child prints to our standard error, so that what it prints
/// never mixes with a command's own output.
struct ProcessOptions {
  bool channel = false;          ///< Connects a stream socket to the child's kChannelDescriptor.
  bool captures_output = false;  ///< Of both streams, for `read_output`.
  bool keeps_input = false;      ///< Otherwise the child reads /dev/null.
  std::vector<std::string> environment;  ///< NAME=VALUE, beside or in place of our own variables.
  std::string output_file;               ///< Takes standard output, if it is given.
  std::string folder;                    ///< The child's working folder. Empty is ours.
  bool keeps_output = false;  ///< The child's standard output is ours, as a debugger's must be.
};

/// The child is killed with this object, unless it has ended or the object is inherited.
class Process {
 public:
  /// Looks for `words[0]` in $PATH. Throws std::system_error if it cannot be started.
  explicit Process(const std::vector<std::string>& words, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Whether this is a copy that `fork` made, so that the child belongs to another process.
  [[nodiscard]] bool is_inherited() const;

  /// Our end of the channel, which the caller must then close.
  [[nodiscard]] int take_channel() { return channel_.release(); }

  /// All that the child prints, up to its end.
  [[nodiscard]] std::string read_output() const;

  /// These return the status of waitpid, and the same one when called again.
  int wait();
  int kill();

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();
    int release() { return std::exchange(number, -1); }

    int number = -1;
  };

  Descriptor channel_;
  Descriptor output_;
  pid_t id_ = -1;
  pid_t parent_ = -1;
  int status_ = -1;
};

/// For a status of waitpid: "exits with status 1", or "is killed by a signal (Aborted)".
Prose describe_exit(int status);

struct Finished {
  bool succeeded = false;
  std::string output;  ///< Standard output and standard error, in English.
};

/// Runs a tool, such as the compiler, to its end. Standard output goes to `output_file`, if given.
Finished run_program(const std::vector<std::string>& words, const std::string& output_file = "");

/// The file that running `name` would run, or empty.
std::string find_program(const std::string& name);

/// Splits at white space, but not inside quotes or after a backslash.
std::vector<std::string> split_words(std::string_view command);

}  // namespace tilewright
